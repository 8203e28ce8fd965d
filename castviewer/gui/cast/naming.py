"""Naming everyone in one screen: large portraits, a name under each, and likely duplicates side by side."""

from collections.abc import Mapping, Sequence

from PySide6.QtCore import QModelIndex, QRectF, QSize, Qt
from PySide6.QtGui import QKeyEvent, QPainter, QShowEvent
from PySide6.QtWidgets import QApplication, QLineEdit, QListView, QStyle, QStyleOptionViewItem, QWidget

from castviewer.api import Person
from castviewer.common.wording import duration_text
from castviewer.gui.cast.fixes import Fixes
from castviewer.gui.cast.person_row import Entry, NamingRow
from castviewer.gui.commands import Commands
from castviewer.gui.look.painting import CENTRE, Empty, fill, inset, outline, paint_face, write
from castviewer.gui.look.people import person_colour
from castviewer.gui.look.theme import colours, font
from castviewer.gui.state.document import Document
from castviewer.gui.widgets.keyed_list import Index, KeyedGrid
from castviewer.gui.widgets.parts import Label, Panel, ShortLabel, button, column, row

_ADVICE = "Click a face, type a name and press Enter. A name used twice offers a merge. Right-click to set one aside."
_PADDING = 9
_FIELD = 32
_LINE = 24
_CARD_WIDTHS = (250, 205, 168)


class NamingPage(Panel):
    def __init__(self, document: Document, commands: Commands) -> None:
        super().__init__()
        self._document = document
        self._worker = document.worker("duplicates", self)
        self._fixes = Fixes(self, document)
        self._order: list[int] = []  # it holds still while names are typed
        self._is_started = False
        self.grid = PortraitGrid()
        self.grid.empty = Empty("users", "Nobody to name")
        self.count = Label(role="muted")
        cards = _CardPainter(self.grid, document)
        advice = ShortLabel(_ADVICE, "muted")
        done = button("Done", document.cast_workspace_asked.emit, "primary")
        heading = row(column(Label("Name everyone", "title"), advice, spacing=2), self.count, done, spacing=14)
        heading.setStretch(0, 1)
        self.setLayout(column(row(heading, margins=(19, 12, 16, 0)), self.grid))
        self.setFocusProxy(self.grid)
        commands.add("View/panels", "Back to the Cast", document.cast_workspace_asked.emit, "Escape", owner=self)
        commands.add(
            "People/name",
            "Move Person to Extras",
            self._set_aside,
            owner=self,
            enabled=lambda: self.grid.contents.keys,
            contexts=["names"],
        )
        self.grid.customContextMenuRequested.connect(
            lambda point: commands.pop_up("names", self.grid.viewport().mapToGlobal(point))
        )
        cards.named.connect(self._fixes.rename)
        cards.tabbed.connect(self._step)
        cards.closeEditor.connect(self._refresh, Qt.ConnectionType.QueuedConnection)
        self.grid.clicked.connect(self._click)
        self.grid.activated.connect(self._start_typing)
        document.cast_changed.connect(self._refresh)
        document.thumbnails.loaded.connect(self.grid.viewport().update)

    def showEvent(self, event: QShowEvent) -> None:
        if event.spontaneous():
            return
        self._order, self._is_started = [], False
        self._refresh()
        self.grid.fit_cells()
        self.grid.setCurrentIndex(self.grid.contents.index(0))
        # Without them, as for retired models, names can be typed all the same.
        self._worker.submit(self._document.session.review.likely_duplicates, self._show_duplicates, lambda _: None)

    def _show_duplicates(self, twins: dict[int, int]) -> None:
        self.grid.twins = twins
        if not (self._is_started or self.grid.is_typing):
            self._order = beside_their_twins(self._order, twins)
        self._refresh()

    def _click(self, index: QModelIndex) -> None:
        person = self.grid.contents.keys[index.row()]
        twin = _twin(self._document, self.grid.twins, person)
        if twin and self.grid.mouse.y() > field_area(QRectF(self.grid.visualRect(index))).bottom():
            self._document.select([twin.id, person])
            self._fixes.compare()
        else:
            self._start_typing(index)

    def _set_aside(self) -> None:
        entries = [self.grid.contents.items[key] for key in self.grid.selected_keys()]
        if tracks := [track.id for entry in entries for track in entry.person.tracks]:
            self._document.edit(lambda edit: edit.set_aside(tracks))

    def _start_typing(self, index: QModelIndex) -> None:
        self._is_started = True
        if index.isValid() and not self.grid.is_typing:
            self.grid.setCurrentIndex(index)
            self.grid.edit(index)

    def _step(self, direction: int) -> None:
        following = self.grid.contents.index(self.grid.currentIndex().row() + direction)
        if not QApplication.activeModalWidget():
            self._start_typing(following)
        elif following.isValid():  # a merge is being offered; after it, a letter starts the next name
            self.grid.setCurrentIndex(following)

    def _refresh(self) -> None:
        if not self.isVisible():
            return
        cast, people = self._document.cast, {person.id: person for person in self._document.people}
        entries = {id: Entry.of(people[id], cast) for id in (*self._order, *people) if id in people}
        self._order = list(entries)
        if self.grid.is_typing:  # cards must not move under a name being typed
            entries = {key: entries.get(key, old) for key, old in self.grid.contents.items.items()}
        self.grid.show_items(entries, self.grid.selected_keys())
        self.count.setText(f"{sum(person.is_named for person in cast.people):,} of {len(cast.people):,} named")


def beside_their_twins(order: Sequence[int], twins: Mapping[int, int]) -> list[int]:
    """Each likely duplicate comes just after the person that they may be."""
    places = {person: place for place, person in enumerate(order)}

    def key(person: int) -> list[int]:
        chain = [person]
        while twins.get(chain[0]) in places and twins[chain[0]] not in chain:
            chain.insert(0, twins[chain[0]])
        return [places[each] for each in chain]

    return sorted(order, key=key)


def _twin(document: Document, twins: Mapping[int, int], person: int) -> Person | None:
    """Who they may be, unless the user has settled that since."""
    cast = document.cast
    twin = cast.find_person(twins.get(person, 0))
    if twin is None or twin.id == person or frozenset((twin.id, person)) in cast.verdicts.apart:
        return None
    return None if twin.is_named and (own := cast.find_person(person)) and own.is_named else twin


def field_area(cell: QRectF) -> QRectF:
    return QRectF(cell.left() + _PADDING, cell.top() + cell.width() - 2, cell.width() - 2 * _PADDING, _FIELD)


class PortraitGrid(KeyedGrid):
    narrowest = _CARD_WIDTHS[-1]

    def __init__(self) -> None:
        super().__init__("Everyone", Entry.describe)
        self.twins: dict[int, int] = {}  # by person, who they may be
        self.setDragEnabled(False)
        self.setSelectionMode(QListView.SelectionMode.SingleSelection)

    @property
    def is_typing(self) -> bool:
        return self.state() == QListView.State.EditingState

    def cell_height(self, width: int) -> int:
        return width + _FIELD + _LINE + 4

    def fit_cells(self) -> None:
        """A small cast gets larger portraits, as long as all stay in view."""
        room = self.viewport().size()

        def holds_all(width: int) -> bool:
            columns = max((room.width() - 1) // width, 1)
            return columns * (room.height() // self.cell_height(room.width() // columns)) >= len(self.contents.keys)

        self.narrowest = next(filter(holds_all, _CARD_WIDTHS), _CARD_WIDTHS[-1])
        super().fit_cells()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """A letter starts the name."""
        if event.text().isalpha() and self.currentIndex().isValid() and not self.is_typing:
            self.edit(self.currentIndex())
            if isinstance(field := self.indexWidget(self.currentIndex()), QLineEdit):
                field.insert(event.text())
        else:
            super().keyPressEvent(event)


class _CardPainter(NamingRow):
    view: PortraitGrid
    enter_steps = 1

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return self.view.gridSize()

    def updateEditorGeometry(self, editor: QWidget, option: QStyleOptionViewItem, index: Index) -> None:
        editor.setGeometry(field_area(QRectF(option.rect)).toRect())

    def paint_row(self, painter: QPainter, option: QStyleOptionViewItem, entry: Entry) -> None:
        assert entry.person
        look, person, cell = colours(), entry.person, QRectF(option.rect)
        face, field = inset(QRectF(cell.x(), cell.y(), cell.width(), cell.width()), _PADDING), field_area(cell)
        if option.state & QStyle.StateFlag.State_Selected:
            fill(painter, inset(cell, 2), look.chosen, 14)
        paint_face(painter, face, self._thumbnails.portrait(person), 12)
        outline(painter, inset(face, 1), person_colour(person.id), 11, 2)
        fill(painter, field, look.panel, 7)
        outline(painter, inset(field, 0.5), look.line, 7)
        ink = look.text if person.is_named else look.muted
        write(painter, field.adjusted(10, 0, -8, 0), person.name, ink, font(bold=person.is_named))
        line = QRectF(field.left(), field.bottom() + 2, field.width(), _LINE - 4)
        if twin := _twin(self._document, self.view.twins, person.id):
            write(painter, line, f"Same as {twin.name}?", look.accent, font(0.9, bold=True), CENTRE)
        else:
            facts = filter(None, [duration_text(person.screen_time), person.role])
            write(painter, line, "  ·  ".join(facts), look.muted, font(0.9), CENTRE)
