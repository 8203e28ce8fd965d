"""The cast list."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLineEdit, QListView

from castviewer.gui.cast.person_row import Entry, PersonRow
from castviewer.gui.look.icons import icon
from castviewer.gui.look.wording import counted
from castviewer.gui.state.document import Document
from castviewer.gui.state.selection import EXTRAS, successor
from castviewer.gui.widgets.empty import Empty
from castviewer.gui.widgets.keyed_list import KeyedList
from castviewer.gui.widgets.parts import STRETCH, Label, Panel, column, keep_keys, named, row
from castviewer.project.editor import Editor
from castviewer.project.records import Person


class PeoplePanel(Panel):
    def __init__(self, document: Document) -> None:
        super().__init__()
        self._document = document
        self.search = named(QLineEdit(placeholderText="Search", clearButtonEnabled=True), "Search the cast")
        self.search.setProperty("role", "search")
        self.search.addAction(icon("magnifying-glass", "muted"), QLineEdit.ActionPosition.LeadingPosition)
        self.list = KeyedList("Cast", Entry.describe)
        self.rows = PersonRow(self.list, document.thumbnails)
        self.list.setItemDelegate(self.rows)
        self._count = Label(role="caption")
        heading = row(Label("Cast", "title"), STRETCH, self._count)
        self.setLayout(column(column(heading, self.search, margins=(16, 14, 16, 0), spacing=10), self.list))
        self.setMinimumWidth(210)
        self.list.chosen.connect(document.select)
        self.list.doubleClicked.connect(self.rename)
        self.rows.named.connect(self._name)
        self.rows.closeEditor.connect(self._refresh, Qt.ConnectionType.QueuedConnection)
        self.search.textChanged.connect(self._refresh)
        keep_keys(self.search, Qt.Key.Key_Up, Qt.Key.Key_Down)
        self.search.returnPressed.connect(self._choose_first)
        document.cast_changed.connect(self._refresh)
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

    def _name(self, person: Person, name: str) -> None:
        session = self._document.session

        def rename(edit: Editor) -> None:
            edit.rename((successor(person, session.cast) or person).id, name)  # a scan may have regrouped meanwhile

        self._document.edit(rename)

    def _choose_first(self) -> None:
        self._document.select(self.list.contents.keys[:1])
        self.list.setFocus()

    def _follow_selection(self) -> None:
        if not self.is_renaming:
            self.list.show_selection(self._document.selection.people, reveal=True)

    def _refresh(self) -> None:
        if self.is_renaming:  # rows must not move under a name being typed
            return
        cast, wanted = self._document.cast, self.search.text().strip().casefold()
        total = cast.duration or 1.0
        entries = {
            person.id: Entry(person, person.name, person.screen_time, person.screen_time / total, len(person.tracks))
            for person in (*cast.people, *cast.objects)
            if wanted in f"{person.name}\n{person.role}".casefold()
        }
        if cast.extras and wanted in "extras":
            entries[EXTRAS] = Entry(None, "Extras", cast.extras_time, cast.extras_time / total, len(cast.extras))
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
