"""Following a box that the user drew, whatever is in it."""

from collections.abc import Iterable, Iterator

import cv2
import numpy as np

from castviewer.common.boxes import WHOLE, Box
from castviewer.faces.view import Still

STEPS_PER_SECOND = 12

_BOX_PIXELS = 64  # frames are shrunk until the box is about this large
_LONGEST_SIDE = 960
_LEAST_PIXELS = 8
_LEAST_INSIDE = 0.5
_LEAST_STEP_IOU = 0.15
_PATCH = 24
_LEAST_CORRELATION = 0.1
_LEAST_CONTRAST = 0.35
_LEARNING_RATE = 0.1


def working_size(width: int, height: int, box: Box) -> tuple[int, int]:
    """The even size at which to look at frames."""
    scale = min(_BOX_PIXELS / np.sqrt(box.w * width * box.h * height), _LONGEST_SIDE / max(width, height))
    return 2 * max(round(width * scale / 2), _LEAST_PIXELS), 2 * max(round(height * scale / 2), _LEAST_PIXELS)


def new_tracker() -> cv2.Tracker:
    """CSRT, which `python -m benchmarks.cp tracking` compares with others."""
    settings = cv2.TrackerCSRT.Params()
    settings.template_size = 100
    settings.number_of_scales = 17
    settings.scale_step = 1.03
    return cv2.TrackerCSRT.create(settings)


def follow_box(first: np.ndarray, box: Box, frames: Iterable[np.ndarray], tracker: cv2.Tracker) -> Iterator[Box]:
    """Where the box in the BGR picture `first` is in each of the next, until it is lost or leaves."""
    size = np.array(first.shape[1::-1])
    sides = np.maximum(np.rint(size * box[2:]), _LEAST_PIXELS)
    corner = np.clip(np.rint(size * box[:2]), 0, size - sides)
    tracker.init(first, tuple(int(each) for each in (*corner, *sides)))
    within = Box(*((size * box[:2] - corner) / sides).tolist(), *(size * box[2:] / sides).tolist())
    drawn = recent = _patch(first, box)
    for frame in frames:
        is_found, window = tracker.update(frame)
        before, box = box, Box(*np.divide(window, np.tile(size, 2)).tolist()).part(within)
        if not is_found or box.iou(before) < _LEAST_STEP_IOU or box.shared_area(WHOLE) < _LEAST_INSIDE * box.w * box.h:
            return
        # Trackers seldom admit a loss: they settle on the background, or on a neighbour.
        patch = _patch(frame, box)
        if _correlation(patch, recent) < _LEAST_CORRELATION or patch.std() < _LEAST_CONTRAST * drawn.std():
            return
        recent = recent + _LEARNING_RATE * (patch - recent)
        yield box


def _patch(frame: np.ndarray, box: Box) -> np.ndarray:
    pixels = Still(frame).colour(box, _PATCH, _PATCH)
    return pixels - pixels.mean(axis=(0, 1))


def _correlation(one: np.ndarray, other: np.ndarray) -> float:
    """A correlation that also falls when the contrast differs."""
    return float(2 * np.vdot(one, other) / (np.vdot(one, one) + np.vdot(other, other) + 1))
