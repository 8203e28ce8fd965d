"""Choosing a person by typing."""

from collections.abc import Callable, Collection, Sequence

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QLineEdit, QListView, QWidget

from castviewer.api import Track
from castviewer.gui.cast.person_row import Entry, PersonRow
from castviewer.gui.look.painting import Empty
from castviewer.gui.state.document import Document
from castviewer.gui.widgets.keyed_list import KeyedList
from castviewer.gui.widgets.parts import Dialog, named, well

_LIST_KEYS = (Qt.Key.Key_Up, Qt.Key.Key_Down, Qt.Key.Key_PageUp, Qt.Key.Key_PageDown)


class Picker(Dialog):
    """Offers a home for `tracks`: anyone of their kind but those `barred`, likeliest first."""

    def __init__(
        self,
        parent: QWidget,
        document: Document,
        words: tuple[str, str],
        tracks: Sequence[Track],
        barred: Collection[int],
        picked: Callable[[int], object],
    ) -> None:
        """`words` are the title and the button's."""
        super().__init__(parent, words[0], "The likeliest come first. Type to search.", words[1])
        self._cast = cast = document.cast
        kind = cast.objects if tracks[0].origin == "object" else cast.people
        self._offered = [person for person in kind if person.id not in barred]
        self._is_steered = False
        self.search = named(QLineEdit(placeholderText="Name or role"), "Search the cast")
        self.list = KeyedList("People", Entry.describe)
        PersonRow(self.list, document.thumbnails)
        self.list.setSelectionMode(QListView.SelectionMode.SingleSelection)
        self.list.empty = Empty("magnifying-glass", "Nobody to choose")
        self.list.doubleClicked.connect(self.accept)
        self.list.chosen.connect(self._note_steering)
        self.search.textChanged.connect(self._refresh)
        self.accepted.connect(lambda: [picked(person) for person in self.list.selected_keys()])
        document.thumbnails.loaded.connect(self.list.viewport().update)
        ids = [track.id for track in tracks]
        document.worker("likeness", self).submit(lambda: document.session.inspect.likely_people(ids), self._rank)
        self._refresh()
        self.show_parts(self.search, well(self.list), focus=self.search, width=420, height=560)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in _LIST_KEYS and self.search.hasFocus():
            self.list.keyPressEvent(event)
        else:
            super().keyPressEvent(event)

    def _note_steering(self) -> None:
        self._is_steered = True

    def _rank(self, likeliest: list[int]) -> None:
        if likeliest and not (self._is_steered or self.search.text()):
            places = {person: place for place, person in enumerate(likeliest)}
            self._offered.sort(key=lambda person: places.get(person.id, len(places)))
            self._refresh()

    def _refresh(self) -> None:
        entries = {each.id: Entry.of(each, self._cast) for each in self._offered}
        entries = {id: entry for id, entry in entries.items() if entry.matches(self.search.text())}
        self.list.show_items(entries, list(entries)[:1])
        self.list.scrollToTop()
        self.yes.setEnabled(bool(entries))
