"""A head's outline, and the proportions that make it one person's."""

import cv2
import numpy as np
from numpy.typing import ArrayLike

from training.chance import Chance
from training.surfaces import bump, curve

_HEIGHTS = (-11.9, -11.6, -10.8, -9.3, -7.3, -4, -1, 2, 5, 7.5, 9.5, 10.8, 11.4)
_HALF_WIDTHS = (0, 1.8, 3.3, 4.9, 6.0, 6.8, 7.2, 7.3, 7.2, 6.4, 4.9, 2.9, 0)
_FRONTS = (6, 7.6, 8.5, 8.6, 8.8, 8.8, 8.7, 9.0, 8.7, 7.6, 5.6, 2.9, -1)
_BACKS = (6, 3.5, 1, -2, -5, -8, -9.6, -10.2, -9.8, -8.6, -6.8, -4.4, -1)
_LEVELS = (-30, -12, -9, -7, -4.5, 0, 2, 7, 12)  # chin, mouth, nose, eyes, brows and hairline among them


class Skull:
    def __init__(self, who: Chance, weight: float) -> None:
        heights = np.array(_HEIGHTS)
        jaw = who.about(0, 0.08) * bump(heights + 8.3, 2.8) + who.about(0, 0.13) * bump(heights + 11.5, 1.3)
        jaw += weight * (0.35 * bump(heights + 9, 5.5) + 0.4 * bump(heights + 11.5, 1.5))
        self._half_widths = _HALF_WIDTHS * (who.about(1, 0.035) + jaw + who.about(0, 0.03) * bump(heights + 2.5, 3))
        self._fronts = _FRONTS + who.about(0, 0.45) * bump(heights + 11, 3) + who.about(0, 0.4) * bump(heights - 7, 3)
        self._flatness = who.about(0.72, 0.06)
        gaps = np.diff(_LEVELS) * [who.about(1, spread) for spread in (0, 0.13, 0.13, 0.11, 0.08, 0.1, 0.08, 0.08)]
        self._levels = np.append(0, np.cumsum(gaps)) - gaps[:5].sum()
        self._widening = who.about(1.02, 0.035)
        self._eyes_out = who.about(0, 0.17)
        self._warp = np.dstack([who.noise((64, 48), 11, 8, mirrored=True) * 0.1 for _ in range(3)])
        self._warp += np.dstack([who.noise((64, 48), 5, 4) * 0.05 for _ in range(3)])

    def section(self, y: np.ndarray, angle: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """x and z at these heights, and angles from the nose."""
        half, front, back = (_smooth(y, each) for each in (self._half_widths, self._fronts, _BACKS))
        cos = np.cos(angle)
        depth = np.where(cos > 0, np.abs(cos) ** self._flatness, cos)
        return half * np.sin(angle), (front + back) / 2 + (front - back) / 2 * depth

    def personal(self, points: np.ndarray) -> np.ndarray:
        """The points of an average head, moved to this one's."""
        x, y, z = points[..., 0], points[..., 1], points[..., 2]
        warp = cv2.remap(self._warp, x * 2.4 + 23.5, y * 2.4 + 32, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
        side = np.tanh(x / 1.5)
        across = x * self._widening + side * (warp[..., 0] + self._eyes_out * bump(y, 3) * bump(x, 7))
        return np.dstack([across, curve(y, _LEVELS, self._levels) + warp[..., 1], z + 1.3 * warp[..., 2]])


def _smooth(y: np.ndarray, values: ArrayLike) -> np.ndarray:
    reach = 0.9 * np.clip(np.minimum(y - _HEIGHTS[0], _HEIGHTS[-1] - y), 0, 1)
    return sum(curve(y + share * reach, _HEIGHTS, values) for share in (-1, -0.5, 0, 0.5, 1)) / 5
