"""The built-in embedder: the directions of a face's edges. Grouping learns from the film which of them matter."""

import cv2
import numpy as np

from castviewer.faces import crops
from castviewer.faces.embedder import unit

_SIDE = 48
_MARGIN = 1.15
_CELL = 8
_DIRECTIONS = 12


class TextureEmbedder:
    name = "texture-1"
    faces_per_track = 8

    def embed(self, crop: np.ndarray, landmarks: np.ndarray | None) -> np.ndarray:
        grey = np.log(crops.grey(crop, _SIDE, _MARGIN).astype(np.float32) + 12)
        strength, angle = cv2.cartToPolar(cv2.Sobel(grey, cv2.CV_32F, 1, 0), cv2.Sobel(grey, cv2.CV_32F, 0, 1))
        offsets = angle[..., None] * (_DIRECTIONS / (2 * np.pi)) - np.arange(_DIRECTIONS, dtype=np.float32)
        shares = np.maximum(1 - np.abs((offsets + _DIRECTIONS / 2) % _DIRECTIONS - _DIRECTIONS / 2), 0)
        edges = cv2.GaussianBlur(shares * strength[..., None], (0, 0), _CELL / 3)
        cells = edges[_CELL // 2 :: _CELL, _CELL // 2 :: _CELL]
        totals = cells.sum(axis=2, keepdims=True)
        return unit(np.sqrt(cells / (totals + 0.3 * totals.mean() + 1e-6)).ravel())
