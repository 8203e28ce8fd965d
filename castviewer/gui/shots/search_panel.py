"""The parts of a search: words, size, range and people; and the bins."""

from PySide6.QtCore import QModelIndex, QRectF
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QListView, QStyleOptionViewItem

from castviewer.api import SIZES, Person, Query
from castviewer.common.wording import clock_text
from castviewer.gui.look.icons import paint_icon
from castviewer.gui.look.painting import CENTRE, RIGHT, fill, outline, write
from castviewer.gui.look.people import paint_portrait
from castviewer.gui.look.theme import colours, font
from castviewer.gui.look.wording import menu_text
from castviewer.gui.shots.results import Results
from castviewer.gui.state.document import Document
from castviewer.gui.state.thumbnails import Thumbnails
from castviewer.gui.widgets.choices import Choice
from castviewer.gui.widgets.keyed_list import KeyedList, RowPainter, paint_card
from castviewer.gui.widgets.parts import STRETCH, Label, Panel, button, column, row, search_field

WITH, WITHOUT = "With", "Not"
_SIZE_TITLES = {None: "Any size"} | {size: size.capitalize() for size in SIZES}
_PILL = 44
_BINS_IN_VIEW = 4


class SearchPanel(Panel):
    def __init__(self, document: Document, results: Results) -> None:
        super().__init__()
        self._document = document
        self._results = results
        self.words = search_field("Words spoken")
        self.problems = Label(role="caption", wrap=True)
        self.sizes = Choice("Shot size", _SIZE_TITLES)
        self.range = button("Clear the Range", lambda: self._search(films=(), during=None), icon_name="x")
        self.people = KeyedList("People", lambda item: f"{item[0].name}: {item[1].lower() or 'with or without'}")
        self.people.setSelectionMode(QListView.SelectionMode.NoSelection)
        self.bins = KeyedList("Bins", lambda item: item[0])
        self.bins.setSelectionMode(QListView.SelectionMode.SingleSelection)
        _PersonPainter(self.people, document.thumbnails)
        _BinPainter(self.bins)
        self._clear = button("Clear", lambda: results.search(Query()), "quiet")
        title = row(Label("Search", "title"), STRETCH, self._clear)
        fields = column(title, self.words, self.problems, self.sizes, self.range, margins=(16, 10, 16, 0))
        self._shelf = Panel(
            column(row(16, Label("Bins", "heading")), self.bins, margins=(0, 8, 0, 6), spacing=4), "foot"
        )
        layout = column(fields, self.people, self._shelf)
        layout.setStretch(1, 1)
        self.setLayout(layout)
        self.setMinimumWidth(230)
        self.words.textEdited.connect(lambda says: self._search(says=says))
        self.sizes.activated.connect(lambda: self._search(size=self.sizes.value))
        self.people.pressed.connect(self._press)
        self.people.activated.connect(self._step)
        self.bins.chosen.connect(lambda keys: results.open_bin(next(iter(keys), None) or None))
        results.changed.connect(self._refresh)
        document.thumbnails.loaded.connect(self.people.viewport().update)

    def _search(self, **parts: object) -> None:
        self._results.search(self._results.query._replace(**parts))  # type: ignore[arg-type]

    def _press(self, index: QModelIndex) -> None:
        """A click on Not asks for shots without the person, and one anywhere else for shots with them."""
        person, rule = self.people.contents.item(index)
        is_on_not = self.people.mouse.x() >= pill_area(QRectF(self.people.visualRect(index)), WITHOUT).left()
        asked = WITHOUT if is_on_not else WITH
        self._set_rule(person, "" if rule == asked else asked)

    def _step(self, index: QModelIndex) -> None:
        person, rule = self.people.contents.item(index)
        self._set_rule(person, {"": WITH, WITH: WITHOUT, WITHOUT: ""}[rule])

    def _set_rule(self, person: Person, rule: str) -> None:
        query = self._results.query
        people, without = (
            (*(id for id in ids if id != person.id), *([person.id] if rule == kind else []))
            for ids, kind in ((query.people, WITH), (query.without, WITHOUT))
        )
        self._search(people=people, without=without)

    def _refresh(self) -> None:
        cast, results, query = self._document.cast, self._results, self._results.query
        if self.words.text() != query.says:
            self.words.setText(query.says)
        self.problems.setText(results.problems[0] if results.problems else "")
        self.problems.setVisible(bool(results.problems and query.says))
        self.sizes.offer(_SIZE_TITLES, query.size)
        parts = [
            cast.films[int(id)].stem[-16:] for id in query.films if len(query.films) < len(self._document.shown.films)
        ]
        parts += [" to ".join(map(clock_text, query.during))] if query.during else []
        self.range.setText(" " + menu_text(", ".join(parts)))
        self.range.setVisible(bool(parts))
        self._clear.setEnabled(query != Query())
        rules = dict.fromkeys(query.people, WITH) | dict.fromkeys(query.without, WITHOUT)
        members = (*self._document.people, *cast.objects)
        self.people.show_items({each.id: (each, rules.get(each.id, "")) for each in members}, ())
        bins = {"": ("The search", "")} | {name: (name, f"{len(each):,}") for name, each in cast.bins.items()}
        self.bins.show_items(bins, [results.bin or ""])
        self.bins.setFixedHeight(min(len(bins), _BINS_IN_VIEW) * _BinPainter.height)
        self._shelf.setVisible(bool(cast.bins))


def pill_area(cell: QRectF, rule: str) -> QRectF:
    return QRectF(cell.right() - 14 - (_PILL + 3) * (2 if rule == WITH else 1), cell.center().y() - 11, _PILL, 22)


class _PersonPainter(RowPainter):
    height = 38

    def __init__(self, view: KeyedList, thumbnails: Thumbnails) -> None:
        super().__init__(view)
        self._thumbnails = thumbnails

    def paint_row(self, painter: QPainter, option: QStyleOptionViewItem, item: tuple[Person, str]) -> None:
        (person, rule), look, cell = item, colours(), QRectF(option.rect)
        paint_card(painter, option)
        paint_portrait(painter, QRectF(14, cell.top() + 3, 32, 32), person, self._thumbnails)
        name = QRectF(54, cell.top(), pill_area(cell, WITH).left() - 58, cell.height())
        write(painter, name, person.name, look.text, font(bold=bool(rule)))
        for kind, back in ((WITH, look.accent), (WITHOUT, look.danger)):
            pill = pill_area(cell, kind)
            if rule == kind:
                fill(painter, pill, back, 11)
            else:
                outline(painter, pill, look.line, 11)
            ink = look.on_accent if rule == kind else look.muted
            write(painter, pill, kind, ink, font(0.82, bold=rule == kind), CENTRE)


class _BinPainter(RowPainter):
    height = 30

    def paint_row(self, painter: QPainter, option: QStyleOptionViewItem, item: tuple[str, str]) -> None:
        (name, count), look, cell = item, colours(), QRectF(option.rect)
        paint_card(painter, option)
        paint_icon(
            painter, QRectF(18, cell.top(), 16, cell.height()), "tray" if count else "magnifying-glass", look.muted
        )
        write(painter, cell.adjusted(42, 0, -56, 0), name, look.text, font())
        write(painter, cell.adjusted(0, 0, -18, 0), count, look.muted, font(0.9), RIGHT)
