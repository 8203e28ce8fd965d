"""A few faces of one person or candidate."""

from collections.abc import Sequence

from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QAbstractButton, QSizePolicy

from castviewer.gui.look.icons import paint_icon
from castviewer.gui.look.painting import CENTRE, SMOOTH, fill, inset, outline, paint_face, write
from castviewer.gui.look.theme import colours, font
from castviewer.gui.review.sightings import Sighting
from castviewer.gui.state.thumbnails import Thumbnails

_COLUMNS = 3
_CAPTION = 24
_PADDING = 7
_GAP = 4


class Card(QAbstractButton):
    """With a `number`, it can be picked."""

    pointed = Signal(int)  # the mouse is on this face

    def __init__(self, thumbnails: Thumbnails) -> None:
        super().__init__()
        self.sightings: Sequence[Sighting] = ()
        self.shown: int | None = None  # the face that the player is at
        self._thumbnails = thumbnails
        self._number = 0
        self._caption = self._warning = ""
        self.setMouseTracking(True)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)  # the page's keys reach every card
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        thumbnails.loaded.connect(self.update)

    def present(self, sightings: Sequence[Sighting], caption: str, warning: str = "", number: int = 0) -> None:
        self.sightings, self._caption, self._warning, self._number = sightings, caption, warning, number
        self.setChecked(False)
        self.setCheckable(bool(number))
        self.setCursor(Qt.CursorShape.PointingHandCursor if number else Qt.CursorShape.ArrowCursor)
        self.setAccessibleName(f"Candidate {number}" if number else caption)
        self.setAccessibleDescription(f"{caption} {warning}".strip())
        self.update()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        super().mouseMoveEvent(event)
        for place, area in enumerate(self.face_areas()):
            if area.contains(event.position()) and place != self.shown:
                self.pointed.emit(place)

    def face_areas(self) -> list[QRectF]:
        """In one row or two, whichever makes them larger."""
        count = len(self.sightings)
        room = inset(QRectF(self.rect()), _PADDING).adjusted(0, _CAPTION, _GAP, _GAP)
        step, columns = max(
            (min(room.width() / columns, room.height() / -(-max(count, 1) // columns)), columns)
            for columns in (_COLUMNS, 2 * _COLUMNS)
        )
        first = QPointF(room.x(), room.center().y() - step * -(-count // columns) / 2)
        corners = (first + QPointF(place % columns, place // columns) * step for place in range(count))
        return [QRectF(corner.x(), corner.y(), step - _GAP, step - _GAP) for corner in corners]

    def paintEvent(self, event: QPaintEvent) -> None:
        look, whole = colours(), inset(QRectF(self.rect()), 1)
        line = QRectF(_PADDING, _PADDING - 1, self.width() - 2 * _PADDING, _CAPTION - 4)
        with QPainter(self) as painter:
            painter.setRenderHints(SMOOTH)
            fill(painter, whole, look.chosen if self.isChecked() else look.panel, 10)
            outline(painter, whole, look.accent if self.isChecked() else look.line, 10, 2 if self.isChecked() else 1)
            if self._number:
                self._paint_key(painter, QRectF(line.x(), line.y(), line.height(), line.height()))
                line.setLeft(line.left() + _CAPTION + 3)
            write(
                painter, line, self._warning or self._caption, look.danger if self._warning else look.muted, font(0.9)
            )
            for place, (sighting, area) in enumerate(zip(self.sightings, self.face_areas(), strict=True)):
                paint_face(painter, area, self._thumbnails.get(sighting.face.id), 6)
                if place == self.shown:
                    outline(painter, area, look.accent, 6, 3)

    def _paint_key(self, painter: QPainter, area: QRectF) -> None:
        look = colours()
        fill(painter, area, look.accent if self.isChecked() else look.raised, 5)
        if self.isChecked():
            paint_icon(painter, inset(area, 3), "check-bold", look.on_accent)
        else:
            write(painter, area, str(self._number), look.text, font(0.9, bold=True), CENTRE)
