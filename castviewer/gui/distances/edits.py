"""Fixing the cast from the matrix: the commands on a cell or a block, and their buttons."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtWidgets import QWidget

from castviewer.common.wording import counted
from castviewer.gui.cast.fixes import Fixes
from castviewer.gui.commands import Commands
from castviewer.gui.state.document import Document
from castviewer.gui.state.selection import EXTRAS, Selection, owner
from castviewer.gui.widgets.parts import Label, Panel, column, row, tool_button

CONTEXT = "matrix"


class MatrixEdits(Panel):
    """Merging and keeping apart are of the people of rows and columns. Splitting and moving take the rows' tracks."""

    def __init__(self, workspace: QWidget, document: Document, commands: Commands) -> None:
        super().__init__(role="foot")
        self._document = document
        self._commands = commands
        self._fixes = Fixes(workspace, document)
        self._block: tuple[Selection, Sequence[int]] = Selection(), ()
        self.words = Label(role="caption", wrap=True)
        people = partial(commands.add, "People/edit", owner=workspace, contexts=[CONTEXT])
        tracks = partial(commands.add, "Tracks/place", owner=workspace, contexts=[CONTEXT])
        actions = {
            "Merge": people(self._merge_title, self._merge, "M", enabled=self._can_merge),
            "Keep Apart": people("Keep the Two Apart", self._keep_apart, "X", enabled=self._are_two),
            "Split": tracks(
                lambda: f"Split Off {counted(len(self.rows), 'Track')}",
                lambda: self._fixes.move(self.rows, None),
                "S",
                enabled=lambda: self.rows,
            ),
            "Move": tracks(
                lambda: f"Move {counted(len(self.rows), 'Track')} To…",
                lambda: self._fixes.move_chosen(Selection((), frozenset(self.rows))),
                "V",
                enabled=lambda: self.rows,
            ),
        }
        for word, action in actions.items():
            action.setIconText(word)
        buttons = row(*map(tool_button, actions.values()), spacing=2)
        self.setLayout(column(row(6, self.words), buttons, margins=(12, 8, 12, 6), spacing=4))
        document.selection_changed.connect(self._describe)
        document.cast_changed.connect(self._describe)
        self._describe()

    @property
    def rows(self) -> list[int]:
        """The tracks of the rows; or all that are chosen, if the choice was not made in the matrix."""
        (selection, rows), now = self._block, self._document.selection
        return list(rows) if selection.tracks == now.tracks else sorted(now.tracks)

    def choose(self, rows: Sequence[int], columns: Sequence[int]) -> None:
        self._document.select(tracks=[*rows, *columns])
        self._block = self._document.selection, rows
        self._describe()
        self._commands.refresh()

    def _extras(self) -> list[int]:
        return [track for track in self._document.selection.tracks if owner(self._document.cast, track) == EXTRAS]

    def _can_merge(self) -> bool:
        return len(self._fixes.people) > 1 or bool(self._fixes.people and self._extras())

    def _merge_title(self) -> str:
        count = len(self._fixes.people)
        return f"Merge {count} People" if count > 1 else "Merge"

    def _merge(self) -> None:
        """Extras are nobody, so beside one person they join that person."""
        person, *others = self._fixes.people
        if others:
            self._fixes.merge_chosen()
        else:
            self._fixes.move(self._extras(), person.id)

    def _are_two(self) -> bool:
        return len(self._fixes.people) == 2

    def _keep_apart(self) -> None:
        one, other = self._fixes.people
        self._document.edit(lambda edit: edit.keep_apart(one.id, other.id))

    def _describe(self) -> None:
        people, rows = self._fixes.people, self.rows
        names = " and ".join(person.name for person in people) if len(people) < 3 else f"{len(people)} people"
        which = "the first face's track" if len(rows) == 1 else f"the {len(rows):,} tracks of the rows"
        self.words.setText(
            f"{names or 'Extras'}. Split and Move take {which}."
            if rows
            else "Choose a cell or a block to fix the cast."
        )
