"""Faces to click eyes and mouth on, and what the clicks add up to."""

from collections.abc import Sequence
from random import Random
from typing import NamedTuple

import numpy as np

from castviewer.boxes import Box
from castviewer.engine.analysis import project_models
from castviewer.errors import CastviewerError
from castviewer.faces import crops
from castviewer.people.aidm.priors import crop_pixels
from castviewer.project.cast import Cast
from castviewer.project.decisions import Landmarks
from castviewer.project.project import Project
from castviewer.project.records import Face, Mark, Track
from castviewer.project.tracks import read_crop, read_descriptions

POINTS = ("left_eye", "right_eye", "mouth")
"""Left is the picture's left."""

_LEAST_CHANCE = 0.01
_PROFILE_EYES = 0.5  # the eyes' distance over the mouth's; about 1 from the front

Point = tuple[float, float]


class Card(NamedTuple):
    """A face to label. Points are in fractions of the picture."""

    track: Track
    face: Face
    region: Box  # where its crop lies
    jpeg: bytes
    suggested: tuple[Point, ...]  # the detector's three points, or none

    @property
    def mark(self) -> Mark:
        return self.track.mark(self.face)

    @property
    def is_profile(self) -> bool:
        """Whether the detector sees the face so far from the side that an eye is hidden."""
        if not self.suggested:
            return False
        left, right, mouth = np.array(self.suggested) / self.region[2:]
        return bool(np.linalg.norm(right - left) < _PROFILE_EYES * np.linalg.norm(mouth - (left + right) / 2))


class Labelled(NamedTuple):
    """A face with all three points."""

    decision: Landmarks
    pixels: np.ndarray  # (3, 2), in the crop that the method takes


def shuffled_faces(cast: Cast, seed: int | None = None) -> list[tuple[Track, Face]]:
    """Every face in random order. Clear faces tend to come sooner, and more of one track later.

    Extras come last, as whatever the detector mistook for a face is among them.
    """
    random = Random(seed)
    rounds = [
        ((turn + 1) * random.expovariate(face.quality + _LEAST_CHANCE), track, face)
        for track in cast.tracks.values()
        if track.origin != "object"
        for turn, face in enumerate(random.sample(track.faces, len(track.faces)))
    ]
    return [
        (track, face) for _, track, face in sorted(rounds, key=lambda each: (not cast.person_of(each[1].id), each[0]))
    ]


def card(project: Project, track: Track, face: Face) -> Card:
    film, jpeg = project.films[track.film], read_crop(project.database, face.id) or b""
    region = crops.region(face.box, film.width / film.height)
    five = read_descriptions(project.database, "landmarks", [face.id]).get(face.id)
    if five is None:
        five = _detected(project, jpeg)
    if five is None:
        return Card(track, face, region, jpeg, ())
    left, right, _nose, *corners = five.astype(float).reshape(5, 2) * region[2:] + region[:2]
    points = tuple((float(x), float(y)) for x, y in (left, right, np.mean(corners, axis=0)))
    return Card(track, face, region, jpeg, points)


def labelled_faces(cast: Cast) -> list[Labelled]:
    """Those that the present scan has."""
    return [
        Labelled(decision, pixels)
        for mark, decision in cast.verdicts.landmarks.items()
        if (pixels := in_crop(cast, mark, decision.points)) is not None
    ]


def in_crop(cast: Cast, mark: Mark, points: Sequence[Point]) -> np.ndarray | None:
    """The points against the box that the present detector gives that face; None without that face or all three."""
    track = cast.footage.find(mark)
    if track is None or track.id not in cast.tracks or len(points) != len(POINTS):
        return None
    box = next((face.box for face in track.faces if face.time == mark.time), None) or track.box_at(mark.time)
    film = cast.films[mark.film]
    return crop_pixels(np.array(points), box, film.width / film.height)


def _detected(project: Project, jpeg: bytes) -> np.ndarray | None:
    try:
        return project_models(project).detector.landmarks(crops.decode(jpeg))
    except CastviewerError:  # the models have gone, and clicking works without them
        return None
