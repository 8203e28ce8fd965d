"""The built-in embedder: a small network trained on drawn heads (see `training/`), plus the face's texture and hair.

The texture is a VLAD descriptor: how the face's patches differ from their nearest words in a vocabulary, which
`resources/make_vocabulary.py` fits to two public-domain portraits. It needs no alignment.
"""

from typing import NamedTuple

import cv2
import numpy as np

from castviewer.common.folders import resource
from castviewer.faces import crops, runtime
from castviewer.faces.embedder import Embedder, align, unit
from castviewer.faces.feature_maps import add_maps_output, pack
from castviewer.faces.outfit import log_tones

SIDE, ZOOM = 64, 0.8
NETWORK_SIZE = 192
VOCABULARY_FILE = "texture-vocabulary.npz"

_TEXTURE_SIDE = 64
_MARGIN = 1.05
_DIRECTIONS = 8
_MIRRORED = (_DIRECTIONS // 2 - np.arange(_DIRECTIONS)) % _DIRECTIONS
_CELLS = 4  # to a patch's side, each two samples from the next
_PLACE_WEIGHT = 0.5
_SOFTNESS = 0.015
_HEAD_WEIGHT = 0.7
_RARE_WORD = 5.0  # keeps a word that few patches chose from counting in full


class Vocabulary(NamedTuple):
    mean: np.ndarray  # of patches
    axes: np.ndarray  # (patch size, kept): their principal axes
    spreads: np.ndarray  # along those
    words: np.ndarray  # (words, kept + 2): a look and a place

    def points(self, crop: np.ndarray) -> np.ndarray:
        """A face's patches in the words' space."""
        looks, places = patches(crop)
        return np.hstack([(looks - self.mean) @ self.axes, _PLACE_WEIGHT * places])


class BuiltInEmbedder(Embedder):
    name = "builtin-1"
    faces_per_track = 4
    seconds_per_face = 0.6

    def __init__(self) -> None:
        self._session = runtime.load(resource("embedder.onnx"), add_maps_output)
        with np.load(resource(VOCABULARY_FILE)) as arrays:
            self._vocabulary = Vocabulary(**arrays)

    def describe(self, crop: np.ndarray, landmarks: np.ndarray | None) -> tuple[np.ndarray, bytes | None]:
        face = align(crop, landmarks, SIDE, ZOOM)
        vectors, maps = self._session.run(None, {"pixels": np.stack([face, face[:, ::-1]])})
        texture = unit(np.concatenate([self._words(crop), _HEAD_WEIGHT * _head(crop)]))
        return unit(np.concatenate([unit(vectors.sum(axis=0)), texture])), pack(maps[0])

    def _words(self, crop: np.ndarray) -> np.ndarray:
        points, words = self._vocabulary.points(crop), self._vocabulary.words
        closeness = points @ words.T - 0.5 * (words**2).sum(axis=1)
        # The floor keeps clear of denormal numbers, which are slow.
        shares = np.exp(np.maximum((closeness - closeness.max(axis=1, keepdims=True)) / _SOFTNESS, -30))
        shares /= shares.sum(axis=1, keepdims=True)
        residues = (shares.T @ points - shares.sum(axis=0)[:, None] * words)[:, :-2] / self._vocabulary.spreads
        return unit((residues / (np.linalg.norm(residues, axis=1, keepdims=True) + _RARE_WORD)).ravel())


def _head(crop: np.ndarray) -> np.ndarray:
    """Hair, neck and collar as a few tones, beside the skin's. The two halves are averaged."""
    tones = log_tones(cv2.resize(crop, (12, 12), interpolation=cv2.INTER_AREA))
    half = (tones + tones[:, ::-1])[:, 1:6] / 2
    return unit(((half - half[5:8, 3:].mean(axis=(0, 1))) * np.array([1, 2, 2], np.float32)).ravel())


def patches(crop: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Histograms of edge directions, and their places. The right half of the face is mirrored onto the left."""
    light = np.log(crops.grey(crop, _TEXTURE_SIDE, _MARGIN).astype(np.float32) + 12)
    strength, angle = cv2.cartToPolar(cv2.Sobel(light, cv2.CV_32F, 1, 0), cv2.Sobel(light, cv2.CV_32F, 0, 1))
    turns = np.abs(angle[..., None] * np.float32(_DIRECTIONS / (2 * np.pi)) - np.arange(_DIRECTIONS, dtype=np.float32))
    votes = np.maximum(1 - np.minimum(turns, _DIRECTIONS - turns), 0) * strength[..., None]
    blurred = cv2.GaussianBlur(votes, (0, 0), 1.5)
    cells = blurred[::2, ::2] + blurred[1::2, 1::2] + blurred[::2, 1::2] + blurred[1::2, ::2]
    reach = 2 * _CELLS - 1
    rows = len(cells) - reach + 1
    halves = np.stack([cells, cells[:, ::-1, _MIRRORED]])[:, :, : rows // 2 + reach - 1]
    windows = np.lib.stride_tricks.sliding_window_view(halves, (reach, reach), axis=(1, 2))[..., ::2, ::2]
    looks = windows.reshape(-1, _DIRECTIONS * _CELLS**2)
    places = np.indices(windows.shape[:3], np.float32).reshape(3, -1)[1:].T * (2 / (rows - 1)) - 1
    return np.sqrt(looks / (looks.sum(axis=1, keepdims=True) + 1e-4)), places
