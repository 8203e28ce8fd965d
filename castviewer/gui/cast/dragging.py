"""Dragging people and tracks, and places to drop them."""

from collections.abc import Callable

from PySide6.QtCore import QEvent, QMimeData, QObject, QPoint, QRectF, Qt, Signal
from PySide6.QtGui import QDrag, QDropEvent, QPainter, QPixmap
from PySide6.QtWidgets import QWidget

from castviewer.gui.look.painting import CENTRE, SMOOTH, fill, paint_face, write
from castviewer.gui.look.theme import colours, font
from castviewer.gui.state.selection import Selection
from castviewer.gui.state.thumbnails import Thumbnails

_SIDE = 56


class Cargo(QMimeData):
    """What is being dragged: the tracks of `selection`, or with none its people. `face` is the one under the mouse."""

    def __init__(self, selection: Selection, face: int) -> None:
        super().__init__()
        self.selection = selection
        self.face = face
        self.setData("application/x-castviewer", b"")


def drag(source: QWidget, cargo: Cargo, thumbnails: Thumbnails) -> None:
    """Carry it until it is dropped, as a face with a count."""
    count, ratio = len(cargo.selection.tracks or cargo.selection.people), source.devicePixelRatioF()
    picture = QPixmap(round(_SIDE * ratio), round(_SIDE * ratio))
    picture.setDevicePixelRatio(ratio)
    picture.fill(Qt.GlobalColor.transparent)
    with QPainter(picture) as painter:
        painter.setRenderHints(SMOOTH)
        paint_face(painter, QRectF(0, 0, _SIDE, _SIDE), thumbnails.get(cargo.face), 8)
        if count > 1:
            badge = QRectF(_SIDE - 34, _SIDE - 18, 34, 18)
            fill(painter, badge, colours().accent, 8)
            write(painter, badge, str(count), colours().on_accent, font(0.82, True), CENTRE)
    carried = QDrag(source)
    carried.setMimeData(cargo)
    carried.setPixmap(picture)
    carried.setHotSpot(QPoint(-10, -10))
    carried.exec(Qt.DropAction.MoveAction)


Drop = Callable[[], object]


class DropTarget(QObject):
    """Lets cargo be dropped on a widget. `offer` gives what a drop at a point would do, or None to refuse it."""

    hovered = Signal(object)  # the point where cargo hangs, or None when it has gone

    def __init__(self, widget: QWidget, offer: Callable[[Cargo, QPoint], Drop | None]) -> None:
        super().__init__(widget)
        self._offer = offer
        widget.setAcceptDrops(True)
        widget.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.DragLeave:
            self.hovered.emit(None)
        if not (isinstance(event, QDropEvent) and isinstance(cargo := event.mimeData(), Cargo)):
            return False
        point, is_dropped = event.position().toPoint(), event.type() == QEvent.Type.Drop
        drop = self._offer(cargo, point)
        event.setAccepted(drop is not None or event.type() == QEvent.Type.DragEnter)
        self.hovered.emit(point if drop and not is_dropped else None)
        if drop and is_dropped:
            drop()
        return True
