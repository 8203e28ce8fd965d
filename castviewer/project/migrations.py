"""Bringing a project file to the present format. A new project is an empty file taken through every step."""

import json
import sqlite3
from collections import defaultdict
from collections.abc import Callable, Iterable
from contextlib import closing
from typing import Any, NamedTuple

import numpy as np

from castviewer.errors import CastviewerError
from castviewer.project import schema
from castviewer.project.database import Database
from castviewer.project.films import read_films
from castviewer.project.footage import SHAPING, Footage, stored_id
from castviewer.project.history import read_history
from castviewer.project.placements import write_former_faces, write_placements
from castviewer.project.records import Mark, Placement, Placements
from castviewer.project.tracks import read_tracks

_Edits = dict[int, list[dict[str, Any]]]  # by id, each edit's decisions as stored
_CHECKED_BYTES = 200_000_000  # the check reads every crop, so a larger file's damage is reported when it is met
_DEFINITIONS = "SELECT sql FROM sqlite_schema WHERE substr(name, 1, 7) != 'sqlite_' OR type NOT IN ('table', 'index')"


def _store_the_cast(database: Database) -> None:
    """Format 1 regrouped after each edit, and kept the recent groupings. Each becomes a part of its edit."""
    edits = {id: json.loads(text) for id, text in database.rows("SELECT id, decisions FROM edits ORDER BY id")}
    holds = [(id, each) for id, decisions in edits.items() for each in decisions if each.get("sure") is False]
    edits = _with_anchors(edits)
    _write_edits(database, edits)
    history, films, tracks = read_history(database), read_films(database), read_tracks(database)
    groupings = _groupings(database)
    oldest = min(groupings, default=0)
    first = groupings.pop(oldest, {})
    if oldest and history.head:
        # The grouping before the first edit is lost, but each edit recorded the tracks that its people had then.
        known_from = history.head if oldest < 0 else min(oldest, history.head)
        groupings = {known_from: first} | groupings
        shaping = [each for edit in history.done for each in edit.decisions if isinstance(each, SHAPING)]
        footage = Footage(films, tracks, shaping, {})
        for hold in (hold for id, hold in reversed(holds) if id <= known_from):
            held = footage.find_all(tuple(Mark(*mark) for mark in hold["marks"])) & first.keys()
            first = first | {track: first[track]._replace(person=hold["person"]) for track in held}
    placed = dict(first)
    for after_edit, grouping in groupings.items():
        changed = [[track, *placement] for track, placement in grouping.items() if placed.get(track) != placement]
        if changed and (edit := next((id for id in edits if id >= after_edit), None)):
            edits[edit].append({"kind": "place", "rows": changed})
        placed |= grouping
    _write_edits(database, edits)

    by_film: dict[int, Placements] = defaultdict(dict)
    for track, placement in first.items():
        if stored := tracks.get(stored_id(track)):
            by_film[stored.film][track] = placement
    former = json.loads(database.value("SELECT value FROM settings WHERE name = 'former faces'") or "null") or []
    last_tracks = {track.film: id for id, track in sorted(tracks.items()) if track.origin == "scan"}
    is_up_to_date = bool(placed) and oldest >= 0
    for film in films.values():
        # A grouping that is out of date, and lacks a film's last track, was made before that scan ended.
        is_final = film.is_scanned and (is_up_to_date or film.id not in last_tracks or last_tracks[film.id] in placed)
        write_placements(database, film.id, by_film[film.id], is_final)
        if not is_final and (faces := [(Mark(*mark), person) for person, *mark in former if mark[0] == film.id]):
            write_former_faces(database, film.id, faces)
    people = [each.person for grouping in (first, *groupings.values()) for each in grouping.values()]
    people += [each.get(key) for edit in edits.values() for each in edit for key in ("person", "into", "other")]
    people += [person for person, *_ in former]
    database.write("DELETE FROM settings WHERE name = 'former faces'")
    database.write("INSERT INTO settings VALUES ('last person', ?)", [max(filter(None, people), default=0)])


def _with_anchors(edits: _Edits) -> _Edits:
    """In format 1 a name, portrait or audit tick also held the person's tracks, and later edits did not hold them
    again. So those tracks pass to the next edit that is evidence about that person. A lock needs no holds now."""
    converted: _Edits = {}
    waiting: dict[int, list[list[float]]] = defaultdict(list)
    for id, decisions in edits.items():
        is_evidence = not any(each["kind"] in ("describe", "portrait", "seen") for each in decisions)
        converted[id] = []
        for each in (each for each in decisions if each["kind"] != "hold"):
            if each.get("sure") is not False:
                converted[id].append({key: value for key, value in each.items() if key != "sure"})
            elif is_evidence:
                marks = waiting.pop(each["person"], []) + each["marks"]
                converted[id].append({"kind": "anchor", "marks": marks, "person": each["person"]})
            else:
                waiting[each["person"]] += each["marks"]
    return converted


def _write_edits(database: Database, edits: _Edits) -> None:
    for id, decisions in edits.items():
        text = json.dumps(decisions, separators=(",", ":"))
        database.write("UPDATE edits SET decisions = ? WHERE id = ?", [text, id])


def _groupings(database: Database) -> dict[int, Placements]:
    """By the last edit that each knew of, in order; -1 for one that was out of date."""
    groupings = {}
    for after_edit, *blobs in database.rows("SELECT * FROM groupings ORDER BY after_edit"):
        columns = (np.frombuffer(blob, kind).tolist() for blob, kind in zip(blobs, ("<i8", "<i8", "<f4"), strict=True))
        rows = zip(*columns, strict=True)
        groupings[after_edit] = {track: Placement(person or None, sure) for track, person, sure in rows}
    return groupings


class Migration(NamedTuple):
    """From one format version to the next, in this order."""

    create: tuple[str, ...]
    convert: Callable[[Database], None] = lambda _: None
    drop: tuple[str, ...] = ()


MIGRATIONS = (
    Migration(schema.FORMAT_1),
    Migration(schema.FORMAT_2, _store_the_cast, ("DROP TABLE groupings",)),
    Migration(schema.FORMAT_3),
)
FORMAT_VERSION = len(MIGRATIONS)


def migrate(database: Database, create: bool, is_guest: bool = False) -> None:
    """Check the file, and bring it up to date wholly or not at all. One that cannot be written is read from a copy."""
    with database.transaction(writing=False):
        version = _checked_version(database, create)
    if version == FORMAT_VERSION:
        return
    try:
        if is_guest:
            raise CastviewerError(f"{database.path.name} is open for reading only.")
        _upgrade(database)
    except CastviewerError as error:
        if not version:
            raise
        with database.read_only_copy(error):
            _upgrade(database)


def _checked_version(database: Database, create: bool) -> int:
    version = database.value("PRAGMA user_version")
    if version > FORMAT_VERSION:
        raise CastviewerError(f"{database.path.name} was made by a newer castviewer: update to open it.")
    # A stranger's triggers or views would run inside our own statements.
    if (
        version < (0 if create else 1)
        or _words(database.rows(_DEFINITIONS)) != _expected_definitions(version)
        or (database.path.stat().st_size < _CHECKED_BYTES and database.value("PRAGMA quick_check(1)") != "ok")
        or (version and database.value("SELECT 1 FROM tracks WHERE length(boxes) = 0"))
    ):
        raise CastviewerError(f"{database.path.name} is damaged.")
    return version


def _upgrade(database: Database) -> None:
    with database.transaction():
        for migration in MIGRATIONS[database.value("PRAGMA user_version") :]:  # another program may have been first
            for statement in migration.create:
                database.write(statement)
            migration.convert(database)
            for statement in migration.drop:
                database.write(statement)
        database.write(f"PRAGMA application_id = {schema.APPLICATION_ID}")
        database.write(f"PRAGMA user_version = {FORMAT_VERSION}")


def _expected_definitions(version: int) -> list[list[str]]:
    with closing(sqlite3.connect(":memory:")) as empty:
        for migration in MIGRATIONS[:version]:
            empty.executescript(";".join(migration.create + migration.drop))
        return _words(empty.execute(_DEFINITIONS))


def _words(definitions: Iterable[tuple[str]]) -> list[list[str]]:
    return sorted(definition.split() for (definition,) in definitions)
