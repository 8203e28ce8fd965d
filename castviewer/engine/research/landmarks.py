"""The faces on which the user marks eyes and mouth, and the marked points in the method's coordinates."""

from collections.abc import Sequence
from random import Random
from typing import NamedTuple

import numpy as np

from castviewer.common.boxes import Box
from castviewer.errors import CastviewerError
from castviewer.faces import crops
from castviewer.people.aidm.priors import crop_pixels
from castviewer.project.cast import Cast
from castviewer.project.decisions import Landmarks
from castviewer.project.models import project_models
from castviewer.project.project import Project
from castviewer.project.records import Face, Mark, Track
from castviewer.project.tracks import read_crop, read_descriptions

POINTS = ("left_eye", "right_eye", "mouth")
"""Left is the picture's left."""

_MIN_WEIGHT = 0.01  # in the shuffle, so that a face of quality 0 still comes up
_PROFILE_EYES = 0.5  # eye to eye over eyes to mouth; about 1 from the front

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


class LabelledFace(NamedTuple):
    """A face with all three points."""

    decision: Landmarks
    pixels: np.ndarray  # (3, 2), in the crop that the method takes


def shuffled_faces(cast: Cast, seed: int | None = None) -> list[tuple[Track, Face]]:
    """Every face in random order. Clear faces tend to come first, and further faces of one track later.

    Extras come last, as whatever the detector mistook for a face is among them.
    """
    random = Random(seed)
    rounds = [
        ((turn + 1) * random.expovariate(face.quality + _MIN_WEIGHT), track, face)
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
    detected = read_descriptions(project.database, "landmarks", [face.id]).get(face.id)
    if detected is None:
        detected = _detected(project, jpeg)
    if detected is None:
        return Card(track, face, region, jpeg, ())
    left, right, _nose, *corners = detected.astype(float).reshape(5, 2) * region[2:] + region[:2]
    points = tuple((float(x), float(y)) for x, y in (left, right, np.mean(corners, axis=0)))
    return Card(track, face, region, jpeg, points)


def labelled_faces(cast: Cast) -> list[LabelledFace]:
    """The faces with three landmarks that the current scan still contains."""
    return [
        LabelledFace(decision, pixels)
        for mark, decision in cast.verdicts.landmarks.items()
        if (pixels := in_crop(cast, mark, decision.points)) is not None
    ]


def in_crop(cast: Cast, mark: Mark, points: Sequence[Point]) -> np.ndarray | None:
    """The points in pixels of the face's current crop; None if the face is gone or a point is missing."""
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
