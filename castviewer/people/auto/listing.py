"""Which groups are people of the cast, and which are clutter or faces that nobody could place."""

import numpy as np

from castviewer.people.auto.cues import Cues
from castviewer.people.auto.presence import prominence

_FULL_SECONDS = 2.0  # less time on screen than this counts against a group, and more counts for it
_MOST_TIME_GAIN = 1.15
_POOREST_FILM = 0.25  # even in a film of nothing better, worse faces are no cast
_MURKY, _UNSURE = 0.45, 0.82


def listed_groups(cues: Cues, labels: np.ndarray, people: int | None = None) -> np.ndarray:
    """For each group: the user has decided on it, or it has a face that is clear beside this film's best.

    Given a number of `people`, the groups that are clearest for longest make up that number.
    """
    evidence = cues.evidence
    standing = cues.face.clarity * cues.face.belief**2
    best = np.zeros(labels.max() + 1)
    np.maximum.at(best, labels, standing)
    seconds = np.bincount(labels, evidence.durations * cues.face.belief)
    gain = np.minimum((seconds / _FULL_SECONDS) ** 0.25, _MOST_TIME_GAIN)
    good = np.quantile(standing, 0.8, weights=evidence.durations * standing + 1e-9, method="inverted_cdf")
    decided = np.bincount(labels, evidence.pinned > 0) > 0
    if people:
        rank = np.argsort(np.lexsort((-best * seconds, ~decided)))
        return decided | (rank < people)
    return decided | (best * gain >= cues.weights.listing * max(good, _POOREST_FILM))


def passers_by(cues: Cues, confidence: np.ndarray) -> np.ndarray:
    """The murky tracks in the background that joined a person on little evidence. Most are nobody of the cast."""
    is_slight = (prominence(cues) == 0) & (cues.face.clarity < _MURKY)
    return is_slight & (confidence < _UNSURE) & (cues.evidence.pinned == 0)
