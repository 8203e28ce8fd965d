"""Following a box that the user drew, whatever is in it."""

from collections.abc import Iterable, Iterator

import cv2
import numpy as np

from castviewer.boxes import WHOLE, Box

STEPS_PER_SECOND = 12

_BOX_PIXELS = 64  # frames are shrunk until the box is about this large
_LONGEST_SIDE = 960
_LEAST_PIXELS = 8
_LEAST_INSIDE = 0.5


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
    for frame in frames:
        is_found, window = tracker.update(frame)
        box = Box(*np.divide(window, np.tile(size, 2)).tolist()).part(within)
        if not is_found or box.shared_area(WHOLE) <= _LEAST_INSIDE * box.w * box.h:
            return
        yield box
