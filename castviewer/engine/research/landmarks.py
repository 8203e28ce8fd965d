"""The faces on which the user marks eyes and mouth, and the marked points in the method's coordinates."""

from collections.abc import Sequence
from typing import NamedTuple

import cv2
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

_PROFILE_EYES = 0.6  # eye to eye over eyes to mouth; about 1 from the front
_PROFILE_NOSE = 0.45  # the nose's distance from the face's middle line, over eye to eye
_LIT_LEVEL, _MOST_GAIN = 170, 4  # for the lightest parts of a crop

Point = tuple[float, float]


class Card(NamedTuple):
    """A face to label. Points are in fractions of the picture."""

    track: Track
    face: Face
    region: Box  # where its crop lies
    jpeg: bytes
    detected: np.ndarray | None  # the detector's landmarks (5, 2), in fractions of the crop
    is_doubtful: bool = False  # dealt because its person is in doubt, and not at random

    @property
    def mark(self) -> Mark:
        return self.track.mark(self.face)

    @property
    def picture(self) -> np.ndarray:
        """The crop as BGR, made lighter if the scene is so dark that the eyes would be hard to see."""
        crop = crops.decode(self.jpeg)
        level = float(np.quantile(crop, 0.99))
        return cv2.convertScaleAbs(crop, alpha=min(max(_LIT_LEVEL / (level + 1), 1), _MOST_GAIN))

    @property
    def suggested(self) -> tuple[Point, ...]:
        """The detector's three points, or none."""
        if self.detected is None:
            return ()
        left, right, _nose, *corners = self.detected * self.region[2:] + self.region[:2]
        return tuple((float(x), float(y)) for x, y in (left, right, np.mean(corners, axis=0)))

    @property
    def shows_both_eyes(self) -> bool:
        """Whether the detector finds points, and those of a face that is not in profile."""
        if self.detected is None:
            return False
        left, right, nose, *corners = self.detected @ [1, 1j]  # as complex numbers
        eyes, between = abs(right - left), (left + right) / 2
        down = np.mean(corners) - between
        nose_aside = abs(((nose - between) * np.conj(down)).imag)
        return bool(eyes > _PROFILE_EYES * abs(down) and nose_aside < _PROFILE_NOSE * eyes * abs(down))


class LabelledFace(NamedTuple):
    """A face with all three points."""

    decision: Landmarks
    pixels: np.ndarray  # (3, 2), in the crop that the method takes


def card(project: Project, track: Track, face: Face) -> Card:
    film, jpeg = project.films[track.film], read_crop(project.database, face.id) or b""
    detected = read_descriptions(project.database, "landmarks", [face.id]).get(face.id)
    if detected is None:
        detected = _detected(project, jpeg)
    points = None if detected is None else detected.astype(float).reshape(5, 2)
    return Card(track, face, crops.region(face.box, film.width / film.height), jpeg, points)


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
