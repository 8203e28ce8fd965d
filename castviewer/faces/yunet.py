"""The YuNet face detector."""

from functools import lru_cache
from math import dist, exp
from pathlib import Path

import cv2
import numpy as np

from castviewer.boxes import WHOLE, Box
from castviewer.faces import crops, runtime
from castviewer.faces.detector import Detection, distinct
from castviewer.faces.tint import tinted_if_grey
from castviewer.faces.view import Still, View, fitted_size
from castviewer.faces.yunet_graph import STRIDES, for_any_size

Points = list[tuple[float, float]]

_FINDING_SCORE = 0.6
_FOLLOWING_SCORE = 0.45  # a face that was here a moment ago needs less proof
_COARSE_SIDE = 128  # the network misses faces that fill a large input
_LEAPING_SCORE, _CONFIRMING_SCORE = 0.75, 0.5
# A window's width in face sides, and its size in pixels.
_NEAR, _CLOSER, _FAR = (2.3, 96, 96), (1.9, 160, 160), (5.0, 128, 64)
_NEAR_IOU = 0.15
_LANDMARK_SIDE = 128
_MAX_CANDIDATES = 5000


class YuNet:
    family = "yunet"
    sweep_seconds = 1.0

    def __init__(self, path: Path, name: str) -> None:
        self.name = name
        self._session = runtime.load(for_any_size(path), path)

    def sweep(self, view: View, finest: int) -> list[Detection]:
        return distinct(detection for side in (finest, _COARSE_SIDE) for detection in self._sweep_at(view, side))

    def near(self, view: View, box: Box, before: View | None = None) -> Detection | None:
        for window in (_NEAR, _CLOSER):  # a face half hidden needs more pixels
            found = self._around(view, box, window, _FOLLOWING_SCORE)
            best = max(found, key=lambda each: each.box.iou(box), default=None)
            if best and best.box.iou(box) >= _NEAR_IOU:
                return best
        if before is None:
            return None
        # It may have moved fast, or the camera may have.
        alike = [each for each in self._around(view, box, _FAR, _LEAPING_SCORE) if 0.75 < each.box.h / box.h < 1.33]
        return min(alike, key=lambda each: dist(each.box.centre, box.centre), default=None)

    def landmarks(self, crop: np.ndarray) -> np.ndarray | None:
        image = tinted_if_grey(Still(crop).colour(WHOLE, _LANDMARK_SIDE, _LANDMARK_SIDE))
        found = self._detect(image, WHOLE, _CONFIRMING_SCORE)
        middle = crops.centre()
        best = max(found, key=lambda each: each[0].box.iou(middle), default=None)
        return np.array(best[1]) if best and best[0].box.iou(middle) >= 2 * _NEAR_IOU else None

    def _around(self, view: View, box: Box, window: tuple[float, int, int], least_score: float) -> list[Detection]:
        margin, width, height = window
        region = box.square(view.aspect, margin).part(Box(0, (1 - height / width) / 2, 1, height / width))
        # Tinting the expected place alone finds more faces, but holds the box there, so it is the second try.
        image = tinted_if_grey(view.colour(region, width, height), margin if window is _CLOSER else None)
        return [detection for detection, _ in self._detect(image, region, least_score)]

    def _sweep_at(self, view: View, side: int) -> list[Detection]:
        width, height = fitted_size(view, side)
        image = tinted_if_grey(view.colour(WHOLE, width, height))
        padded = cv2.copyMakeBorder(image, 0, -height % 32, 0, -width % 32, cv2.BORDER_CONSTANT)
        region = Box(0, 0, padded.shape[1] / width, padded.shape[0] / height)
        return [detection for detection, _ in self._detect(padded, region, _FINDING_SCORE)]

    def _detect(self, image: np.ndarray, region: Box, least_score: float) -> list[tuple[Detection, Points]]:
        """The faces in an image of `region`, each with its landmarks in fractions of the image."""
        scores, shapes = self._session.run(None, {"pixels": image[None]})
        rows = (scores.ravel() >= least_score).nonzero()[0]
        if not len(rows):
            return []
        # So few rows are quicker in plain Python than in arrays.
        sureness, shapes = scores.take(rows).tolist(), shapes[0].take(rows, axis=0).tolist()
        cells = _grid(*image.shape[:2]).take(rows, axis=0).tolist()
        boxes = []
        for (column, row, across, down), (x, y, log_width, log_height, *_) in zip(cells, shapes, strict=True):
            w, h = exp(log_width) * across, exp(log_height) * down
            boxes.append(((column + x) * across - w / 2, (row + y) * down - h / 2, w, h))
        found = []
        for kept in cv2.dnn.NMSBoxes(boxes, sureness, 0, 0.3, top_k=_MAX_CANDIDATES):
            (column, row, across, down), shape = cells[kept], shapes[kept]
            points = [((column + x) * across, (row + y) * down) for x, y in zip(shape[4::2], shape[5::2], strict=True)]
            frontal = _frontal(shape[4], shape[6], shape[8], exp(shape[3]))
            found.append((Detection(region.part(Box(*boxes[kept])), sureness[kept], frontal), points))
        return found


def _frontal(left: float, right: float, nose: float, height: float) -> float:
    """From how far apart the eyes are, and how nearly the nose lies between them."""
    apart = max(right - left, 1e-3)
    return min(apart / (0.33 * height), 1.0) * max(1 - 0.6 * abs(nose - (left + right) / 2) / apart, 0.2)


@lru_cache(maxsize=16)
def _grid(height: int, width: int) -> np.ndarray:
    """Each output row's cell: column, row, and its width and height in fractions of the image."""
    cells = [np.indices((height // stride, width // stride))[::-1].reshape(2, -1).T for stride in STRIDES]
    strides = np.repeat(STRIDES, [len(level) for level in cells])
    return np.hstack([np.vstack(cells), strides[:, None] / np.array([width, height])])
