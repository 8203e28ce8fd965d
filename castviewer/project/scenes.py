"""Scenes: runs of shots in one place and time. They are found from the scan alone, so naming or merging moves none."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable
from itertools import pairwise
from weakref import WeakKeyDictionary

import numpy as np

from castviewer.errors import CastviewerError
from castviewer.faces.outfit import COLOURS
from castviewer.project import decisions as d
from castviewer.project.cast import Cast
from castviewer.project.footage import Footage, stored_id
from castviewer.project.project import Project
from castviewer.project.records import Face, Film, Span, Track
from castviewer.project.tracks import read_descriptions

PENALTY = 0.475
"""Times the log of the number of shots, as in BIC: what a new scene must explain, in shots' worth of difference.
`python -m benchmarks.scenes` fits it."""

_FEWEST_SHOTS = 100  # a shorter film counts as this long, as it was fitted on none
_MOST_SHOTS = 200  # in one scene, which keeps the search linear
_SAME_LOOK = 0.02  # a shot this near the film's mean says nothing

_found: WeakKeyDictionary[Footage, dict[int, tuple[float, ...]]] = WeakKeyDictionary()


class Scenes:
    """Films are given by id. After the user's first split or join, a film's scenes are stored and stay as they are."""

    def __init__(self, project: Project) -> None:
        self._project = project

    def spans(self, film: int, cast: Cast | None = None) -> list[Span]:
        """The film's scenes, as far as it is scanned."""
        cast = cast or self._project.cast
        end = min(cast.film(film).scanned, cast.film(film).duration)
        return list(pairwise([0.0, *self._starts(cast, cast.film(film)), end])) if end else []

    def holding(self, cast: Cast, tracks: Iterable[Track]) -> dict[int, list[Span]]:
        """By film, the scenes that hold any of the tracks."""
        scenes: dict[int, list[Span]] = {}
        held = set()
        for track in tracks:
            if track.film not in scenes:
                scenes[track.film] = self.spans(track.film, cast)
            film = cast.films[track.film]
            if at := bisect_right(scenes[film.id], (film.shot_around(track.start)[0], np.inf)):
                held.add((film.id, scenes[film.id][at - 1]))
        return cast.counted(held)

    def split(self, film: int, time: float) -> None:
        """Start a new scene with the shot at `time`."""
        with self._project.changing():
            starts, shot = self._editable(film, time)
            if shot in (0.0, *starts):
                raise CastviewerError("A scene starts with this shot already.")
            self._project.record("Split a scene", [d.Scenes(film, sorted([*starts, shot]))])

    def join(self, film: int, time: float) -> None:
        """Join the scene at `time` to the one before it."""
        with self._project.changing():
            starts, shot = self._editable(film, time)
            if not (at := bisect_right(starts, shot)):
                raise CastviewerError("This is the film's first scene, so there is none before it to join.")
            self._project.record("Join two scenes", [d.Scenes(film, [*starts[: at - 1], *starts[at:]])])

    def _editable(self, id: int, time: float) -> tuple[tuple[float, ...], float]:
        """Where the scenes start, and where the shot at `time` does."""
        cast = self._project.cast
        film = cast.film(id)
        if not film.is_scanned:
            raise CastviewerError("Scenes can be changed once the film is analysed.")
        if not 0 <= time <= film.duration:
            raise CastviewerError("That time is not in the film.")
        return self._starts(cast, film), film.shot_around(time)[0]

    def _starts(self, cast: Cast, film: Film) -> tuple[float, ...]:
        if film.id in cast.verdicts.scenes:  # a new scan may have placed the cuts a little differently
            edges = np.array([0.0, *film.cuts])
            kept = (start for start in cast.verdicts.scenes[film.id] if start < film.scanned)
            return tuple(sorted({float(edges[np.abs(edges - start).argmin()]) for start in kept} - {0.0}))
        found = _found.setdefault(cast.footage, {})
        if film.id not in found:
            found[film.id] = scene_starts(film, shot_looks(self._project, cast, film))
        return found[film.id]


def shot_looks(project: Project, cast: Cast, film: Film) -> dict[int, np.ndarray]:
    """By shot, the colours of hair, skin and clothes, which tell of the light too. Large, lasting faces count most."""
    faces: dict[int, set[Face]] = defaultdict(set)  # by stored track, so that cutting one changes nothing
    seconds: dict[int, float] = defaultdict(float)
    for track in cast.footage.touching(film.id, (0.0, film.duration)):
        if track.origin == "scan":
            faces[stored_id(track.id)].update(track.faces)
            seconds[stored_id(track.id)] += track.duration
    outfits = read_descriptions(project.database, "outfit", (face.id for own in faces.values() for face in own))
    looks: dict[int, np.ndarray] = {}
    weights: dict[int, float] = defaultdict(float)
    for id, own in faces.items():
        described = [face for face in own if face.id in outfits]
        for face in described:
            shot, weight = film.shot_at(face.time), face.box.h * seconds[id] / len(described)
            looks[shot] = looks.get(shot, 0) + weight * outfits[face.id][COLOURS].astype(np.float32)
            weights[shot] += weight
    return {shot: looks[shot] / weights[shot] for shot in sorted(looks)}


def scene_starts(film: Film, looks: dict[int, np.ndarray], penalty: float = PENALTY) -> tuple[float, ...]:
    """When each scene but the first starts. Shots without faces open the scene after them, as establishing shots do."""
    if not looks:
        return ()
    shots, rows = list(looks), np.array(list(looks.values()), np.float64)
    rows -= rows.mean(axis=0)
    rows /= np.maximum(np.linalg.norm(rows, axis=1, keepdims=True), _SAME_LOOK)
    points = _change_points(rows, penalty * np.log(max(len(rows), _FEWEST_SHOTS)))
    return tuple(film.shot_span(shots[row - 1])[1] for row in points)


def _change_points(rows: np.ndarray, penalty: float) -> list[int]:
    """The runs with the least squared distance to their own means, plus a penalty for each (optimal partitioning)."""
    sums = np.vstack([np.zeros(rows.shape[1]), rows.cumsum(axis=0)])
    squares = np.square(sums).sum(axis=1)
    best, run_start = np.zeros(len(sums)), np.zeros(len(sums), int)
    for end in range(1, len(sums)):
        first = max(end - _MOST_SHOTS, 0)
        lengths = np.arange(end - first, 0, -1)
        explained = (squares[end] + squares[first:end] - 2 * (sums[first:end] @ sums[end])) / lengths
        gains = best[first:end] + explained - penalty
        best[end], run_start[end] = gains.max(), first + gains.argmax()
    points = [len(rows)]
    while points[-1]:
        points.append(int(run_start[points[-1]]))
    return points[-2:0:-1]
