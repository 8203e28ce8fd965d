"""The Review workspace: the questions, and the audit."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QGridLayout, QStackedWidget, QWidget

from castviewer.gui.review.audit_page import AuditPage
from castviewer.gui.review.questions_page import QuestionsPage
from castviewer.gui.widgets.parts import row, tool_button
from castviewer.gui.window import Window


class ReviewWorkspace(QWidget):
    def __init__(self, window: Window) -> None:
        super().__init__()
        self.questions, self.audit = QuestionsPage(window), AuditPage(window)
        self._pages = QStackedWidget()
        tabs = row(margins=(0, 14, 16, 0), spacing=2)
        for page, title, key, icon in (
            (self.questions, "Questions", "Q", "question"),
            (self.audit, "Audit", "A", "clipboard-text"),
        ):
            self._pages.addWidget(page)
            is_shown = partial(page.isVisibleTo, self._pages)
            show = partial(self._show, page)
            action = window.commands.add("View/review", title, show, key, icon, self, checked=is_shown)
            tab = tool_button(action, 16, labelled=True)
            tab.setProperty("role", "tab")
            tabs.addWidget(tab)
        corner = QWidget()
        corner.setLayout(tabs)
        layers = QGridLayout(self)
        layers.setContentsMargins(0, 0, 0, 0)
        layers.addWidget(self._pages, 0, 0)
        layers.addWidget(corner, 0, 0, Qt.AlignmentFlag.AlignTop | Qt.AlignmentFlag.AlignRight)
        self.setFocusProxy(self.questions)

    def _show(self, page: QWidget) -> None:
        self._pages.setCurrentWidget(page)
        self.setFocusProxy(page)
        page.setFocus()


def build(window: Window) -> QWidget:
    return ReviewWorkspace(window)
