"""Giving flat footage, such as a camera's ungraded log, the contrast that face models expect."""

import numpy as np

from castviewer.boxes import Box

MIDDLE = Box(0.13, 0.13, 0.74, 0.74)  # clear of black bars
_LIFTED_BLACK = 50  # a picture with anything darker is left as it is
_BLACK, _WHITE = 24, 235
_MOST_GAIN = 2.5
_FULL_EFFECT = 20  # levels of further lift, so that nothing flickers at the threshold
_COLOUR_GAIN = 1.3


def grade(luma: np.ndarray) -> np.ndarray | None:
    """From a small picture of the `MIDDLE`: a 3x4 matrix for its BGR pixels, or None if it needs none."""
    low, high = int(luma.min()), int(luma.max())
    if low <= _LIFTED_BLACK:
        return None
    effect = min((low - _LIFTED_BLACK) / _FULL_EFFECT, 1)
    gain = 1 + effect * (min((_WHITE - _BLACK) / max(high - low, 1), _MOST_GAIN) - 1)
    colour = 1 + effect * (_COLOUR_GAIN - 1)
    mixing = gain * (colour * np.eye(3) + (1 - colour) / 3)
    black, new_black = (255 * (level - 16) / 219 for level in (low, low + effect * (_BLACK - low)))
    return np.column_stack([mixing, np.full(3, new_black - gain * black)])
