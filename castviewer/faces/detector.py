"""What the tracker asks of a face detector."""

from collections import defaultdict
from collections.abc import Iterable
from itertools import product
from typing import NamedTuple, Protocol

import numpy as np

from castviewer.common.boxes import Box
from castviewer.faces.view import View

_SAME_FACE_OVERLAP = 0.55
_SAME_HEAD_OVERLAP, _SURE_SCORE = 0.2, 0.8
_GRID = 12


class Detection(NamedTuple):
    box: Box
    score: float  # 0 to 1: how sure the detector is that this is a face
    frontal: float  # 0 to 1: how squarely it faces the camera


class Detector(Protocol):
    """Any thread may call these, also at the same time."""

    name: str  # stored with each scan: a change means that films are scanned again
    family: str  # detectors of one family box faces alike

    def sweep_seconds(self, view: View) -> float:
        """How soon after a sweep of this picture the whole frame is worth another."""

    def sweep(self, view: View, finest: int) -> list[Detection]:
        """Every face in the picture, looking at it with at most `finest` pixels along its longer side."""

    def near(self, view: View, box: Box, before: View | None = None) -> Detection | None:
        """The face at or close to `box`, which is where it was in the picture `before`."""

    def landmarks(self, crop: np.ndarray) -> np.ndarray | None:
        """Eyes, nose and mouth corners of a crop's face as (5, 2) fractions of the crop, if it sees one there."""


class Occupancy:
    """The places in one picture that have a face. They are kept on a grid, so that a crowd costs no more per face."""

    def __init__(self) -> None:
        self._cells: dict[tuple[int, int], list[Detection]] = defaultdict(list)

    def add(self, detection: Detection) -> None:
        for cell in _cells(detection.box):
            self._cells[cell].append(detection)

    def __contains__(self, detection: Detection) -> bool:
        return any(_of_one_head(detection, other) for cell in _cells(detection.box) for other in self._cells[cell])


def _of_one_head(one: Detection, other: Detection) -> bool:
    """Two sure faces may half hide each other. An unsure one that touches another is more often its ear or hair."""
    is_unsure = min(one.score, other.score) < _SURE_SCORE
    return one.box.overlap(other.box) >= (_SAME_HEAD_OVERLAP if is_unsure else _SAME_FACE_OVERLAP)


def _cells(box: Box) -> Iterable[tuple[int, int]]:
    left, right, top, bottom = (int(_GRID * min(max(at, 0), 1)) for at in (box.x, box.x + box.w, box.y, box.y + box.h))
    return product(range(left, right + 1), range(top, bottom + 1))


def distinct(detections: Iterable[Detection]) -> list[Detection]:
    """The surest of each set of detections that cover one face."""
    kept, taken = [], Occupancy()
    for detection in sorted(detections, key=lambda each: -each.score):
        if detection not in taken:
            kept.append(detection)
            taken.add(detection)
    return kept
