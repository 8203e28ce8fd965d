"""The log of edits that undo walks, and the grouping that was worked out after each."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from castviewer.project.database import Database
from castviewer.project.decisions import Decision, from_json, to_json
from castviewer.project.records import Grouping, Placement

_KEPT_GROUPINGS = 30  # undoing further than this regroups
_STALE = -1  # matches no edit, and counts as older than all
_ID: np.dtype = np.dtype("<i8")
_CONFIDENCE: np.dtype = np.dtype("<f4")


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
        # The oldest grouping stays even so: a stale one is better than none.
        database.write(
            "DELETE FROM groupings WHERE after_edit > ? AND after_edit > (SELECT min(after_edit) FROM groupings)",
            [history.head],
        )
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


def write_grouping(database: Database, after_edit: int, grouping: Grouping) -> None:
    people = [placement.person or 0 for placement in grouping.values()]
    confidence = [placement.confidence for placement in grouping.values()]
    columns = (np.array(list(grouping), _ID), np.array(people, _ID), np.array(confidence, _CONFIDENCE))
    database.write(
        "INSERT OR REPLACE INTO groupings VALUES (?, ?, ?, ?)", [after_edit, *(c.tobytes() for c in columns)]
    )
    database.write(
        "DELETE FROM groupings WHERE after_edit = ? OR after_edit > 0 AND after_edit NOT IN"
        " (SELECT after_edit FROM groupings ORDER BY abs(after_edit - ?) LIMIT ?)",
        [_STALE, after_edit, _KEPT_GROUPINGS],
    )


def outdate_groupings(database: Database, head: int) -> None:
    """New tracks or a new method make every grouping stale. The one in use stays until it is replaced."""
    in_use = nearest_grouping(database, head)
    database.write("DELETE FROM groupings WHERE after_edit IS NOT ?", [in_use])
    database.write("UPDATE groupings SET after_edit = ? WHERE after_edit != ?", [_STALE, _STALE])


def nearest_grouping(database: Database, head: int) -> int | None:
    """The latest grouping that knew only of edits still in force; failing that, the oldest."""
    return database.value(
        "SELECT coalesce(max(after_edit) FILTER (WHERE after_edit <= ?), min(after_edit)) FROM groupings",
        [head],
    )


def read_grouping(database: Database, after_edit: int | None) -> Grouping:
    rows = database.rows("SELECT tracks, people, confidence FROM groupings WHERE after_edit = ?", [after_edit])
    if not rows:
        return {}
    columns = (np.frombuffer(blob, kind).tolist() for blob, kind in zip(rows[0], (_ID, _ID, _CONFIDENCE), strict=True))
    return {track: Placement(person or None, sure) for track, person, sure in zip(*columns, strict=True)}
