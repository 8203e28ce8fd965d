"""Looking into a project file, or copying it, without changing it. Opening it as a `Project` could migrate it."""

import json
import os
import sqlite3
from contextlib import closing
from itertools import count
from pathlib import Path
from typing import Any, NamedTuple

from castviewer.common.files import draft_of
from castviewer.errors import CastviewerError
from castviewer.project.database import _uri, is_project
from castviewer.project.decisions import to_json
from castviewer.project.films import full_path
from castviewer.project.history import History
from castviewer.project.migrations import FORMAT_VERSION

TAKEN = "taken in"  # the setting that holds `Contents.taken`
EDIT_COUNT = "SELECT total(seq) FROM sqlite_sequence WHERE name = 'edits'"


class Contents(NamedTuple):
    """What a project holds. Edits are known by their decisions, which are the same in a copy."""

    path: Path
    films: dict[str, set[Path]]  # by fingerprint: where the film was last seen, and its path from the project
    edits: set[str]
    undone: set[str]
    edit_count: int  # of all that were ever made, so undo does not lower it
    scans: dict[str, tuple[Any, ...]]  # by fingerprint: the embedder, and then what a `FilmFile` has, as stored
    taken: dict[str, int]  # by fingerprint: the `edit_count` of the project that the film was taken in from
    is_readable: bool = True

    def has_edits_missing_from(self, other: "Contents") -> bool:
        counts = {other.taken.get(film) for film in self.films.keys() & other.films}
        return counts != {self.edit_count} and bool(self.edits - other.edits - other.undone)


def peek(path: Path) -> Contents | None:
    """None if the file is no project. One that is damaged or too new has no contents: opening it will say why."""
    if not is_project(path):
        return None
    # After a crash only a writer can roll the journal back; `immutable` reads past it.
    for options in ("mode=ro", "mode=ro&immutable=1"):
        try:
            with closing(sqlite3.connect(f"{_uri(path)}?{options}", uri=True)) as connection:
                return _read(path, connection)
        except (sqlite3.Error, TypeError, ValueError):
            continue
    return Contents(path, {}, set(), set(), 0, {}, {}, is_readable=False)


def copy_project(source: Path, destination: Path) -> None:
    """Whole or not at all, also while another program edits the source."""
    try:
        with (
            closing(sqlite3.connect(f"{_uri(source)}?mode=ro", uri=True)) as connection,
            draft_of(destination) as draft,
        ):
            connection.execute("VACUUM INTO CAST(? AS TEXT)", [os.fsencode(draft)])
    except (sqlite3.Error, OSError) as error:
        cause = error.strerror if isinstance(error, OSError) else error
        raise CastviewerError(f"{source} cannot be copied to {destination.parent}: {cause}.") from error


def rescue_edits(former: sqlite3.Connection, history: History, settings: dict[str, Any], project: Path) -> Path:
    """Keep edits that an overwritten project has lost, in a copy of what the `former` connection still reads."""
    places = (project.with_stem(f"{project.stem[:50]} (your edits {number})") for number in count(1))
    place = next(place for place in places if not os.path.lexists(place))
    rows = [(each.id, each.title, to_json(each.decisions)) for each in history.done]
    try:
        former.execute("PRAGMA shrink_memory")  # its cached pages may be of the file as it was
        with draft_of(place) as draft, closing(sqlite3.connect(draft)) as copy, copy:
            former.backup(copy)
            copy.execute("PRAGMA secure_delete = ON")
            copy.execute("DELETE FROM edits")
            copy.executemany("INSERT INTO edits (id, title, decisions) VALUES (?, ?, ?)", rows)
            rows_of_settings = [(name, json.dumps(value)) for name, value in settings.items()]
            copy.executemany("INSERT OR REPLACE INTO settings VALUES (?, ?)", rows_of_settings)
    except (sqlite3.Error, OSError) as error:
        raise CastviewerError(f"{project.name} was overwritten, and your edits cannot be kept: {error}.") from error
    return place


def _read(path: Path, connection: sqlite3.Connection) -> Contents:
    connection.execute("PRAGMA trusted_schema = OFF")
    connection.execute("BEGIN")
    [(version,)] = connection.execute("PRAGMA user_version")
    [(views,)] = connection.execute("SELECT count(*) FROM sqlite_schema WHERE type = 'view'")  # they may never end
    if version > FORMAT_VERSION or views:
        raise ValueError(path)
    films = {
        fingerprint: {Path(last_seen), full_path(path.parent / relative)}
        for fingerprint, last_seen, relative in connection.execute("SELECT fingerprint, path, relative_path FROM films")
    }
    edits, undone = (
        {text for (text,) in connection.execute("SELECT decisions FROM edits WHERE undone = ?", [is_undone])}
        for is_undone in (False, True)
    )
    [(made,)] = connection.execute(EDIT_COUNT)
    query = "SELECT fingerprint, embedder, width, height, duration, rate, clip FROM films WHERE embedder != ''"
    scans = {row[0]: row[1:] for row in connection.execute(query)}
    [taken] = connection.execute("SELECT value FROM settings WHERE name = ?", [TAKEN]).fetchone() or ["{}"]
    return Contents(path, films, edits, undone, int(made), scans, dict(json.loads(taken)))
