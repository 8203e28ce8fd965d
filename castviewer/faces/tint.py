"""Face networks lean on skin colour, so black-and-white pictures are given some."""

from functools import lru_cache

import cv2
import numpy as np

_GREY = 6  # levels between red and blue
_LEVELS = np.arange(256)[:, None, None]
_SEPIA = (_LEVELS * (1 + np.clip((1 - _LEVELS / 255) * 1.5, 0, 1) * [-0.25, -0.05, 0.3])).astype(np.uint8)
_OVAL = 1.2  # a face's height over its width


def tinted_if_grey(image: np.ndarray, margin: float | None = None) -> np.ndarray:
    """A grey BGR image in sepia. If it is `margin` times as wide as a face expected in its middle, only there."""
    sample = image[::16, ::16]
    if cv2.norm(sample[..., 0], sample[..., 2], cv2.NORM_INF) > _GREY:
        return image
    sepia = cv2.LUT(image, _SEPIA)
    if margin is None:
        return sepia
    face = _oval(len(image), margin)
    return cv2.blendLinear(sepia, image, face, 1 - face)


@lru_cache(maxsize=8)
def _oval(side: int, margin: float) -> np.ndarray:
    along = np.linspace(-margin, margin, side, dtype=np.float32)
    return np.exp(-np.minimum((along**2 + (along[:, None] / _OVAL) ** 2) ** 2, 20))
