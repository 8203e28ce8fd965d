"""How sure it is that each track is with the right person."""

import numpy as np

from castviewer.people.auto.arrays import chance
from castviewer.people.auto.cues import Cues
from castviewer.people.auto.fit import fit

_MOVED_ODDS = -1.0  # for a track that reached its person only after all the merging
_LONE_ODDS = 4.0  # for a person's only track: it is nobody else's, but may be a piece of somebody
_NO_RIVAL = -6.0
_MOST_LEAD = 2.0  # a good fit may be only to the tracks that it came with
_EVEN, _TEMPERATURE = 1.0, 2.0


def confidence(cues: Cues, stages: dict[float, np.ndarray], labels: np.ndarray, listed: np.ndarray) -> np.ndarray:
    """`stages` holds the groups as they were at each level of log odds.

    Wrongly merged tracks vouch for each other, so a track is only as sure as the weakest merge between it and the
    core of its person. To that is added how much better its face alone fits that person than any other.
    """
    fits = fit(cues.faces_alone(), labels, listed)
    odds = _weakest_merges(stages, labels, cues.faces.weight)
    odds += np.minimum(fits.own - np.maximum(fits.rival_odds, _NO_RIVAL), _MOST_LEAD)
    odds[np.bincount(labels)[labels] == 1] = _LONE_ODDS
    return chance(np.where(listed[labels], (odds - _EVEN) / _TEMPERATURE, fits.lead))


def _weakest_merges(stages: dict[float, np.ndarray], labels: np.ndarray, weight: np.ndarray) -> np.ndarray:
    """The highest level down from which each track was always in the one weightiest piece of its final group."""
    odds, in_core = np.full(len(labels), _MOVED_ODDS), np.ones(len(labels), bool)
    for level in sorted(stages):
        pieces = np.unique(stages[level] * len(labels) + labels, return_inverse=True)[1]
        weights, greatest = np.bincount(pieces, weight * in_core)[pieces], np.zeros(labels.max() + 1)
        np.maximum.at(greatest, labels, weights)
        in_core &= weights == greatest[labels]
        in_core &= np.bincount(pieces, in_core)[pieces] == np.bincount(labels, in_core)[labels]  # a tie leaves none
        odds[in_core] = level
    return odds
