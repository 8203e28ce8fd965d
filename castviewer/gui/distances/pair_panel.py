"""The chosen pair: both faces, a way to each in the film, and what its method can say of it."""

from collections.abc import Callable
from functools import partial
from importlib import import_module
from types import ModuleType
from typing import Any

from PySide6.QtGui import QPainter, QPaintEvent

from castviewer.engine.research.distances import MEASURES
from castviewer.gui.distances.pair_card import PANEL_WIDTH, PairCard, distance_text, rank_text
from castviewer.gui.distances.picture import Pair
from castviewer.gui.state.document import Document
from castviewer.gui.widgets.empty import Empty
from castviewer.gui.widgets.parts import STRETCH, Label, Panel, button, column, row
from castviewer.gui.widgets.scroller import scroller
from castviewer.project.records import Track

DETAILS = {
    "aidm": "affine_detail",
    "cp": "profile_detail",
    "tangent": "affine_detail",
    "euclidean": "affine_detail",
}
"""By method, a module of this package. Its widget `Detail(document)`, up to `PANEL_WIDTH` wide, has
`show_pair(explanation)`, which gets what the method's `explain(evidence)` gave on another thread."""

_MARGIN = 18
_NO_PAIR = Empty(
    "cursor",
    "Choose a pair",
    "Click a cell to compare two faces. Drag over a block to select its tracks."
    " The wheel zooms, and the right button pans.",
)


class PairPanel(Panel):
    def __init__(self, document: Document, show_in_film: Callable[[Track], None]) -> None:
        super().__init__(role="side")
        self.pair: Pair | None = None
        self.detail: Any = None  # the widget that shows
        self._document = document
        self._show_in_film = show_in_film
        self._worker = document.worker("pair", self)
        self._details: dict[ModuleType, Any] = {}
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
        self.setLayout(column(self._scroller, margins=(1, 0, 0, 0)))
        self._scroller.hide()
        self.setFixedWidth(PANEL_WIDTH + 2 * _MARGIN + 1)

    def show_pair(self, pair: Pair | None) -> None:
        before, self.pair = self.pair, pair
        self._scroller.setVisible(pair is not None)
        if self.detail and not (before and pair and before.measure == pair.measure):
            self.detail.hide()
            self.detail = None
        if pair is None:
            return
        self.title.setText(distance_text(pair))
        self._rank.setText(f"{rank_text(pair)}  ·  {MEASURES[pair.measure].title}")
        self._card.show_pair(pair)
        if module := DETAILS.get(pair.measure.partition("/")[0]):
            self._worker.submit(partial(self._explain, pair, module), partial(self._show_detail, pair))

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if self.pair is None:
            with QPainter(self) as painter:
                _NO_PAIR.paint(painter, self.rect())

    def _jump(self, place: int) -> None:
        if self.pair:
            self._show_in_film((self.pair.first, self.pair.second)[place])

    def _explain(self, pair: Pair, module: str) -> tuple[ModuleType, object] | None:
        if pair is not self.pair:
            return None
        explanation = self._document.session.distances.explain(pair.measure, pair.first, pair.second)
        return import_module(f"{__package__}.{module}"), explanation

    def _show_detail(self, pair: Pair, result: tuple[ModuleType, object] | None) -> None:
        if result is None or pair is not self.pair:
            return
        module, explanation = result
        if module not in self._details:
            self._details[module] = module.Detail(self._document)
            self._holder.addWidget(self._details[module])
        self.detail = self._details[module]
        self.detail.show_pair(explanation)
        self.detail.show()
