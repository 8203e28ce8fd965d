"""Choosing a person by typing."""

from collections.abc import Callable, Collection, Sequence
from itertools import islice

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QLineEdit, QListView, QWidget

from castviewer.api import MAX_NAME, Track
from castviewer.gui.cast.person_row import Entry, PersonRow
from castviewer.gui.look.painting import Empty
from castviewer.gui.state.document import Document
from castviewer.gui.widgets.dialog import Dialog
from castviewer.gui.widgets.keyed_list import KeyedList
from castviewer.gui.widgets.parts import named, well

_MOST_LISTED = 20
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
        named_anew: Callable[[str], object] | None = None,
    ) -> None:
        """`words` are the title and the button's. With `named_anew`, a name that nobody has is taken too."""
        advice = f"The likeliest come first. Type to search{', or to give a new name' if named_anew else ''}."
        super().__init__(parent, words[0], advice, words[1])
        self._picked, self._named_anew = picked, named_anew
        self._cast = cast = document.cast
        kind = cast.objects if tracks[0].origin == "object" else cast.people
        self._offered = [person for person in kind if person.id not in barred]
        self._is_steered = False
        self.search = named(QLineEdit(placeholderText="Name or role", maxLength=MAX_NAME), "Search the cast")
        self.list = KeyedList("People", Entry.describe)
        PersonRow(self.list, document.thumbnails)
        self.list.setSelectionMode(QListView.SelectionMode.SingleSelection)
        self.list.empty = Empty("magnifying-glass", "Nobody to choose")
        self.list.doubleClicked.connect(self.accept)
        self.list.chosen.connect(self._note_steering)
        self.search.textChanged.connect(self._refresh)
        self.accepted.connect(self._deliver)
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

    def _deliver(self) -> None:
        for key in self.list.selected_keys():
            if self._named_anew and isinstance(key, str):
                self._named_anew(key)
            else:
                self._picked(key)

    def _refresh(self) -> None:
        """People are listed by id, and new names by themselves: those of the cast list, and then the one typed."""
        cast, typed = self._cast, " ".join(self.search.text().split())
        everyone = (Entry.of(each, cast) for each in self._offered)
        entries: dict[int | str, Entry] = {
            each.person.id: each for each in everyone if each.person and each.matches(typed)
        }
        if self._named_anew and typed:
            listed = (each.name for each in cast.credits if typed.casefold() in f"{each.name}\n{each.role}".casefold())
            names = {name.casefold(): name for name in islice(listed, _MOST_LISTED)}
            names.setdefault(typed.casefold(), typed)
            entries |= {name: Entry(None, name, 0.0, 0.0, 0) for name in names.values() if not cast.named(name)}
        exact: list[int | str] = [each.id for each in cast.named(typed) if each.id in entries]
        self.list.show_items(entries, (exact or list(entries))[:1])
        self.list.scrollToTop()
        self.yes.setEnabled(bool(entries))
