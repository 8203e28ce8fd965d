"""The built-in embedder: a head's edges and colours. Grouping learns from the film which of them tell people apart."""

import cv2
import numpy as np

from castviewer.faces import crops
from castviewer.faces.embedder import unit
from castviewer.faces.outfit import log_tones
from castviewer.faces.view import Still

_SIDE = 64
_MARGIN = 1.4  # takes in the hair
_CELL = 8
_DIRECTIONS = 12
_MIRRORED_DIRECTIONS = (_DIRECTIONS // 2 - np.arange(_DIRECTIONS)) % _DIRECTIONS
_PATCHES = 10
_ROWS, _COLUMNS = np.meshgrid(*[np.linspace(-1, 1, _PATCHES)] * 2, indexing="ij")
_HEAD = np.exp(-1.5 * _COLUMNS**2 - 0.7 * _ROWS**2)[..., None]


class TextureEmbedder:
    """Each half of the head is averaged with the other's mirror image, so it hardly matters which way it is turned."""

    name = "texture-1"
    faces_per_track = 6
    seconds_per_face = 0.5

    def embed(self, crop: np.ndarray, landmarks: np.ndarray | None) -> np.ndarray:
        tones = log_tones(Still(crop).colour(crops.centre(_MARGIN), _SIDE, _SIDE))
        return np.concatenate([_edges(np.ascontiguousarray(tones[..., 0])), _colours(tones)])


def _edges(light: np.ndarray) -> np.ndarray:
    strength, angle = cv2.cartToPolar(cv2.Sobel(light, cv2.CV_32F, 1, 0), cv2.Sobel(light, cv2.CV_32F, 0, 1))
    place = angle.ravel() * (_DIRECTIONS / (2 * np.pi))
    lower, pixels = place.astype(int), np.arange(place.size)
    votes = np.zeros((place.size, _DIRECTIONS), np.float32)
    votes[pixels, lower % _DIRECTIONS] = strength.ravel() * (1 + lower - place)
    votes[pixels, (lower + 1) % _DIRECTIONS] = strength.ravel() * (place - lower)
    centres = np.arange(_CELL / 2 - 0.5, _SIDE, _CELL)
    pooling = np.exp(-0.5 * ((np.arange(_SIDE) - centres[:, None]) / (_CELL / 2.5)) ** 2).astype(np.float32)
    cells = pooling @ (pooling @ votes.reshape(_SIDE, -1)).reshape(-1, _SIDE, _DIRECTIONS)
    totals = cells.sum(axis=2, keepdims=True)
    cells = np.sqrt(cells / (totals + 0.3 * totals.mean() + 1e-6))
    return unit(_left_half(cells + cells[:, ::-1, _MIRRORED_DIRECTIONS]))


def _colours(tones: np.ndarray) -> np.ndarray:
    patches = cv2.resize(tones, (_PATCHES, _PATCHES), interpolation=cv2.INTER_AREA)
    relative = (patches - (patches * _HEAD).sum(axis=(0, 1)) / _HEAD.sum()) * _HEAD * [1, 2, 2]
    return _left_half(relative + relative[:, ::-1]) * (0.7 / _PATCHES)


def _left_half(cells: np.ndarray) -> np.ndarray:
    return cells[:, : cells.shape[1] // 2].ravel()
