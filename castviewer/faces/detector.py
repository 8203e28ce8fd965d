"""What the tracker asks of a face detector."""

from collections.abc import Iterable
from typing import NamedTuple, Protocol

import numpy as np

from castviewer.boxes import Box
from castviewer.faces.view import View

SAME_FACE_OVERLAP = 0.55


class Detection(NamedTuple):
    box: Box
    score: float  # 0 to 1: how sure the detector is that this is a face
    frontal: float  # 0 to 1: how squarely it faces the camera


class Detector(Protocol):
    """Any thread may call these, also at the same time."""

    name: str  # stored with each scan: a change means that films are scanned again
    family: str  # detectors of one family box faces alike
    sweep_seconds: float  # how often the whole frame is worth a look

    def sweep(self, view: View, finest: int) -> list[Detection]:
        """Every face in the picture, looking at it with at most `finest` pixels along its longer side."""

    def near(self, view: View, box: Box, before: View | None = None) -> Detection | None:
        """The face at or close to `box`, which is where it was in the picture `before`."""

    def landmarks(self, crop: np.ndarray) -> np.ndarray | None:
        """Eyes, nose and mouth corners of a crop's face as (5, 2) fractions of the crop, if it can tell."""


def distinct(detections: Iterable[Detection]) -> list[Detection]:
    """The surest of each set of detections that cover one face."""
    kept: list[Detection] = []
    for detection in sorted(detections, key=lambda each: -each.score):
        if all(detection.box.overlap(other.box) < SAME_FACE_OVERLAP for other in kept):
            kept.append(detection)
    return kept
