"""A made-up film whose truth is known, and scans of it that differ as real ones do. Nothing is decoded."""

import sqlite3
from contextlib import closing
from typing import NamedTuple

import cv2
import numpy as np

from castviewer.api import Job, Session
from castviewer.common.boxes import Box
from castviewer.engine.grouping import add_drawn_track
from castviewer.faces import crops
from castviewer.faces.embedder import unit
from castviewer.faces.found import FoundChunk, FoundFace, FoundTrack
from castviewer.project.records import Placement
from castviewer.project.tracks import describe_face

SHOT = 2.5
SHOTS = ("AB", "AC", "BC", "AD", "AB", "AC", "BD", "AB")  # who is at the left and the right
_SPARE_PLACE = 2  # where no scan finds anybody


class Scanner(NamedTuple):
    name: str
    seed: int
    size: int = 64  # of an embedding
    halves: bool = False  # it loses each face once, in the middle of the shot
    missed_shots: tuple[int, ...] = ()


PLAIN = Scanner("plain", 0)
SCANNERS = (PLAIN, Scanner("halving", 1, 96, halves=True), Scanner("missing", 2, 48, missed_shots=(1, 4)))


def box_at(place):
    return Box(0.05 + 0.32 * place, 0.3, 0.2, 0.3)


def place_of(track):
    return round((track.boxes[0, 1] - 0.05) / 0.32)


def actor(track):
    return SHOTS[int((track.start + track.end) / 2 / SHOT)][place_of(track)]


def track_at(cast, place, time):
    """Also one that is not a face or is left out."""
    here = (track for track in cast.footage.tracks.values() if place_of(track) == place and track.covers(time))
    return next(here, None)


def in_shot(cast, shot, place):
    return track_at(cast, place, (shot + 0.3) * SHOT)


def actors(cast):
    """By person, who their tracks really are."""
    return {person.id: "".join(map(actor, person.tracks)) for person in cast.people}


def partition(cast):
    return {frozenset(track.id for track in person.tracks) for person in cast.people}


def person_playing(cast, who):
    return next(person for person in cast.people if actor(person.tracks[0]) == who)


def found_track(scanner, who, place, start, end):
    look = np.random.default_rng([scanner.seed, ord(who)])
    chance = np.random.default_rng([scanner.seed, place, round(start * 100)])
    box = Box(*(np.array(box_at(place)) + chance.uniform(-0.015, 0.015, 4)).tolist())
    embedding = unit(look.normal(size=scanner.size))
    jpeg = crops.encode(cv2.resize(look.integers(0, 255, (6, 6, 3), np.uint8), (crops.SIDE, crops.SIDE)))
    times = [start + (end - start) * share for share in (0.2, 0.4, 0.6, 0.8)]
    faces = [
        FoundFace(time, box, chance.uniform(0.7, 1), jpeg, None, unit(embedding + chance.normal(0, 0.05, scanner.size)))
        for time in times
    ]
    return FoundTrack(start, end, 0.95, np.array([(time, *box) for time in times]), faces)


def drawn_track(scanner, shot):
    return found_track(scanner, "E", _SPARE_PLACE, shot * SHOT, (shot + 1) * SHOT)


def scan(session, scanner, after_shot=lambda: None, film=1):
    """Like the engine, it also describes the drawn faces again."""
    project, models = session.project, (f"yunet-{scanner.name}", f"onnx-{scanner.name}")
    project.start_scan(film, *models)
    for (face,) in project.database.rows(
        "SELECT id FROM faces WHERE track IN (SELECT id FROM tracks WHERE origin = 'drawn')"
    ):
        describe_face(project.database, face, "embedding", drawn_track(scanner, 0).faces[0].embedding)
    for shot, present in enumerate(SHOTS):
        start, end = shot * SHOT, (shot + 1) * SHOT
        spans = [(start, start + SHOT / 2), (start + SHOT / 2, end)] if scanner.halves else [(start, end)]
        found = [found_track(scanner, who, place, *span) for place, who in enumerate(present) for span in spans]
        stop = end if shot < len(SHOTS) - 1 else project.films[film].duration
        chunk = FoundChunk(start, stop, [start] if shot else [], [] if shot in scanner.missed_shots else found)
        project.add_chunk(film, models, chunk)
        after_shot()


def store_owners(session, owners, confidence=0.9):
    """Make it as if the scans had ended with these people, by track."""
    placements = {track: Placement(person, confidence) for track, person in owners.items()}
    session.project.store_scanned(placements, session.cast.films, is_final=True)


def draw(session, origin, found):
    return add_drawn_track(session.project, 1, origin, found, Job())


def owners(cast):
    return {track: cast.owner(track) for track in cast.tracks}


def staged(path, film):
    """An open project of `film`, which must last 20 s, scanned and grouped."""
    session = Session(path, create=True)
    session.add_film(film)
    scan(session, PLAIN)
    session.regroup()
    return session


def traces(project, tracks):
    """Pieces of each crop and descriptor of the tracks' faces, short enough to lie in one page of the file."""
    faces = [face.id for track in tracks for face in track.faces if track.covers(face.time)]
    with closing(sqlite3.connect(project)) as database:
        tables = "crops JOIN descriptions USING (face) LEFT JOIN maps USING (face)"
        query = f"SELECT jpeg, embedding, outfit, levels FROM {tables} WHERE face = ?"
        blobs = [blob for face in faces for blob in database.execute(query, [face]).fetchone() if blob]
    pieces, content = [blob[at:][:48] for blob in blobs for at in (len(blob) // 2, -48)], project.read_bytes()
    return [piece for piece in pieces if len(set(piece)) > 24 and piece in content]
