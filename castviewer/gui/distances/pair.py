"""A pair of tracks: a card with both faces, and the panel that adds what the method says of them."""

from collections.abc import Callable
from functools import partial
from typing import Any

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from castviewer.api import Track
from castviewer.api.research import MEASURES, AffinePair, CuePair, ProfilePair
from castviewer.common.wording import clock_text
from castviewer.gui.distances.details import PANEL_WIDTH, AffineDetail, CueDetail, ProfileDetail
from castviewer.gui.distances.picture import Pair
from castviewer.gui.look.painting import CENTRE, SMOOTH, Empty, fill, inset, outline, paint_face, write
from castviewer.gui.look.people import person_colour
from castviewer.gui.look.theme import colours, font
from castviewer.gui.look.wording import share_text
from castviewer.gui.state.document import Document
from castviewer.gui.state.latest import Latest
from castviewer.gui.state.selection import EXTRAS
from castviewer.gui.widgets.parts import STRETCH, Label, Panel, button, column, row, scroller

_GAP = 10
_DETAILS = {AffinePair: AffineDetail, ProfilePair: ProfileDetail, CuePair: CueDetail}
"""By what a method's `explain` gives, the widget whose `show_pair` takes it."""

_MARGIN = 18
_NO_PAIR = Empty(
    "cursor",
    "Choose a pair",
    "Click a cell to compare two faces. Drag over a block to select its tracks."
    " The wheel zooms, and the right button pans.",
)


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
                outline(painter, inset(area, 1), person_colour(person.id if person else EXTRAS), 7, 2)
                line = QRectF(area.left(), area.bottom() + 5, side, 18)
                write(painter, line, person.name if person else "Extras", look.text, font(0.95), CENTRE)
                write(painter, line.translated(0, 18), clock_text(track.best_face.time), look.muted, font(0.85), CENTRE)


def distance_text(pair: Pair) -> str:
    return f"Distance {pair.distance:.3g}"


def rank_text(pair: Pair) -> str:
    if pair.first is pair.second:
        return "A track and itself"
    return f"Closer than {share_text(min(pair.further, 0.99))} of pairs"


class PairPanel(Panel):
    def __init__(self, document: Document, show_in_film: Callable[[Track], None]) -> None:
        super().__init__(role="side")
        self.pair: Pair | None = None
        self.detail: Any = None  # the widget that shows
        self._document = document
        self._show_in_film = show_in_film
        self._explaining = Latest(document, "pair", self)
        self._details: dict[type, Any] = {}
        self._card = PairCard(document)
        self.title, self._rank = Label(role="title"), Label(role="caption", wrap=True)
        jumps = [button("Show in Film", partial(self._jump, place), "quiet") for place in range(2)]
        for jump, which in zip(jumps, ("first", "second"), strict=True):
            jump.setAccessibleName(f"Show the {which} face in the film")
        self._holder = column()
        margins = (_MARGIN, 16, _MARGIN - 10, 12)
        content = column(
            self.title, self._rank, 6, self._card, row(*jumps), 8, self._holder, STRETCH, margins=margins, spacing=3
        )
        self._scroller = scroller(content)
        self._whole = column(self._scroller, STRETCH, margins=(1, 0, 0, 0), spacing=0)
        self._whole.setStretch(0, 1000)
        self.setLayout(self._whole)
        self._scroller.hide()
        self.setFixedWidth(PANEL_WIDTH + 2 * _MARGIN + 1)

    def add_foot(self, foot: QWidget) -> None:
        self._whole.addWidget(foot)

    def show_pair(self, pair: Pair | None) -> None:
        before, self.pair = self.pair, pair
        self._scroller.setVisible(pair is not None)
        if self.detail and not (before and pair and before.measure == pair.measure):
            self.detail.hide()
            self.detail = None
        if pair is None:
            self._explaining.cancel()
            return
        self.title.setText(distance_text(pair))
        self._rank.setText(f"{rank_text(pair)}  ·  {MEASURES[pair.measure].title}")
        self._card.show_pair(pair)
        distances = self._document.session.distances
        self._explaining.submit(lambda _: distances.explain(pair.measure, pair.first, pair.second), self._show_detail)

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if self.pair is None:
            with QPainter(self) as painter:
                _NO_PAIR.paint(painter, self.rect())

    def _jump(self, place: int) -> None:
        if self.pair:
            self._show_in_film((self.pair.first, self.pair.second)[place])

    def _show_detail(self, explanation: object) -> None:
        if (kind := _DETAILS.get(type(explanation))) is None:
            return
        if kind not in self._details:
            self._details[kind] = kind()
            self._holder.addWidget(self._details[kind])
        self.detail = self._details[kind]
        self.detail.show_pair(explanation)
        self.detail.show()
