"""The enlarged face, with its three points to click, drag and nudge."""

from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QImage, QKeyEvent, QMouseEvent, QPainter, QPainterPath, QPaintEvent, QPen
from PySide6.QtWidgets import QWidget

from castviewer.api.research import Card, Point
from castviewer.gui.landmarks.deck import Deck
from castviewer.gui.look.painting import CENTRE, SMOOTH, Empty, fill, write
from castviewer.gui.look.theme import ON_PERSON, colours, font
from castviewer.gui.state.thumbnails import array_image
from castviewer.gui.widgets.keys import Key, keep_keys

_COLOURS = ("#ffd54a", "#5fe0ff", "#ff8fc2")
_LARGEST = 640
_REACH = 16  # pixels from a point within which a drag takes it
_DRAG = 4
_STEPS = {Key.Key_Left: (-1, 0), Key.Key_Right: (1, 0), Key.Key_Up: (0, -1), Key.Key_Down: (0, 1)}
_NUMBERS = (Key.Key_1, Key.Key_2, Key.Key_3)
_NO_FACES = Empty("smiley", "No faces left to mark", "Faces come here as the analysis finds them.")


class Canvas(QWidget):
    def __init__(self, deck: Deck) -> None:
        super().__init__()
        self._deck = deck
        self._card: Card | None = None
        self._image = QImage()
        self._active = 0  # the point that the arrow keys move
        self._pressed: QPointF | None = None
        self._held: int | None = None
        self._is_moving = False
        self.setAccessibleName("Face")
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setCursor(Qt.CursorShape.CrossCursor)
        self.setMinimumSize(220, 220)
        keep_keys(self, *_STEPS, *_NUMBERS)
        deck.changed.connect(self._follow_deck)

    @property
    def area(self) -> QRectF:
        side = min(self.width(), self.height(), _LARGEST)
        return QRectF((self.width() - side) // 2, (self.height() - side) // 2, side, side)

    def position(self, point: Point) -> QPointF:
        assert self._card
        area, region = self.area, self._card.region
        inside = QPointF((point[0] - region.x) / region.w, (point[1] - region.y) / region.h)
        return area.topLeft() + inside * area.width()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHints(SMOOTH)
            if self._deck.is_empty:
                _NO_FACES.paint(painter, self.rect())
                return
            rounded = QPainterPath()
            rounded.addRoundedRect(self.area, 14, 14)
            painter.setClipPath(rounded)
            painter.fillRect(self.area, colours().raised)
            painter.drawImage(self.area, self._image)
            painter.setClipping(False)
            for which, point in enumerate(self._deck.points):
                self._paint_point(painter, which, self.position(point))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton and self._deck.is_ready and self.area.contains(event.position()):
            self._pressed = event.position()
            gaps = [QLineF(self.position(point), self._pressed).length() for point in self._deck.points]
            self._held = gaps.index(min(gaps)) if gaps and min(gaps) <= _REACH else None

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._pressed is not None and self._held is not None:
            self._is_moving |= QLineF(self._pressed, event.position()).length() >= _DRAG
            if self._is_moving:
                self._active = self._held
                self._deck.move(self._held, self._point(event.position()))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if event.button() != Qt.MouseButton.LeftButton or self._pressed is None:
            return
        self._pressed = None
        if self._is_moving:
            self._finish_moving()
        else:
            self._deck.click(self._point(event.position()))
            self._active = self._deck.clicks - 1

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key, points = Key(event.key()), self._deck.points
        if key in _NUMBERS[: len(points)]:
            self._active = _NUMBERS.index(key)
            self.update()
        elif key in _STEPS and self._active < len(points) and self._deck.is_ready:
            pixels = 4 if event.modifiers() & Qt.KeyboardModifier.ShiftModifier else 0.5
            step = QPointF(*_STEPS[key]) * (pixels * self.area.width() / self._image.width())
            self._is_moving = True
            self._deck.move(self._active, self._point(self.position(points[self._active]) + step))
        else:
            super().keyPressEvent(event)

    def keyReleaseEvent(self, event: QKeyEvent) -> None:
        if self._is_moving and event.key() in _STEPS and not event.isAutoRepeat():
            self._finish_moving()

    def _finish_moving(self) -> None:
        self._is_moving = False
        self._deck.store()

    def _point(self, position: QPointF) -> Point:
        assert self._card
        region, inside = self._card.region, (position - self.area.topLeft()) / self.area.width()
        x, y = (min(max(share, 0), 1) for share in (inside.x(), inside.y()))
        return region.x + x * region.w, region.y + y * region.h

    def _follow_deck(self) -> None:
        if self._deck.card is not self._card:
            self._card, self._active, self._pressed, self._is_moving = self._deck.card, 0, None, False
            self._image = array_image(self._card.picture[..., ::-1]) if self._card else QImage()
        self.update()

    def _paint_point(self, painter: QPainter, which: int, centre: QPointF) -> None:
        """A dashed ring is the detector's guess."""
        colour, is_moved = QColor(_COLOURS[which]), self._deck.moved[which]
        radius = 13 if which == self._active else 10
        painter.setBrush(Qt.BrushStyle.NoBrush)
        style = Qt.PenStyle.SolidLine if is_moved else Qt.PenStyle.DotLine
        for pen in (QPen(QColor(0, 0, 0, 130), 4), QPen(colour, 2, style)):
            painter.setPen(pen)
            painter.drawEllipse(centre, radius, radius)
        fill(painter, QRectF(centre.x() - 2, centre.y() - 2, 4, 4), colour, 2)
        badge = QRectF(centre.x() - 9, centre.y() + (18 if which == 2 else -36), 18, 18)
        fill(painter, badge, colour, 9)
        write(painter, badge, str(which + 1), ON_PERSON, font(0.85, bold=True), CENTRE)
