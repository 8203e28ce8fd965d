"""The cast list."""

from collections.abc import Mapping

from PySide6.QtCore import QPoint, QRectF, Qt, Signal
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QApplication, QListView, QWidget

from castviewer.api import BACKGROUND, SECTIONS, Cast, Person, billing
from castviewer.common.wording import clock_text, counted, duration_text
from castviewer.gui.cast.dragging import Cargo, drag
from castviewer.gui.cast.likely_leads import LikelyLeads
from castviewer.gui.cast.person_row import Entry, NamingRow
from castviewer.gui.look.painting import SMOOTH, Empty, outline
from castviewer.gui.look.theme import colours
from castviewer.gui.state.document import Document
from castviewer.gui.state.selection import EXTRAS, Selection
from castviewer.gui.state.thumbnails import Thumbnails
from castviewer.gui.widgets.keyed_list import KeyedList
from castviewer.gui.widgets.keys import keep_keys
from castviewer.gui.widgets.parts import STRETCH, Label, Panel, button, column, row, search_field

_SCROLL_EDGE = 36
_SCROLL_STEP = 14


class PeopleList(KeyedList):
    dragging = Signal(bool)

    def __init__(self, thumbnails: Thumbnails) -> None:
        super().__init__("Cast", Entry.describe)
        self._thumbnails = thumbnails
        self._drop_point: QPoint | None = None
        self.setDragEnabled(True)

    def key_at(self, point: QPoint) -> int | None:
        index = self.indexAt(point)
        return self.contents.keys[index.row()] if index.isValid() else None

    def show_drop(self, point: QPoint | None) -> None:
        """Outline the row that cargo hangs over, and scroll when it nears an edge."""
        self._drop_point = point
        if point is not None:
            way = (point.y() > self.viewport().height() - _SCROLL_EDGE) - (point.y() < _SCROLL_EDGE)
            self.verticalScrollBar().setValue(self.verticalScrollBar().value() + way * _SCROLL_STEP)
        self.viewport().update()

    def startDrag(self, supportedActions: Qt.DropAction) -> None:
        if person := self.contents.item(self.currentIndex()).person:
            self.dragging.emit(True)
            drag(self, Cargo(Selection(tuple(self.selected_keys())), person.portrait.id), self._thumbnails)
            self.dragging.emit(False)

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if self._drop_point is not None:
            with QPainter(self.viewport()) as painter:
                painter.setRenderHints(SMOOTH)
                area = QRectF(self.visualRect(self.indexAt(self._drop_point)))
                outline(painter, area.adjusted(8, 1, -8, -1), colours().accent, 9, 2.5)


class PeoplePanel(Panel):
    picked = Signal()  # the user has chosen somebody here

    def __init__(self, document: Document) -> None:
        super().__init__()
        self._document = document
        self.search = search_field("Search the cast", "Search")
        self.list = PeopleList(document.thumbnails)
        self.rows = NamingRow(self.list, document)
        self._count = Label(role="caption")
        self.totals = Label(role="caption", wrap=True)
        self.tools = row(spacing=0)
        self.bins = QWidget(visible=False)  # places to drop on, while something is dragged
        self.provisional = Label("Provisional: the list may change until the scan ends.", "caption", wrap=True)
        self.name_everyone = button("Name Everyone", document.naming_asked.emit, "quiet", "squares-four")
        self.fold = button("", self._toggle_background, "quiet")
        self._shows_background = False
        self._folded: set[int] = set()
        title = row(Label("Cast", "title"), STRETCH, self._count, self.tools)
        heading = column(title, self.provisional, LikelyLeads(document), self.search, margins=(16, 10, 16, 0))
        self.setLayout(
            column(
                heading,
                self.list,
                row(self.fold, STRETCH, margins=(6, 0, 6, 0)),
                self.bins,
                row(self.name_everyone, STRETCH, margins=(6, 0, 6, 0)),
                row(self.totals, margins=(16, 0, 16, 10)),
            )
        )
        self.setMinimumWidth(210)
        self.list.chosen.connect(document.select)
        self.list.clicked.connect(self.picked)
        self.list.chosen.connect(self.picked)
        self.list.doubleClicked.connect(self.rename)
        self.list.pressed.connect(lambda: document.select(document.selection.people))
        self.rows.tabbed.connect(self._rename_next)
        self.rows.closeEditor.connect(self._refresh, Qt.ConnectionType.QueuedConnection)
        self.search.textChanged.connect(self._refresh)
        keep_keys(self.search, Qt.Key.Key_Up, Qt.Key.Key_Down)
        self.search.returnPressed.connect(self._choose_first)
        document.proposals.changed.connect(self._refresh)  # which follows every change of the cast
        document.analysis.changed.connect(self._refresh)
        document.selection_changed.connect(self._follow_selection)
        document.thumbnails.loaded.connect(self.list.viewport().update)
        self._refresh()

    @property
    def is_renaming(self) -> bool:
        return self.list.state() == QListView.State.EditingState

    def rename(self) -> None:
        """Start typing the chosen person's name."""
        people = self._document.selection.persons(self._document.cast)
        if len(people) == 1 and not self.is_renaming:
            if not self.list.index_of(people[0].id).isValid():
                self.search.clear()
            index = self.list.index_of(people[0].id)
            self.list.scrollTo(index)
            self.list.edit(index)

    def step(self, direction: int) -> bool:
        """Choose the next or previous person, if there is one."""
        listed, chosen = self.list.contents, self._document.selection.people
        place = listed.rows[chosen[-1]] + direction if chosen and chosen[-1] in listed.rows else 0
        if 0 <= place < len(listed.keys):
            self._document.select([listed.keys[place]])
            self.picked.emit()
        return 0 <= place < len(listed.keys)

    def _rename_next(self, direction: int) -> None:
        if not QApplication.activeModalWidget() and self.step(direction):
            self.rename()

    def _choose_first(self) -> None:
        self._document.select(self.list.contents.keys[:1])
        self.picked.emit()
        self.list.setFocus()

    def _follow_selection(self) -> None:
        if not self._folded.isdisjoint(self._document.selection.people):
            self._refresh()
        if not self.is_renaming:
            self.list.show_selection(self._document.selection.people, reveal=True)

    def _toggle_background(self) -> None:
        self._shows_background = not self._shows_background
        self._refresh()
        firsts = (key for key, entry in self.list.contents.items.items() if entry.heading == BACKGROUND)
        if self._shows_background and (first := next(firsts, None)):
            self.list.scrollTo(self.list.index_of(first), QListView.ScrollHint.PositionAtTop)

    def _in_sections(self, entries: dict[int, Entry]) -> dict[int, Entry]:
        """The background is folded away, but for those who are chosen or searched for."""
        sections = billing(self._document.shown)
        arranged: dict[int, Entry] = {}
        background = {id for id in entries if sections.get(id) == BACKGROUND}
        is_open = self._shows_background or bool(self.search.text())
        self._folded = set() if is_open else background - set(self._document.selection.people)
        self.fold.setVisible(bool(background) and not self.search.text())
        self.fold.setText("Hide the Background" if is_open else f"Show {len(background):,} More")
        self.fold.setAccessibleName(self.fold.text())
        for section in SECTIONS:
            members = {id: entries[id] for id in entries if sections.get(id) == section and id not in self._folded}
            arranged |= _under_heading(section, members)
        return arranged | {id: entry for id, entry in entries.items() if id not in sections}

    def _refresh(self) -> None:
        cast, search = self._document.shown, self.search.text()
        self.provisional.setVisible(cast.is_provisional)
        proposed = {each.person.id: len(each.tracks) for each in self._document.proposals.latest if each.person}

        def found(members: Mapping[int, Person | None]) -> dict[int, Entry]:
            entries = {id: Entry.of(person, cast, proposed.get(id, 0)) for id, person in members.items()}
            return {id: entry for id, entry in entries.items() if entry.matches(search)}

        people = found({each.id: each for each in self._document.people})
        extras = found({EXTRAS: None}) if cast.extras else {}
        objects = found({each.id: each for each in cast.objects})
        entries = self._in_sections(people) | extras | _under_heading("Objects", objects)
        if self.is_renaming:  # rows must not move under a name being typed
            self.list.contents.replace({key: entries.get(key, old) for key, old in self.list.contents.items.items()})
            self.list.viewport().update()
            return
        self.list.setUniformItemSizes(not any(entry.heading for entry in entries.values()))
        self.name_everyone.setVisible(bool(cast.people))
        self.totals.setText(_totals(cast))
        self._count.setText(counted(len(cast.people), "person", "people") if cast.people else "")
        self.list.empty = self._why_empty()
        self.list.show_items(entries, self._document.selection.people)

    def _why_empty(self) -> Empty:
        analysis = self._document.analysis
        if self.search.text():
            return Empty("magnifying-glass", "Nobody by that name")
        if analysis.is_running:
            return Empty("user-focus", "Looking for faces", "People appear here as they are found.")
        if analysis.is_finished:
            return Empty("user", "No faces found", "Nobody's face could be seen in this film.")
        return Empty("user", "Nobody yet", "Resume the analysis from the File menu.")


def _under_heading(heading: str, entries: dict[int, Entry]) -> dict[int, Entry]:
    """The first row of a section carries its heading."""
    first = next(iter(entries), None)
    return {id: entry._replace(heading=heading) if id == first else entry for id, entry in entries.items()}


def _totals(cast: Cast) -> str:
    """What the screen times are to be read against."""
    length = sum(film.duration for film in cast.films.values())
    parts = {"left out": length - cast.duration, "extras": cast.extras_time}
    figures = [f"Length {clock_text(length)}"]  # as the player gives it
    figures += [f"{words} {duration_text(time)}" for words, time in parts.items() if time > 0.05]
    return "  ·  ".join(figure.replace(" ", "\xa0") for figure in figures)
