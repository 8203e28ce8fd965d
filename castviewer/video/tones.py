"""Giving footage the tones that face models expect: HDR is tone-mapped, and flat footage such as log is given contrast.

FFmpeg's scaler can tone-map, but takes a second to set up for each size and thread.
"""

from functools import cache

import cv2
import numpy as np

from castviewer.common.boxes import Box

PQ, HLG = 16, 18  # FFmpeg's numbers for the two curves
_WHITE_NITS = 203  # paper white, by ITU-R BT.2408
_HLG_PEAK_NITS = 1000
_KNEE = 0.6  # of white: brighter light is compressed, not clipped
_BT2020_TO_BT709 = np.array([[1.6605, -0.5876, -0.0728], [-0.1246, 1.1329, -0.0083], [-0.0182, -0.1006, 1.1187]])

MIDDLE = Box(0.13, 0.13, 0.74, 0.74)  # clear of black bars
_LIFTED_BLACK = 50  # a picture with anything darker is left as it is
_BLACK, _WHITE = 24, 235
_MOST_GAIN = 2.5
_FULL_EFFECT = 20  # levels of further lift, so that nothing flickers at the threshold
_COLOUR_GAIN = 1.3


def _to_yuv(red: float, blue: float) -> np.ndarray:
    luma = np.array([blue, 1 - red - blue, red])
    return np.array([luma, ((1, 0, 0) - luma) / (1 - blue), ((0, 0, 1) - luma) / (1 - red)])


BT601_TO_BT2020 = np.linalg.inv(_to_yuv(0.2627, 0.0593)) @ _to_yuv(0.299, 0.114)
"""Puts right BGR that was made from HDR's YUV by the BT.601 matrix, the only one that OpenCV has."""


def ordinary_colour(pixels: np.ndarray, curve: int) -> np.ndarray:
    """From 8-bit BGR on an HDR curve, with BT.2020 primaries."""
    light = cv2.transform(cv2.LUT(pixels, _levels(curve) ** 2), _BT2020_TO_BT709[::-1, ::-1].copy())
    return cv2.convertScaleAbs(cv2.sqrt(np.maximum(light, 0, out=light)))


def ordinary_grey(pixels: np.ndarray, curve: int) -> np.ndarray:
    return cv2.convertScaleAbs(cv2.LUT(pixels, _levels(curve)))


@cache
def _levels(curve: int) -> np.ndarray:
    """The ordinary level, 0 to 255, of each 8-bit HDR level. The formulas are those of ITU-R BT.2100."""
    signal = np.arange(256) / 255
    if curve == PQ:
        root = signal ** (1 / 78.84375)
        nits = 10_000 * (np.maximum(root - 0.8359375, 0) / (18.8515625 - 18.6875 * root)) ** (1 / 0.1593017578125)
    else:
        scene = np.where(signal <= 0.5, signal**2 / 3, (np.exp((signal - 0.55991073) / 0.17883277) + 0.28466892) / 12)
        nits = _HLG_PEAK_NITS * scene**1.2
    light = nits / _WHITE_NITS
    over = np.maximum(light - _KNEE, 0)
    shown = np.minimum(light, _KNEE) + (1 - _KNEE) * over / (over + 1 - _KNEE)
    return (255 * shown ** (1 / 2.4)).astype(np.float32)


def within_bars(luma: np.ndarray) -> np.ndarray:
    """A small picture that is not all dark, without its black bars and their blurred edges."""
    rows, columns = (np.flatnonzero(np.median(luma, axis) > _LIFTED_BLACK) for axis in (1, 0))
    inner = luma[np.ix_(rows[1:-1], columns[1:-1])]
    return inner if inner.size else luma


def grade(luma: np.ndarray) -> np.ndarray | None:
    """From a small picture without black bars: a 3x4 matrix for its BGR pixels, or None if it needs none."""
    low, high = int(luma.min()), int(luma.max())
    if low <= _LIFTED_BLACK:
        return None
    effect = min((low - _LIFTED_BLACK) / _FULL_EFFECT, 1)
    gain = 1 + effect * (min((_WHITE - _BLACK) / max(high - low, 1), _MOST_GAIN) - 1)
    colour = 1 + effect * (_COLOUR_GAIN - 1)
    mixing = gain * (colour * np.eye(3) + (1 - colour) / 3)
    black, new_black = (255 * (level - 16) / 219 for level in (low, low + effect * (_BLACK - low)))
    return np.column_stack([mixing, np.full(3, new_black - gain * black)])
