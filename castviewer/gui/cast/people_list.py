"""The list of people, as something to drag from and drop on."""

from PySide6.QtCore import QPoint, QRectF, Qt, Signal
from PySide6.QtGui import QPainter, QPaintEvent

from castviewer.gui.cast.dragging import Cargo, drag
from castviewer.gui.cast.person_row import Entry
from castviewer.gui.look.painting import SMOOTH, outline
from castviewer.gui.look.theme import colours
from castviewer.gui.state.selection import Selection
from castviewer.gui.state.thumbnails import Thumbnails
from castviewer.gui.widgets.keyed_list import KeyedList

_SCROLL_EDGE = 36
_SCROLL_STEP = 14


class PeopleList(KeyedList):
    dragging = Signal(bool)

    def __init__(self, thumbnails: Thumbnails) -> None:
        super().__init__("Cast", Entry.describe)
        self._thumbnails = thumbnails
        self._drop_point: QPoint | None = None
        self.setDragEnabled(True)

    def key_at(self, point: QPoint) -> int | None:
        index = self.indexAt(point)
        return self.contents.keys[index.row()] if index.isValid() else None

    def show_drop(self, point: QPoint | None) -> None:
        """Outline the row that cargo hangs over, and scroll when it nears an edge."""
        self._drop_point = point
        if point is not None:
            way = (point.y() > self.viewport().height() - _SCROLL_EDGE) - (point.y() < _SCROLL_EDGE)
            self.verticalScrollBar().setValue(self.verticalScrollBar().value() + way * _SCROLL_STEP)
        self.viewport().update()

    def startDrag(self, supportedActions: Qt.DropAction) -> None:
        if person := self.contents.item(self.currentIndex()).person:
            self.dragging.emit(True)
            drag(self, Cargo(Selection(tuple(self.selected_keys())), person.portrait.id), self._thumbnails)
            self.dragging.emit(False)

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if self._drop_point is not None:
            with QPainter(self.viewport()) as painter:
                painter.setRenderHints(SMOOTH)
                area = QRectF(self.visualRect(self.indexAt(self._drop_point)))
                outline(painter, area.adjusted(8, 1, -8, -1), colours().accent, 9, 2.5)
