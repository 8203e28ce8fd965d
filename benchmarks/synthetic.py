"""A made-up project of any size, for measuring edits and views. Its film is black, and its faces are discs."""

from pathlib import Path

import av
import cv2
import numpy as np

from castviewer.api import Session
from castviewer.common.boxes import Box
from castviewer.faces import crops
from castviewer.faces.embedder import unit
from castviewer.faces.found import FoundChunk, FoundFace, FoundTrack
from castviewer.project.decisions import Describe
from castviewer.project.films import FilmFile, add_film
from castviewer.project.records import Placement
from castviewer.project.tracks import add_chunk, start_scan
from castviewer.video.film import fingerprint

SHOT_SECONDS = 3.0
_MODELS = ("yunet-synthetic", "onnx-synthetic")
_FACES_A_SHOT = 2
_FACES_A_TRACK = 4
_EMBEDDING = 128
_NOISE = 0.06  # in each dimension: one person's faces then have a cosine of about 0.7


def make_project(path: Path, tracks: int = 5000, people: int = 300, seed: int = 0) -> Path:
    """Scanned and rightly grouped. Each shot has two people, and person 1 is seen most, as a lead is."""
    chance = np.random.default_rng(seed)
    shots = -(-tracks // _FACES_A_SHOT)
    fame = 1 / np.arange(1, people + 1)
    who = np.concatenate([chance.choice(people, _FACES_A_SHOT, False, fame / fame.sum()) for _ in range(shots)])
    who[: people + people % 2] = np.arange(people + people % 2) % people  # everybody appears
    looks = unit(chance.normal(size=(people, _EMBEDDING)))
    jpegs = [_picture(chance) for _ in range(people)]
    found = [_track(row, looks[person], jpegs[person], chance) for row, person in enumerate(who[:tracks])]
    with Session(path, create=True) as session:
        project = session.project
        film = session.add_film(black_film(path.with_suffix(".mp4"), round(shots * SHOT_SECONDS)))
        cuts = [shot * SHOT_SECONDS for shot in range(1, shots)]
        project.start_scan(film, *_MODELS)
        project.add_chunk(film, _MODELS, FoundChunk(0.0, project.films[film].duration, cuts, found))
        rows = zip(sorted(session.cast.tracks), who.tolist(), strict=False)
        placements = {track: Placement(person + 1, chance.uniform(0.5, 1)) for track, person in rows}
        project.store_scanned(placements, [film], is_final=True)
    return path


def make_archive(path: Path, films: int, tracks: int, people: int, models: tuple[str, str]) -> Path:
    """As if these models had scanned them. A film has ten people, of whom half are famous.

    No face moves, which is the slowest case: every track must be looked at to tell a poster from a person.
    """
    chance = np.random.default_rng(0)
    looks, fame = unit(chance.normal(size=(people, _EMBEDDING))), 1 / np.arange(1, people + 1)
    jpegs, shots = [_picture(chance) for _ in range(people)], tracks // films // _FACES_A_SHOT
    seconds, cuts = shots * SHOT_SECONDS, [shot * SHOT_SECONDS for shot in range(1, shots)]
    with Session(path.with_stem("one"), create=True) as one:
        film = one.add_film(black_film(path.with_suffix(".mp4"), round(seconds)))
        clip, black = one.cast.films[film].clip, one.cast.films[film].path.read_bytes()
    with Session(path, create=True) as session, session.changing():
        database, placed = session.project.database, {}
        for number in range(films):
            place = path.parent / f"reel {number // 50 + 1}" / f"Film {number + 1}.mp4"
            place.parent.mkdir(exist_ok=True)
            place.write_bytes(black + b"\0\0\0\x0cfree" + number.to_bytes(4))  # an empty box makes it another film
            film = add_film(database, FilmFile(place, fingerprint(place), 64, 36, seconds, 2.0, clip))
            minor = np.arange(5 * number, 5 * number + 5) % people
            own = np.union1d(chance.choice(people, 5, False, fame / fame.sum()), minor)
            who = np.concatenate([chance.choice(own, _FACES_A_SHOT, False) for _ in range(shots)]).tolist()
            found = [_track(row, looks[person], jpegs[person], chance, 0.0) for row, person in enumerate(who)]
            start_scan(database, film, *models)
            ids = add_chunk(database, film, FoundChunk(0.0, seconds, cuts, found))
            placed |= {id: Placement(each + 1, 0.9) for id, each in zip(ids, who, strict=True)}
        session.project.reload()
        session.project.store_scanned(placed, session.project.films, is_final=True)
        for person in range(1, people + 1, 3):
            session.project.record("Rename", [Describe(person, "name", f"Actor {person}")])
    return path


def _track(row: int, look: np.ndarray, jpeg: bytes, chance: np.random.Generator, speed: float = 0.03) -> FoundTrack:
    shot, place = divmod(row, _FACES_A_SHOT)
    start, box = shot * SHOT_SECONDS, Box(0.15 + 0.45 * place, 0.3, 0.2, 0.3)
    end = start + chance.uniform(0.5, 1) * SHOT_SECONDS
    times = np.linspace(start, end, _FACES_A_TRACK, endpoint=False).tolist()
    faces = [
        FoundFace(time, box, chance.uniform(0.5, 1), jpeg, embedding=unit(look + chance.normal(0, _NOISE, _EMBEDDING)))
        for time in times
    ]
    boxes = [(time, box.x + speed * (time - start), *box[1:]) for time in times]
    return FoundTrack(start, end, 0.95, np.array(boxes), faces)


def _picture(chance: np.random.Generator) -> bytes:
    back, skin = chance.integers(30, 230, (2, 3)).tolist()
    picture = np.full((crops.SIDE, crops.SIDE, 3), back, np.uint8)
    return crops.encode(cv2.circle(picture, (crops.SIDE // 2,) * 2, crops.SIDE // 3, skin, cv2.FILLED))


def black_film(path: Path, seconds: int) -> Path:
    with av.open(path, "w") as film:
        stream = film.add_stream("mpeg4", rate=2, width=64, height=36)
        frame = av.VideoFrame.from_ndarray(np.zeros((36, 64, 3), np.uint8), "rgb24").reformat(format="yuv420p")
        for frame.pts in range(2 * seconds):
            film.mux(stream.encode(frame))
        film.mux(stream.encode())
    return path
