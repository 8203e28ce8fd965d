"""The built-in detector: OpenCV's cascades find faces, and their look is followed when they turn away."""

import threading
from pathlib import Path

import cv2
import numpy as np

from castviewer.boxes import WHOLE, Box
from castviewer.faces.detector import Detection, distinct
from castviewer.faces.following import follow_look
from castviewer.faces.view import View

_FRONTAL = "haarcascade_frontalface_alt2.xml"
_PROFILE = "haarcascade_profileface.xml"
_NEAR_SIDE = 64
_NEAR_MARGIN = 2.0


class Cascades:
    name = "cascades-1"
    family = "cascades"
    sweep_seconds = 1.0

    def __init__(self) -> None:
        self._local = threading.local()  # a classifier keeps state while it runs

    def sweep(self, view: View, finest: int) -> list[Detection]:
        width, height = (finest, finest / view.aspect) if view.aspect >= 1 else (finest * view.aspect, finest)
        grey = view.grey(WHOLE, max(round(width), 2), max(round(height), 2))
        return distinct(self._find(_FRONTAL, grey, WHOLE, 1.2, 20, 0))

    def near(self, view: View, box: Box, before: View | None = None) -> Detection | None:
        followed = follow_look(before, box, view) if before else None
        expected = followed or box
        window = expected.square(view.aspect, _NEAR_MARGIN)
        found = self._find(_FRONTAL, view.grey(window, _NEAR_SIDE, _NEAR_SIDE), window, 1.1, 24, 44)
        best = max(found, key=lambda each: each.score, default=None)
        return best or (Detection(followed, 0.0, 0.0) if followed else None)

    def landmarks(self, crop: np.ndarray) -> np.ndarray | None:
        return None

    def _find(self, file: str, grey: np.ndarray, region: Box, step: float, least: int, most: int) -> list[Detection]:
        if not hasattr(self._local, file):
            setattr(self._local, file, cv2.CascadeClassifier(str(Path(cv2.data.haarcascades) / file)))  # type: ignore[attr-defined]
        boxes, votes = getattr(self._local, file).detectMultiScale2(grey, step, 2, 0, (least, least), (most, most))
        rows, columns = grey.shape
        return [
            Detection(region.part(Box(x / columns, y / rows, w / columns, h / rows)), count / (count + 4), 1.0)
            for (x, y, w, h), count in zip(np.asarray(boxes).tolist(), np.ravel(votes).tolist(), strict=True)
        ]
