"""Storing whose each track was when its film was scanned. Every later change is an edit on top of that."""

import json
from collections.abc import Collection

import numpy as np

from castviewer.project.database import Database
from castviewer.project.records import Mark, Placement, Placements

FormerFaces = list[tuple[Mark, int | None]]
"""The faces of a film's previous scan, and their people."""

_PLACEMENT = np.dtype([("track", "<i8"), ("person", "<i8"), ("confidence", "<f4")])
_FORMER_FACE = np.dtype([("person", "<i8"), *((name, "<f8") for name in Mark._fields[1:])])


def write_placements(database: Database, film: int, placements: Placements, is_final: bool) -> None:
    rows = np.array([(track, person or 0, sure) for track, (person, sure) in placements.items()], _PLACEMENT)
    database.write("INSERT OR REPLACE INTO placements VALUES (?, ?, ?)", [film, is_final, rows.tobytes()])
    if is_final:
        database.write("DELETE FROM former_faces WHERE film = ?", [film])


def read_placements(database: Database, of: Collection[int]) -> tuple[Placements, frozenset[int]]:
    """Those of these films, and which of the films have their final ones."""
    query = "SELECT film, is_final, rows FROM placements WHERE film IN (SELECT value FROM json_each(?))"
    films = database.rows(query, [json.dumps(list(of))])
    rows = np.frombuffer(b"".join(rows for *_, rows in films), _PLACEMENT).tolist()
    placements = {track: Placement(person or None, sure) for track, person, sure in rows}
    return placements, frozenset(film for film, is_final, _ in films if is_final)


def write_former_faces(database: Database, film: int, faces: FormerFaces) -> None:
    rows = np.array([(person or 0, *mark[1:]) for mark, person in faces], _FORMER_FACE)
    database.write("INSERT OR REPLACE INTO former_faces VALUES (?, ?)", [film, rows.tobytes()])


def read_former_faces(database: Database) -> FormerFaces:
    """Those of every film that is being scanned again."""
    return [
        (Mark(film, *place), person or None)
        for film, rows in database.rows("SELECT film, rows FROM former_faces")
        for person, *place in np.frombuffer(rows, _FORMER_FACE).tolist()
    ]
