"""What the prior panel draws: sample warps, the parameters' spread, and the cast."""

from collections.abc import Sequence

from PySide6.QtCore import QRectF
from PySide6.QtGui import QImage, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from castviewer.gui.cast.person_row import paint_portrait
from castviewer.gui.look.painting import CENTRE, RIGHT, SMOOTH, fill, paint_face, write
from castviewer.gui.look.theme import colours, font
from castviewer.gui.state.document import Document
from castviewer.methods.aidm import PARAMETER_NAMES

WIDTH = 288
SAMPLES = 10

_COLUMNS = 5
_GAP = 6
_TILE = (WIDTH + _GAP) / _COLUMNS
_ROW = 20
_PORTRAIT = 36


class Warps(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.images: Sequence[QImage] = ()
        self.setFixedSize(WIDTH, round(SAMPLES / _COLUMNS * _TILE) - _GAP + 1)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHints(SMOOTH)
            for place in range(SAMPLES):
                line, column = divmod(place, _COLUMNS)
                area = QRectF(column * _TILE, line * _TILE, _TILE - _GAP, _TILE - _GAP)
                paint_face(painter, area, self.images[place] if self.images else None, 7)


class Spread(QWidget):
    """A bar for each parameter's standard deviation, and a tick at the default's."""

    def __init__(self) -> None:
        super().__init__()
        self.learnt: Sequence[float] = ()
        self.default: Sequence[float] = ()
        self.setFixedSize(WIDTH, _ROW * len(PARAMETER_NAMES))

    def paintEvent(self, event: QPaintEvent) -> None:
        look, left, length = colours(), 118, WIDTH - 118 - 46
        pixels = length / max([0.25, *self.learnt, *self.default])
        with QPainter(self) as painter:
            painter.setRenderHints(SMOOTH)
            for place, (name, learnt, default) in enumerate(
                zip(PARAMETER_NAMES, self.learnt, self.default, strict=False)
            ):
                top = place * _ROW
                write(painter, QRectF(0, top, left - 4, _ROW), name.capitalize(), look.muted, font(0.9))
                fill(painter, QRectF(left, top + 7, length, 6), look.raised, 3)
                fill(painter, QRectF(left, top + 7, learnt * pixels, 6), look.accent, 3)
                fill(painter, QRectF(left + default * pixels - 1, top + 4, 2, 12), look.text, 1)
                write(painter, QRectF(0, top, WIDTH, _ROW), f"{learnt:.3f}", look.text, font(0.9), RIGHT)


class Leads(QWidget):
    """The people with most screen time, each over their number of tracks."""

    def __init__(self, document: Document) -> None:
        super().__init__()
        self._document = document
        self.setFixedSize(WIDTH, _PORTRAIT + 20)
        document.thumbnails.loaded.connect(self.update)
        document.cast_changed.connect(self.update)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHints(SMOOTH)
            for place, person in enumerate(self._document.cast.people[: (WIDTH + _GAP) // (_PORTRAIT + _GAP)]):
                area = QRectF(place * (_PORTRAIT + _GAP) + 1, 1, _PORTRAIT - 2, _PORTRAIT - 2)
                paint_portrait(painter, area, person, self._document.thumbnails)
                under = QRectF(area.x(), _PORTRAIT + 2, area.width(), 18)
                write(painter, under, str(len(person.tracks)), colours().muted, font(0.85), CENTRE)
