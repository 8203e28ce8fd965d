"""What detectors look at: a film's frame, a photo or a stored crop."""

from typing import Protocol

import cv2
import numpy as np

from castviewer.common.boxes import Box


class View(Protocol):
    """A picture whose regions, given in fractions of it, can be had at any even size."""

    aspect: float  # width over height

    def grey(self, region: Box, width: int, height: int) -> np.ndarray: ...

    def colour(self, region: Box, width: int, height: int) -> np.ndarray: ...


class Still:
    """A view of a BGR array."""

    def __init__(self, pixels: np.ndarray) -> None:
        self.pixels = pixels
        self.aspect = pixels.shape[1] / pixels.shape[0]

    def grey(self, region: Box, width: int, height: int) -> np.ndarray:
        return cv2.cvtColor(self.colour(region, width, height), cv2.COLOR_BGR2GRAY)

    def colour(self, region: Box, width: int, height: int) -> np.ndarray:
        pixels = self.pixels
        while region.w * pixels.shape[1] > 2 * width and min(pixels.shape[:2]) > 2:
            pixels = cv2.resize(pixels, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
        rows, columns = pixels.shape[:2]
        step_x, step_y = region.w * columns / width, region.h * rows / height
        to_source = np.array(
            [[step_x, 0, region.x * columns + step_x / 2 - 0.5], [0, step_y, region.y * rows + step_y / 2 - 0.5]]
        )
        flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
        return cv2.warpAffine(pixels, to_source, (width, height), flags=flags, borderMode=cv2.BORDER_REPLICATE)


def fitted_size(view: View, longer_side: int) -> tuple[int, int]:
    """The even width and height at which the whole view has about this longer side."""
    width, height = longer_side * min(view.aspect, 1), longer_side / max(view.aspect, 1)
    return max(2 * round(width / 2), 2), max(2 * round(height / 2), 2)
