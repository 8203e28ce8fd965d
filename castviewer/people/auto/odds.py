"""All the cues together: the log odds that two groups of tracks are one person."""

from functools import cached_property
from typing import NamedTuple

import numpy as np

from castviewer.people.auto.arrays import looked_up, paired_products, reduced
from castviewer.people.auto.context import Links
from castviewer.people.auto.faces import Faces
from castviewer.people.auto.neighbours import nearest
from castviewer.people.auto.weights import Weights

_NEIGHBOURS = 6
_LEAST_PROBABILITY = 0.01  # that a track is a face
_LEAD_WEIGHT = 30  # more than this makes nobody more of a lead, so a film's length does not matter


class Pairs(NamedTuple):
    one: np.ndarray
    other: np.ndarray
    odds: np.ndarray


class GroupOdds:
    """For tracks in groups, numbered from 0 by `labels`."""

    def __init__(self, faces: Faces, links: Links, weights: Weights, labels: np.ndarray) -> None:
        self.faces = faces.pooled(labels)
        self.count = count = len(self.faces.weight)
        self.sizes = np.bincount(labels, minlength=count)
        self._weights = weights
        self._first, self._second = self.faces.sides(weights)
        # Each track's best link into each other group, summed over its own group.
        outward = labels[links.source] != labels[links.target]
        reaches, best = reduced(
            np.maximum, links.source[outward] * count + labels[links.target[outward]], links.odds[outward]
        )
        self._linked, self._link_sums = reduced(np.add, labels[reaches // count] * count + reaches % count, best)

    @cached_property
    def candidates(self) -> Pairs:
        """The pairs worth weighing, each once: those with the closest faces, and those linked by context."""
        one, other = nearest(self._first, self._second, _NEIGHBOURS)
        one, other = np.append(one, self._linked // self.count), np.append(other, self._linked % self.count)
        one, other = np.divmod(np.unique(np.minimum(one, other) * self.count + np.maximum(one, other)), self.count)
        return Pairs(one, other, self.between(one, other))

    def between(self, one: np.ndarray, other: np.ndarray) -> np.ndarray:
        return self._odds(paired_products(self._first, self._second, one, other), one, other)

    def with_all(self, groups: np.ndarray) -> np.ndarray:
        """A row for each of `groups`, and a column for every group."""
        return self._odds(self._first[groups] @ self._second.T, groups[:, None], np.arange(self.count))

    def _odds(self, similarity: np.ndarray, one: np.ndarray, other: np.ndarray) -> np.ndarray:
        faces = face_odds(similarity, self.faces, one, self.faces, other, self._weights)
        return faces + np.maximum(self._context(one, other), self._context(other, one))

    def _context(self, source: np.ndarray, target: np.ndarray) -> np.ndarray:
        """Many tracks' links count for more than one's, but not by their number: they share their errors."""
        return (
            looked_up(self._linked, self._link_sums, source * self.count + target)
            / self.sizes[source] ** self._weights.sharing
        )


def face_odds(
    similarity: np.ndarray, faces: Faces, rows: np.ndarray, others: Faces, other_rows: np.ndarray, weights: Weights
) -> np.ndarray:
    """The more is known of both faces, the more alike one person's are, and the more their similarity counts."""
    weight, other_weight = faces.weight[rows], others.weight[other_rows]
    known = faces.known(weights)[rows] * others.known(weights)[other_rows]
    bar = weights.poor_bar + (weights.clear_bar - weights.poor_bar) * known
    prior = weights.crowd * np.log2(1 + np.minimum(np.maximum(weight, other_weight), _LEAD_WEIGHT)) - weights.caution
    doubt = np.maximum(faces.doubt[rows], others.doubt[other_rows])
    return weights.face * np.sqrt(known) * (similarity - bar) + prior + np.log(1 + _LEAST_PROBABILITY - doubt)
