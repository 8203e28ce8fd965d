"""Two faces, whose they are, and how far apart."""

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from castviewer.clock import clock_text
from castviewer.gui.distances.picture import Pair
from castviewer.gui.look.painting import CENTRE, SMOOTH, fill, inset, outline, paint_face, write
from castviewer.gui.look.theme import colours, font, person_colour
from castviewer.gui.look.wording import share_text
from castviewer.gui.state.document import Document

PANEL_WIDTH = 276
_GAP = 10


class PairCard(QWidget):
    def __init__(self, document: Document, is_floating: bool = False) -> None:
        super().__init__()
        self.pair: Pair | None = None
        self._document = document
        self._margin = _GAP * is_floating
        self._side = 84 if is_floating else (PANEL_WIDTH - _GAP) // 2
        self.setFixedSize(2 * (self._side + self._margin) + _GAP, self._side + (82 if is_floating else 42))
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        document.thumbnails.loaded.connect(self.update)
        document.cast_changed.connect(self.update)

    def show_pair(self, pair: Pair) -> None:
        self.pair = pair
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        if self.pair is None:
            return
        look, side, whole = colours(), self._side, QRectF(self.rect())
        with QPainter(self) as painter:
            painter.setRenderHints(SMOOTH)
            if self._margin:
                fill(painter, whole, look.panel, 10)
                outline(painter, inset(whole, 0.5), look.line, 10)
                foot = QRectF(0, whole.bottom() - 28, whole.width(), 20)
                write(painter, foot, distance_text(self.pair), look.text, font(bold=True), CENTRE)
            for place, track in enumerate((self.pair.first, self.pair.second)):
                area = QRectF(self._margin + place * (side + _GAP), self._margin, side, side)
                person = self._document.cast.person_of(track.id)
                paint_face(painter, area, self._document.thumbnails.get(track.best_face.id), 8)
                outline(painter, inset(area, 1), person_colour(person.id if person else 0), 7, 2)
                line = QRectF(area.left(), area.bottom() + 5, side, 18)
                write(painter, line, person.name if person else "Extras", look.text, font(0.95), CENTRE)
                write(painter, line.translated(0, 18), clock_text(track.best_face.time), look.muted, font(0.85), CENTRE)


def distance_text(pair: Pair) -> str:
    return f"Distance {pair.distance:.3g}"


def rank_text(pair: Pair) -> str:
    if pair.first is pair.second:
        return "A track and itself"
    return f"Closer than {share_text(min(pair.further, 0.99))} of pairs"
