"""The Review workspace: the questions, and the audit."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QGridLayout, QStackedWidget, QWidget

from castviewer.gui.commands import Commands
from castviewer.gui.review.audit import AuditPage
from castviewer.gui.review.questions import QuestionsPage
from castviewer.gui.state.document import Document
from castviewer.gui.widgets.parts import row, tab_button


class ReviewWorkspace(QWidget):
    def __init__(self, document: Document, commands: Commands) -> None:
        super().__init__()
        self.questions, self.audit = QuestionsPage(document, commands), AuditPage(document, commands)
        self._pages = QStackedWidget()
        tabs = row(margins=(0, 14, 16, 0), spacing=2)
        for page, title, key, icon in (
            (self.questions, "Questions", "Q", "question"),
            (self.audit, "Audit", "A", "clipboard-text"),
        ):
            self._pages.addWidget(page)
            is_shown = partial(page.isVisibleTo, self._pages)
            show = partial(self._show, page)
            action = commands.add("View/review", title, show, key, icon, self, checked=is_shown)
            tabs.addWidget(tab_button(action, 16, labelled=True))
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
