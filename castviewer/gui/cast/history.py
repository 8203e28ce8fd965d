"""Showing the edits: a panel that lists them all, and a toast that names the last."""

from typing import NamedTuple

from PySide6.QtCore import QModelIndex, QRectF, Qt, QTimer
from PySide6.QtGui import QAccessible, QAccessibleAnnouncementEvent, QPainter, QShowEvent
from PySide6.QtWidgets import QLayout, QListView, QStyleOptionViewItem, QWidget

from castviewer.gui.look.icons import paint_icon
from castviewer.gui.look.painting import write
from castviewer.gui.look.theme import colours, font
from castviewer.gui.state.document import Document
from castviewer.gui.widgets.keyed_list import KeyedList, RowPainter, paint_card
from castviewer.gui.widgets.parts import STRETCH, Label, Panel, column, row

_MILLISECONDS = 3000
_MARGIN = 14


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
        _StepPainter(self.list)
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


class _StepPainter(RowPainter):
    height = 32

    def paint_row(self, painter: QPainter, option: QStyleOptionViewItem, step: _Step) -> None:
        look, cell = colours(), QRectF(option.rect)
        paint_card(painter, option)
        sign, colour = ("arrow-counter-clockwise", look.muted) if step.is_undone else ("check", look.text)
        paint_icon(painter, QRectF(18, cell.top(), 15, cell.height()), sign, look.muted)
        write(painter, cell.adjusted(42, 0, -16, 0), step.title, colour, font())


class Toast(Label):
    def __init__(self, over: QWidget, document: Document) -> None:
        super().__init__(role="toast")
        self._over = over
        self._document = document
        self._history = document.cast.history
        self._timer = QTimer(self, singleShot=True, interval=_MILLISECONDS)
        self._timer.timeout.connect(self.hide)
        self.setParent(over)
        place = column(STRETCH, row(STRETCH, self, STRETCH), margins=(0, 0, 0, _MARGIN))
        place.setSizeConstraint(QLayout.SizeConstraint.SetNoConstraint)
        over.setLayout(place)
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self.hide()
        document.cast_changed.connect(self._tell)

    def _tell(self) -> None:
        before, now = self._history, self._document.cast.history
        self._history = now
        if now.head == before.head or not self._over.isVisible():
            return
        if now.head > before.head:
            text = f"Done: {now.done[-1].title}"
        elif now.undone:
            text = f"Undone: {now.undone[0].title}"
        else:  # erasing has taken steps out of the history
            return
        self.setText(self.fontMetrics().elidedText(text, Qt.TextElideMode.ElideRight, self._over.width() - 4 * _MARGIN))
        self.show()
        self._timer.start()
        QAccessible.updateAccessibility(QAccessibleAnnouncementEvent(self, text))
