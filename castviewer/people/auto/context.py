"""The cue that holds only within a scene: hair and clothes."""

from typing import NamedTuple

import numpy as np

from castviewer.faces import outfit
from castviewer.faces.embedder import unit
from castviewer.people.auto.arrays import pooled
from castviewer.people.auto.weights import Weights
from castviewer.people.evidence import Evidence

_REACH = 150  # tracks to each side that may be of the same scene
_LINKS = 8  # kept for each track
_SCENE_SECONDS = 20.0
# How far apart strangers usually are, and how many pairs that share a frame that knowledge is worth.
_USUAL, _PRIOR_PAIRS = 0.55, 10
_CLOSEST = 0.06  # of that: any closer is no more telling
_VARIED, _DULLNESS = 1.3, 0.55


class Links(NamedTuple):
    """From one track to another, with log odds above 0 that they are one person."""

    source: np.ndarray
    target: np.ndarray
    odds: np.ndarray


def track_outfits(evidence: Evidence) -> np.ndarray:
    """Each track's mean outfit, or zeros."""
    rows, faces, outfits = evidence.described("outfit")
    qualities = np.array([face.quality + 0.1 for face in faces])
    return pooled(outfits.reshape(-1, outfit.SIZE), rows, qualities, len(evidence.tracks))


def context_links(evidence: Evidence, outfits: np.ndarray, weights: Weights) -> Links:
    count = len(evidence.tracks)
    colours = _Ratios(unit(outfits[outfit.COLOURS]), evidence.together)
    described = np.count_nonzero(outfits, axis=1) > 0
    found = []
    for block in range(0, count, _REACH):
        a = np.arange(block, min(block + _REACH, count))[:, None]
        b = np.arange(max(block - _REACH, 0), min(block + 2 * _REACH, count))[None]
        gap, follows = evidence.gaps(a, b)
        odds = weights.colours * colours.halvings(a, b)
        odds -= weights.context_bar + weights.scene_fade * np.log2(1 + np.maximum(gap, 0) / _SCENE_SECONDS)
        odds[~(follows & described[a] & described[b])] = 0
        best = np.argsort(-odds, axis=1, kind="stable")[:, :_LINKS]
        found.append(np.broadcast_arrays(a, b[0, best], np.take_along_axis(odds, best, axis=1)))
    source, target, odds = (np.concatenate(column, axis=None) for column in zip(*found, strict=True))
    return Links(source[odds > 0], target[odds > 0], odds[odds > 0])


class _Ratios:
    """Squared distances as shares of that between this film's strangers."""

    def __init__(self, vectors: np.ndarray, together: np.ndarray) -> None:
        self._vectors = vectors
        self._squares = np.einsum("ij,ij->i", vectors, vectors)
        seen = ((vectors[together[:, 0]] - vectors[together[:, 1]]) ** 2).sum(axis=1)
        self._strangers = np.exp(
            (np.log(seen + _CLOSEST * _USUAL).sum() + _PRIOR_PAIRS * np.log(_USUAL)) / (len(seen) + _PRIOR_PAIRS)
        )

        # Where strangers look alike anyway, as in black and white, many are close by chance.
        self._worth = min(self._strangers / (_VARIED * _USUAL), 1) ** _DULLNESS

    def halvings(self, a: np.ndarray, b: np.ndarray) -> np.ndarray:
        """How many times closer than strangers, in doublings, for a column and a row of tracks."""
        squared = self._squares[a] + self._squares[b] - 2 * self._vectors[a[:, 0]] @ self._vectors[b[0]].T
        return -self._worth * np.log2(np.maximum(squared, 0) / self._strangers + _CLOSEST)
