"""Top down: how each group would best be made two."""

import numpy as np

from castviewer.faces.embedder import unit
from castviewer.people.auto.arrays import compact, paired_products, pooled, summed
from castviewer.people.auto.cues import Cues

_POWER_ROUNDS, _SETTLING_ROUNDS = 12, 6


def halves(cues: Cues, labels: np.ndarray) -> np.ndarray:
    """Parts, numbered from 0: one or two for each group.

    The cut is across the direction in which a group's faces differ most, and then settles by two-means. Poor faces
    have little say, or it would merely part the profiles from the rest.
    """
    vectors, count, every = cues.looks.vectors, int(labels.max()) + 1, np.arange(len(labels))
    weight = cues.faces.weight * cues.faces.quality**2 + 1e-6
    residues = vectors - pooled(vectors, labels, weight, count)[labels]
    along = np.random.default_rng(0).normal(size=len(labels))
    for _ in range(_POWER_ROUNDS):
        directions = unit(summed(residues, labels, weight * along, count))
        along = paired_products(residues, directions, every, labels)
    for _ in range(_SETTLING_ROUNDS):
        means = unit(summed(vectors, 2 * labels + (along > 0), weight, 2 * count))
        along = paired_products(vectors, means[1::2] - means[::2], every, labels)
    return compact(2 * labels + (along > 0))
