"""The log of edits that undo walks."""

from collections.abc import Sequence
from dataclasses import dataclass

from castviewer.project.database import Database
from castviewer.project.decisions import Decision, from_json, to_json


@dataclass(frozen=True)
class Edit:
    id: int
    title: str
    decisions: tuple[Decision, ...]


@dataclass(frozen=True)
class History:
    done: tuple[Edit, ...]  # oldest first
    undone: tuple[Edit, ...]  # next to be redone first

    @property
    def head(self) -> int:
        """The last edit in force, or 0."""
        return self.done[-1].id if self.done else 0


def read_history(database: Database) -> History:
    def edits(undone: bool) -> tuple[Edit, ...]:
        rows = database.rows("SELECT id, title, decisions FROM edits WHERE undone = ? ORDER BY id", [undone])
        return tuple(Edit(edit, title, from_json(decisions)) for edit, title, decisions in rows)

    return History(edits(undone=False), edits(undone=True))


def append(database: Database, history: History, title: str, decisions: Sequence[Decision]) -> History:
    """Add an edit. As in any editor, what was undone can then no longer be redone."""
    if history.undone:
        database.write("DELETE FROM edits WHERE undone")
    text = to_json(decisions)
    edit = database.write("INSERT INTO edits (title, decisions) VALUES (?, ?)", [title, text])
    return History((*history.done, Edit(edit, title, from_json(text))), ())


def undo(database: Database, history: History) -> History:
    database.write("UPDATE edits SET undone = 1 WHERE id = ?", [history.head])
    return History(history.done[:-1], (history.done[-1], *history.undone))


def redo(database: Database, history: History) -> History:
    edit = history.undone[0]
    database.write("UPDATE edits SET undone = 0 WHERE id = ?", [edit.id])
    return History((*history.done, edit), history.undone[1:])
