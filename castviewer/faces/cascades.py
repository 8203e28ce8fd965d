"""The built-in detector: OpenCV's cascades find faces, and their look is followed when they turn away."""

from typing import NamedTuple

import cv2
import numpy as np

from castviewer.boxes import WHOLE, Box
from castviewer.faces.detector import SAME_FACE_OVERLAP, Detection, distinct
from castviewer.faces.following import follow_look
from castviewer.faces.view import View, fitted_size


class _Pose(NamedTuple):
    cascade: tuple[str, bool]  # see `haar.Kind`
    face: Box  # the face within the cascade's window
    frontal: float


_FRONT = _Pose(("frontalface_alt", False), Box(0.1, -0.02, 0.8, 1.09), 1.0)
_FRONT_MIRRORED = _FRONT._replace(cascade=("frontalface_alt", True))
_LEFT = _Pose(("profileface", False), Box(0.11, 0.07, 0.67, 0.91), 0.25)
_RIGHT = _Pose(("profileface", True), Box(0.22, 0.07, 0.67, 0.91), 0.25)

_REDDISH = np.array([[0.03, 0.35, 0.62]])  # of blue, green and red
_SWEEP_SCALES = tuple(1.19**-level for level in range(22))
_SPARE_STAGES = 3  # a window that fails only the last few stages is half a vote
_MOST_PROPOSALS = 80
_NEAR_SIDE = 48
_NEAR_MARGIN = 1.75
_NEAR_SCALES = tuple(1.07**-level for level in range(9))
_TILT_DEGREES = 22
_FINDING_VOTES = 4.5
_FOLLOWING_VOTES = 2.0
_EVEN_ODDS_VOTES = 6.0


class Cascades:
    name = "cascades-1"
    family = "cascades"
    sweep_seconds = 0.7
    has_landmarks = False

    def sweep(self, view: View, finest: int) -> list[Detection]:
        """A sparse search proposes places, and a dense one around each decides."""
        grey = _skin_light(view, WHOLE, *fitted_size(view, finest))
        boxes, votes, _ = _windows(grey, _SWEEP_SCALES, (_FRONT, _LEFT, _RIGHT))
        proposals: list[Box] = []
        for box in map(Box._make, boxes[np.argsort(-votes, kind="stable")].tolist()):
            if all(box.iou(other) < SAME_FACE_OVERLAP for other in proposals):
                proposals.append(box)
        checked = (self._search(view, box, _FINDING_VOTES) for box in proposals[:_MOST_PROPOSALS])
        return distinct(filter(None, checked))

    def near(self, view: View, box: Box, before: View | None = None) -> Detection | None:
        followed = follow_look(before, box, view) if before else None
        found = self._search(view, followed or box, _FOLLOWING_VOTES)
        return found or (Detection(followed, 0.0, 0.0) if followed else None)

    def landmarks(self, crop: np.ndarray) -> np.ndarray | None:
        return None

    def _search(self, view: View, box: Box, least_votes: float) -> Detection | None:
        region = box.square(view.aspect, _NEAR_MARGIN)
        grey = _skin_light(view, region, _NEAR_SIDE, _NEAR_SIDE)
        boxes, votes, frontal = _windows(grey, _NEAR_SCALES, (_FRONT, _FRONT_MIRRORED, _LEFT, _RIGHT))
        if votes.sum() < least_votes:
            tilts = (_tilted_windows(grey, degrees) for degrees in (_TILT_DEGREES, -_TILT_DEGREES))
            boxes, votes, frontal = max(tilts, key=lambda windows: windows[1].sum())
        total = float(votes.sum())
        if total < least_votes:
            return None
        mean = region.part(Box(*(votes @ boxes / total).tolist()))
        return Detection(mean, total / (total + _EVEN_ODDS_VOTES), float(votes @ frontal) / total)


def _skin_light(view: View, region: Box, width: int, height: int) -> np.ndarray:
    """A grey that leans to red, in which dark skin has more contrast and the cascades find more of it."""
    return cv2.transform(view.colour(region, width, height), _REDDISH)


def _windows(
    grey: np.ndarray, scales: tuple[float, ...], poses: tuple[_Pose, ...]
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Each window that looks like a face: its face's box in fractions of the image, its vote and its pose."""
    from castviewer.faces.haar import Pyramid  # loads numba

    pyramid = Pyramid(grey, scales)
    boxes, votes, frontal = [], [], []
    for pose in poses:
        windows, failed = pyramid.find(pose.cascade, _SPARE_STAGES)
        sizes = windows[:, 2:]
        boxes.append(np.hstack([windows[:, :2] + sizes * pose.face[:2], sizes * pose.face[2:]]))
        votes.append(np.where(failed, 0.5, 1.0))
        frontal.append(np.full(len(failed), pose.frontal))
    return np.vstack(boxes), np.concatenate(votes), np.concatenate(frontal)


def _tilted_windows(grey: np.ndarray, degrees: float) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    turn = cv2.getRotationMatrix2D(((_NEAR_SIDE - 1) / 2,) * 2, degrees, 1)
    upright = cv2.warpAffine(grey, turn, grey.shape, borderMode=cv2.BORDER_REPLICATE)
    boxes, votes, frontal = _windows(upright, _NEAR_SCALES, (_FRONT, _LEFT, _RIGHT))
    half = boxes[:, 2:] / 2
    boxes[:, :2] = (boxes[:, :2] + half - 0.5) @ turn[:, :2] + 0.5 - half
    return boxes, votes, frontal / 2
