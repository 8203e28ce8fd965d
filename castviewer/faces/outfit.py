"""What surrounds a face. Hair and clothes hold through a scene."""

import cv2
import numpy as np

from castviewer.common.boxes import Box
from castviewer.faces.view import View

AROUND = Box(-0.25, -0.25, 1.5, 2.5)  # head and chest, in face sides from the face's corner
_WIDTH, _HEIGHT = 24, 40
_HAIR, _SKIN, _CLOTHES = np.s_[1:7, 6:18], np.s_[9:17, 8:16], np.s_[23:40, 3:21]
_BANDS = ((_HAIR, 0.49), (_SKIN, 0.49), (_CLOTHES, 0.72))  # weights whose squares sum to 1
_BINS = 6
_LOWEST, _HIGHEST = np.array([2.6, -0.2, -0.6], np.float32), np.array([5.4, 0.8, 0.4], np.float32)
_LAYOUT = (6, 10)
_LAYOUT_GAINS = np.array([1, 3, 3])

SIZE = len(_BANDS) * _BINS**3 + 3 * _LAYOUT[0] * _LAYOUT[1]
COLOURS = np.s_[..., : len(_BANDS) * _BINS**3]
"""The part of an outfit that says which colours there are: a unit vector."""


def surroundings(view: View, box: Box) -> np.ndarray:
    """A tiny BGR picture of head and chest."""
    pixels = view.colour(box.square(view.aspect).part(AROUND), 2 * _WIDTH, 2 * _HEIGHT)
    return cv2.resize(pixels, (_WIDTH, _HEIGHT), interpolation=cv2.INTER_AREA)


def outfit(picture: np.ndarray) -> np.ndarray:
    """The description of a picture from `surroundings`."""
    tones = log_tones(picture)
    layout = cv2.resize(tones, _LAYOUT, interpolation=cv2.INTER_AREA) * _LAYOUT_GAINS
    return np.concatenate(
        [*(weight * histogram(tones[band]) for band, weight in _BANDS), layout - [4, 0, 0]], axis=None
    )


def log_tones(pixels: np.ndarray) -> np.ndarray:
    """Log brightness, red over green and blue over green: a change of exposure only shifts the first."""
    mixing = np.array([[1 / 3, 1 / 3, 1 / 3], [0, -1, 1], [1, -1, 0]], np.float32)
    return np.log(pixels + np.float32(8)) @ mixing.T


def histogram(tones: np.ndarray) -> np.ndarray:
    """Square roots of soft bins' shares, so that distances between them are Hellinger's."""
    places = np.clip((tones.reshape(-1, 3) - _LOWEST) / (_HIGHEST - _LOWEST), 0, 1).T * (_BINS - 1)
    light, red, blue = np.maximum(1 - np.abs(places[:, None] - np.arange(_BINS, dtype=np.float32)[:, None]), 0)
    return np.sqrt((light[:, None] * red).reshape(_BINS**2, -1) @ blue.T / places.shape[1])
