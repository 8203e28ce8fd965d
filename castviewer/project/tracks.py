"""Storing and reading what scans find: chunks, tracks and their faces."""

import json
from collections.abc import Iterable
from dataclasses import replace
from functools import cached_property
from typing import Any, Literal

import numpy as np

from castviewer.common.boxes import Box
from castviewer.faces.found import FoundChunk, FoundFace, FoundTrack, stitches
from castviewer.project.database import Database
from castviewer.project.erased_places import without_erased
from castviewer.project.records import Face, Origin, Track

Description = Literal["landmarks", "embedding", "outfit"]

_BOXES = np.dtype("<f8")
_VECTOR = np.dtype("<f2")


def start_scan(database: Database, film: int, detector: str, embedder: str) -> None:
    """Forget the film's last scan. What the user drew stays."""
    database.write("DELETE FROM chunks WHERE film = ?", [film])
    database.write("DELETE FROM tracks WHERE film = ? AND origin = 'scan'", [film])
    database.write("UPDATE films SET detector = ?, embedder = ? WHERE id = ?", [detector, embedder, film])


def add_chunk(database: Database, film: int, chunk: FoundChunk) -> list[int]:
    """Store the film's next chunk, stitched to the one before. Gives the tracks that it made or extended."""
    database.write(
        "INSERT INTO chunks VALUES (?, ?, ?, ?, ?)",
        [film, chunk.start, chunk.stop, json.dumps(chunk.cuts), json.dumps(chunk.unreadable)],
    )
    chunk = replace(chunk, tracks=list(without_erased(database, film, (chunk.start, chunk.stop), chunk.tracks)))
    query = "SELECT id FROM tracks WHERE film = ? AND stop = ? AND origin = 'scan'"
    ending = read_tracks(database, [track for (track,) in database.rows(query, [film, chunk.start])])
    running_on = {track: track.box_at(chunk.start) for track in ending.values() if track.boxes[-1, 0] == chunk.start}
    earlier = {found: track for track, found in stitches(running_on, chunk).items()}
    return [
        _extend(database, earlier[found], found) if found in earlier else add_track(database, film, "scan", found)
        for found in chunk.tracks
    ]


def add_track(database: Database, film: int, origin: Origin, found: FoundTrack) -> int:
    track = database.write(
        "INSERT INTO tracks (film, origin, start, stop, score, boxes) VALUES (?, ?, ?, ?, ?, ?)",
        [film, origin, found.start, found.end, found.score, found.boxes.astype(_BOXES).tobytes()],
    )
    add_faces(database, track, found.faces)
    return track


def _extend(database: Database, track: Track, found: FoundTrack) -> int:
    boxes = np.vstack([track.boxes[:-1], found.boxes])
    score = np.average([track.score, found.score], weights=[len(track.boxes), len(found.boxes)])
    database.write(
        "UPDATE tracks SET stop = ?, score = ?, boxes = ? WHERE id = ?",
        [found.end, float(score), boxes.astype(_BOXES).tobytes(), track.id],
    )
    add_faces(database, track.id, found.faces)
    return track.id


def add_faces(database: Database, track: int, faces: Iterable[FoundFace]) -> None:
    for found in faces:
        face = database.write(
            "INSERT INTO faces (track, time, x, y, w, h, quality) VALUES (?, ?, ?, ?, ?, ?, ?)",
            [track, found.time, *found.box, found.quality],
        )
        vectors = (found.landmarks, found.embedding, found.outfit)
        database.write("INSERT INTO descriptions VALUES (?, ?, ?, ?)", [face, *map(_packed, vectors)])
        database.write("INSERT INTO crops VALUES (?, ?)", [face, found.jpeg])
        if found.maps:
            database.write("INSERT INTO maps VALUES (?, ?)", [face, found.maps])


def describe_face(database: Database, face: int, what: Description, vector: np.ndarray | None) -> None:
    database.write(f"UPDATE descriptions SET {what} = ? WHERE face = ?", [_packed(vector), face])


def read_tracks(database: Database, ids: Iterable[int] | None = None) -> dict[int, Track]:
    """Those tracks, or all."""
    where, values = ("", []) if ids is None else ("WHERE {} IN (SELECT value FROM json_each(?))", [_list(ids)])
    query = f"SELECT track, id, time, x, y, w, h, quality FROM faces {where.format('track')} ORDER BY track, time"
    faces = database.numbers(query, values)
    owners, firsts, counts = np.unique(faces[:, 0].astype(int), return_index=True, return_counts=True)
    facts = zip(np.maximum.reduceat(faces[:, -1], firsts).tolist(), firsts.tolist(), counts.tolist(), strict=True)
    places = dict(zip(owners.tolist(), facts, strict=True))
    rows = database.rows(f"SELECT id, film, origin, start, stop, score, boxes FROM tracks {where.format('id')}", values)
    return {row[0]: _StoredTrack.of(row, faces, *places[row[0]]) for row in rows}


class _StoredTrack(Track):
    """Its faces and boxes are unpacked when first used. In an archive most never are, and they are most of the work."""

    _packed: tuple[bytes, np.ndarray, int, int]  # its boxes; a table of faces, its first row there and how many

    @classmethod
    def of(cls, row: tuple[Any, ...], faces: np.ndarray, quality: float, first: int, count: int) -> Track:
        track = cls.__new__(cls)
        own = vars(track)
        own["id"], own["film"], own["origin"], own["start"], own["end"], own["score"], boxes = row
        own["quality"], own["_packed"] = quality, (boxes, faces, first, count)
        if len(boxes) % (5 * _BOXES.itemsize):
            raise ValueError(track.id)
        return track

    @cached_property
    def boxes(self) -> np.ndarray:
        return np.frombuffer(self._packed[0], _BOXES).reshape(-1, 5)

    @cached_property
    def faces(self) -> tuple[Face, ...]:
        _, table, first, count = self._packed
        rows = table[first : first + count].tolist()
        return tuple([Face(int(id), time, Box(x, y, w, h), quality) for _, id, time, x, y, w, h, quality in rows])


def read_descriptions(database: Database, what: Description, faces: Iterable[int]) -> dict[int, np.ndarray]:
    """By face id, for those of the faces that have one."""
    query = (
        f"SELECT face, {what} FROM descriptions WHERE face IN (SELECT value FROM json_each(?)) AND {what} IS NOT NULL"
    )
    rows = database.rows(query, [_list(faces)])
    with database.distrusting():
        return {face: np.frombuffer(vector, _VECTOR) for face, vector in rows}


def read_maps(database: Database, faces: Iterable[int]) -> dict[int, bytes]:
    """Packed feature maps by face id, for those of the faces whose scan kept them."""
    query = "SELECT face, levels FROM maps WHERE face IN (SELECT value FROM json_each(?))"
    return dict(database.rows(query, [_list(faces)]))


def faces_with_maps(database: Database) -> set[int]:
    return {face for (face,) in database.rows("SELECT face FROM maps")}


def read_crop(database: Database, face: int) -> bytes | None:
    """None if a new scan has since replaced the face."""
    return database.value("SELECT jpeg FROM crops WHERE face = ?", [face])


def _packed(vector: np.ndarray | None) -> bytes | None:
    return None if vector is None else vector.astype(_VECTOR).tobytes()


def _list(ids: Iterable[int]) -> str:
    return json.dumps(list(ids))
