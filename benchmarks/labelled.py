"""The labelled films, short and long, and the weights that were fitted without each."""

import argparse
import json
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple
from unittest import mock

import numpy as np

from benchmarks import films
from benchmarks.footage import Labels, soft_print
from castviewer.api import Session
from castviewer.people.auto import cues, weights

LONG_FILMS = ("ensemble", "costume", "old-print")
HELD_OUT = films.BUILD / "held-out.json"
SOFT = "-soft"  # after a film's name: its soft print, which has the same labels and is left out with it
_UNPLACED = "unplaced"  # the scorer passes over faces labelled "?"


class Library(NamedTuple):
    long: Path | None = None
    scans: Path | None = None

    @staticmethod
    def add_arguments(parser: argparse.ArgumentParser) -> None:
        parser.add_argument("--long", type=Path, metavar="FOLDER", help="holds the long films, as FILM.mp4")
        parser.add_argument("--scans", type=Path, metavar="FOLDER", help="holds finished scans, as FILM-MODELS.cast")

    @property
    def films(self) -> tuple[str, ...]:
        return (*LONG_FILMS, *films.FILMS) if self.long or self.scans else films.FILMS

    @property
    def soft_prints(self) -> tuple[str, ...]:
        """One film is soft already, and the largest would take long to copy."""
        return tuple(film + SOFT for film in self.films if film not in ("old-print", "ensemble"))

    def path(self, film: str) -> Path:
        if film.endswith(SOFT):
            return soft_print(self.path(film.removesuffix(SOFT)))
        return self.long / f"{film}.mp4" if self.long and film in LONG_FILMS else films.film_path(film)

    @contextmanager
    def scanned(self, film: str, models: str) -> Iterator[Session]:
        project = self.scans and self.scans / f"{film}-{models}.cast"
        with films.regrouped(project) if project else films.scanned(self.path(film), models) as session:
            yield session

    @contextmanager
    def held_out(self, film: str, models: str) -> Iterator[Session]:
        with without(film), self.scanned(film, models) as session:
            yield session


@contextmanager
def without(film: str) -> Iterator[None]:
    """Meanwhile, `auto` has the weights that never saw this film."""
    if not HELD_OUT.exists():
        raise SystemExit("First fit the weights without each film: python -m benchmarks.fitting")
    kinds = json.loads(HELD_OUT.read_text())
    with mock.patch.object(
        cues, "fitted", lambda is_built_in: weights.Weights(**kinds[weights.kind(is_built_in)][film.removesuffix(SOFT)])
    ):
        yield


def labels(film: str) -> Labels:
    film = film.removesuffix(SOFT)
    folder = films.SHARED / "films" / ("long" if film in LONG_FILMS else "")
    return films.scorer().read_truth(folder / f"{film}.csv")


def faces_by_track(session: Session, moments: Labels) -> tuple[np.ndarray, np.ndarray]:
    """For the cast's tracks: (tracks, people), the labelled faces that each holds; and how often each lies on none."""
    rows = {track: row for row, track in enumerate(session.cast.tracks)}
    tracks = [track | {"person": 0} for track in films.exported(session)["tracks"]]
    named = {time: [(box, who.replace("?", _UNPLACED)) for box, who in faces] for time, faces in moments.items()}
    pairs = films.scorer().match(tracks, named)[0]
    people = [_UNPLACED, *sorted({person for person, _ in pairs} - {_UNPLACED})]
    faces = np.zeros((len(rows), len(people)))
    for person, track in pairs:
        faces[rows[track["id"]], people.index(person)] += 1
    spans = np.array([(track.start, track.end) for track in session.cast.tracks.values()])
    live = np.diff(np.searchsorted(sorted(moments), spans))[:, 0]
    return faces[:, 1:], np.where(faces.any(axis=1), 0, live)
