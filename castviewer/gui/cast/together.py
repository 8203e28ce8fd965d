"""Whom the chosen people are with, longest first. A row leads to their shots, and a button to the whole network."""

from functools import partial
from typing import TYPE_CHECKING, NamedTuple

from PySide6.QtCore import QModelIndex, QRectF
from PySide6.QtGui import QPainter, QShowEvent
from PySide6.QtWidgets import QListView, QStyleOptionViewItem

from castviewer.api import Choices, Job, Person
from castviewer.common.wording import column_text, duration_text
from castviewer.gui.look.painting import RIGHT, Empty, write
from castviewer.gui.look.people import paint_portrait
from castviewer.gui.look.theme import colours, font
from castviewer.gui.state.document import Document
from castviewer.gui.state.thumbnails import Thumbnails
from castviewer.gui.widgets.choices import TOGETHER_TITLES, Choice
from castviewer.gui.widgets.keyed_list import KeyedList, RowPainter, paint_card
from castviewer.gui.widgets.parts import Label, Panel, button, column, row

if TYPE_CHECKING:
    from castviewer.api.figures import Figures, Subject

_MOST_PAIRS = 500


class Pair(NamedTuple):
    people: tuple[Person, Person]
    seconds: float
    subject: "Subject"

    def describe(self) -> str:
        return f"{self.people[0].name} and {self.people[1].name}: {duration_text(self.seconds)} together"


class TogetherPanel(Panel):
    def __init__(self, document: Document) -> None:
        super().__init__()
        self._document = document
        self._worker = document.worker("together", self)
        self._figures: Figures | None = None
        self._asked = 0
        self.unit = Choice("Together")
        self.list = KeyedList("Who is with whom", Pair.describe)
        self.list.setSelectionMode(QListView.SelectionMode.NoSelection)
        self.list.empty = Empty("users", "Nobody", "People in shot and reverse shot are together in a scene.")
        _PairPainter(self.list, document.thumbnails)
        network = button("Network", lambda: document.chart_asked.emit("network"), icon_name="share-network")
        choices = row(self.unit, network)
        choices.setStretch(0, 1)
        advice = Label("Click two people to see their shots.", "caption", wrap=True)
        self.setLayout(column(column(choices, advice, margins=(16, 8, 14, 0)), self.list))
        self.setFocusProxy(self.list)
        for signal in (self.list.clicked, self.list.activated):
            signal.connect(self._show_shots)
        self.unit.activated.connect(lambda: setattr(document, "together", self.unit.value))
        for signal in (self.unit.activated, document.cast_changed):
            signal.connect(self._refresh)
        document.selection_changed.connect(self._show_pairs)
        document.thumbnails.loaded.connect(self.list.viewport().update)

    def showEvent(self, event: QShowEvent) -> None:
        self._refresh()

    def _show_shots(self, index: QModelIndex) -> None:
        if self._figures:
            query = partial(self._figures.query, self.list.contents.item(index).subject)
            self._worker.submit(query, self._document.shots_asked.emit)

    def _refresh(self) -> None:
        document = self._document
        choices = Choices(films=document.scope, together=document.together)
        asked = self._asked = self._asked + 1

        def count() -> "Figures | None":
            if asked != self._asked:
                return None
            figures = document.session.figures(choices, Job())
            figures.table("ties")
            return figures

        def take(figures: "Figures | None") -> None:
            self._figures = figures or self._figures
            self._show_pairs()

        if self.isVisible():
            self.unit.offer(TOGETHER_TITLES, document.together)
            self._worker.submit(count, take)

    def _show_pairs(self) -> None:
        """With nobody chosen, everybody's."""
        if not (self._figures and self.isVisible()):
            return
        chosen, ties = set(self._document.selection.people), self._figures.ties
        pairs: dict[tuple[int, int], Pair] = {}
        for tie, subject in zip(ties.rows, ties.subjects, strict=True):
            ids = tie["id"], tie["other_id"]
            if len(pairs) < _MOST_PAIRS and subject.other and not (chosen and chosen.isdisjoint(ids)):
                one, other = subject.group.people[0], subject.other.people[0]
                pairs[ids] = Pair((other, one) if other.id in chosen else (one, other), tie["shared_time"], subject)
        self.list.show_items(pairs, ())


class _PairPainter(RowPainter):
    height = 48

    def __init__(self, view: KeyedList, thumbnails: Thumbnails) -> None:
        super().__init__(view)
        self._thumbnails = thumbnails

    def paint_row(self, painter: QPainter, option: QStyleOptionViewItem, pair: Pair) -> None:
        look, cell = colours(), QRectF(option.rect)
        paint_card(painter, option)
        for place, person in enumerate(pair.people):
            paint_portrait(painter, QRectF(16 + 34 * place, cell.top() + 8, 32, 32), person, self._thumbnails)
            line = QRectF(92, cell.top() + 6 + 18 * place, cell.width() - 166, 18)
            write(painter, line, person.name, look.text if place else look.muted, font(0.95, bool(place)))
        write(painter, cell.adjusted(0, 0, -18, 0), column_text(pair.seconds), look.text, font(0.95), RIGHT)
