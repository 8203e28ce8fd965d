"""Every edit by name. Choosing one undoes or redoes up to it."""

from typing import NamedTuple

from PySide6.QtCore import QModelIndex, QRectF, QSize
from PySide6.QtGui import QPainter, QShowEvent
from PySide6.QtWidgets import QListView, QStyledItemDelegate, QStyleOptionViewItem

from castviewer.gui.cast.person_row import paint_card
from castviewer.gui.look.icons import paint_icon
from castviewer.gui.look.painting import SMOOTH, write
from castviewer.gui.look.theme import colours, font
from castviewer.gui.state.document import Document
from castviewer.gui.widgets.keyed_list import Index, KeyedList
from castviewer.gui.widgets.parts import Label, Panel, column


class _Step(NamedTuple):
    title: str
    is_undone: bool

    def describe(self) -> str:
        return f"{self.title} (undone)" if self.is_undone else self.title


class HistoryPanel(Panel):
    def __init__(self, document: Document) -> None:
        super().__init__()
        self._document = document
        self.list = KeyedList("History", _Step.describe)
        self.list.setSelectionMode(QListView.SelectionMode.SingleSelection)
        self.list.setItemDelegate(_StepPainter(self.list))
        advice = Label("Click a step, or press Enter on it, to go back or forward to it.", "caption", wrap=True)
        self.setLayout(column(column(advice, margins=(16, 8, 16, 0)), self.list))
        self.setFocusProxy(self.list)
        self.list.clicked.connect(self._go)
        self.list.activated.connect(self._go)
        document.cast_changed.connect(self._refresh)

    def showEvent(self, event: QShowEvent) -> None:
        self._refresh()

    def _go(self, index: QModelIndex) -> None:
        step = self.list.contents.keys[index.row()]
        self._document.edit(lambda edit: edit.go_to(step))

    def _refresh(self) -> None:
        if self.isVisible():
            history = self._document.cast.history
            steps = {edit.id: _Step(edit.title, True) for edit in reversed(history.undone)}
            steps |= {edit.id: _Step(edit.title, False) for edit in reversed(history.done)}
            steps[0] = _Step("As analysed", False)
            if steps != self.list.contents.items:
                self.list.show_items(steps, [history.head])


class _StepPainter(QStyledItemDelegate):
    def __init__(self, view: KeyedList) -> None:
        super().__init__(view)
        self._view = view

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return QSize(120, 32)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        step, look, cell = self._view.contents.item(index), colours(), QRectF(option.rect)
        painter.save()
        painter.setRenderHints(SMOOTH)
        paint_card(painter, option)
        sign, colour = ("arrow-counter-clockwise", look.muted) if step.is_undone else ("check", look.text)
        paint_icon(painter, QRectF(18, cell.top(), 15, cell.height()), sign, look.muted)
        write(painter, cell.adjusted(42, 0, -16, 0), step.title, colour, font())
        painter.restore()
