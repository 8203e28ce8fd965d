"""The YuNet face detector."""

from functools import lru_cache, partial
from math import dist, exp
from pathlib import Path
from typing import Any

import cv2
import numpy as np

from castviewer.common.boxes import WHOLE, Box
from castviewer.errors import CastviewerError
from castviewer.faces import crops, runtime
from castviewer.faces.detector import Detection, distinct
from castviewer.faces.view import Still, View, fitted_size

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
_STRIDES = (8, 16, 32)

_SWEEP_SECONDS, _GREY_SWEEP_SECONDS = 1.0, 0.6  # without colour, each sweep misses more faces
_GREY = 6  # levels between red and blue
_GLANCE_SIDE = 16
_LEVELS = np.arange(256)[:, None, None]
_SEPIA = (_LEVELS * (1 + np.clip((1 - _LEVELS / 255) * 1.5, 0, 1) * [-0.25, -0.05, 0.3])).astype(np.uint8)
_OVAL = 1.2  # a face's height over its width


class YuNet:
    family = "yunet"

    def __init__(self, path: Path, name: str) -> None:
        self.name = name
        self._session = runtime.load(path, partial(_accept_any_size, path))

    def sweep_seconds(self, view: View) -> float:
        return _GREY_SWEEP_SECONDS if _is_grey(view.colour(WHOLE, _GLANCE_SIDE, _GLANCE_SIDE)) else _SWEEP_SECONDS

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
        kept_scores, shapes = scores.take(rows).tolist(), shapes[0].take(rows, axis=0).tolist()
        cells = _grid(*image.shape[:2]).take(rows, axis=0).tolist()
        boxes = []
        for (column, row, across, down), (x, y, log_width, log_height, *_) in zip(cells, shapes, strict=True):
            w, h = exp(log_width) * across, exp(log_height) * down
            boxes.append(((column + x) * across - w / 2, (row + y) * down - h / 2, w, h))
        found = []
        for kept in cv2.dnn.NMSBoxes(boxes, kept_scores, 0, 0.3, top_k=_MAX_CANDIDATES):
            (column, row, across, down), shape = cells[kept], shapes[kept]
            points = [((column + x) * across, (row + y) * down) for x, y in zip(shape[4::2], shape[5::2], strict=True)]
            frontal = _frontal(shape[4], shape[6], shape[8], exp(shape[3]))
            found.append((Detection(region.part(Box(*boxes[kept])), kept_scores[kept], frontal), points))
        return found


def _frontal(left: float, right: float, nose: float, height: float) -> float:
    """From how far apart the eyes are, and how nearly the nose lies between them."""
    apart = max(right - left, 1e-3)
    return min(apart / (0.33 * height), 1.0) * max(1 - 0.6 * abs(nose - (left + right) / 2) / apart, 0.2)


@lru_cache(maxsize=16)
def _grid(height: int, width: int) -> np.ndarray:
    """Each output row's cell: column, row, and its width and height in fractions of the image."""
    cells = [np.indices((height // stride, width // stride))[::-1].reshape(2, -1).T for stride in _STRIDES]
    strides = np.repeat(_STRIDES, [len(level) for level in cells])
    return np.hstack([np.vstack(cells), strides[:, None] / np.array([width, height])])


def _accept_any_size(path: Path, model: Any) -> None:
    """The file declares a 640x640 input. Make it take BGR bytes as `pixels`, at any multiple of 32, and join its
    twelve outputs into `scores` and `shapes`."""
    graph = model.graph
    heads = {head: [f"{head}_{stride}" for stride in _STRIDES] for head in ("cls", "obj", "bbox", "kps")}
    if {output.name for output in graph.output} != {name for names in heads.values() for name in names}:
        raise CastviewerError(f"{path.name} is not a YuNet face detector of 2023 or later.")

    add = partial(runtime.add_node, graph)
    add("Cast", ["pixels"], "floats", to=runtime.FLOAT)
    add("Transpose", ["floats"], graph.input[0].name, perm=[0, 3, 1, 2])
    for head, names in heads.items():
        add("Concat", names, head, axis=1)
    add("Mul", ["cls", "obj"], "product")
    add("Sqrt", ["product"], "scores")
    add("Concat", ["bbox", "kps"], "shapes", axis=2)
    del graph.input[:], graph.output[:], graph.value_info[:]
    shape = {"dim": [{"dim_value": 1}, {"dim_param": "height"}, {"dim_param": "width"}, {"dim_value": 3}]}
    graph.input.add(name="pixels", type={"tensor_type": {"elem_type": runtime.UINT8, "shape": shape}})
    for name in ("scores", "shapes"):
        graph.output.add(name=name, type={"tensor_type": {"elem_type": runtime.FLOAT}})


def tinted_if_grey(image: np.ndarray, margin: float | None = None) -> np.ndarray:
    """YuNet relies on skin colour, so a grey BGR image is made sepia.

    If the image is `margin` times as wide as a face expected in its middle, only that part is.
    """
    if not _is_grey(image[::16, ::16]):
        return image
    sepia = cv2.LUT(image, _SEPIA)
    if margin is None:
        return sepia
    face = _oval(len(image), margin)
    return cv2.blendLinear(sepia, image, face, 1 - face)


def _is_grey(image: np.ndarray) -> bool:
    return cv2.norm(image[..., 0], image[..., 2], cv2.NORM_INF) <= _GREY


@lru_cache(maxsize=8)
def _oval(side: int, margin: float) -> np.ndarray:
    along = np.linspace(-margin, margin, side, dtype=np.float32)
    return np.exp(-np.minimum((along**2 + (along[:, None] / _OVAL) ** 2) ** 2, 20))
