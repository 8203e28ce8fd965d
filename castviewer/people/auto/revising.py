"""Second thoughts about pieces and single tracks, once the merging has shown who there is."""

from typing import NamedTuple

import numpy as np
from scipy.special import expit

from castviewer.people.auto.arrays import compact
from castviewer.people.auto.comparison import Comparison
from castviewer.people.auto.cues import Cues
from castviewer.people.auto.weights import Model

_MOVING_MARGIN = 0.5


class Fit(NamedTuple):
    """A row for each part. Odds are log odds."""

    own: np.ndarray  # with the rest of its group; minus infinity if there is no rest
    rival: np.ndarray  # the other group that it fits best, of those that it shares no frame with
    rival_odds: np.ndarray  # minus infinity if there is none

    @property
    def chance(self) -> np.ndarray:
        """That the part is where it belongs, and not with its rival or with somebody else altogether."""
        return expit(np.where(np.isfinite(self.own), self.own - np.logaddexp(0, self.rival_odds), -self.rival_odds))


def fit(comparison: Comparison, model: Model, is_open: np.ndarray | None = None) -> Fit:
    """`is_open` says of each group whether it may be a rival."""
    part, group = comparison.candidates
    odds, is_own = comparison.odds(model, part, group), comparison.home[part] == group
    own, rival_odds = np.full((2, len(comparison.home)), -np.inf)
    own[part[is_own]] = odds[is_own]
    rivals = np.flatnonzero(~is_own & (comparison.clash(part, group) == 0) & (is_open is None or is_open[group]))
    rivals = rivals[np.lexsort((-odds[rivals], part[rivals]))]
    best = rivals[np.unique(part[rivals], return_index=True)[1]]
    rival = comparison.home.copy()
    rival[part[best]], rival_odds[part[best]] = group[best], odds[best]
    return Fit(own, rival, rival_odds)


def track_fit(cues: Cues, labels: np.ndarray, is_open: np.ndarray | None = None) -> Fit:
    return fit(Comparison(cues, np.arange(len(labels)), labels), cues.weights.place, is_open)


def pieces_of(labels: np.ndarray, early: np.ndarray) -> np.ndarray:
    """The parts of the groups that were together in an `early` grouping too."""
    return compact(labels * (early.max() + 1) + early)


def with_pieces_moved(cues: Cues, labels: np.ndarray, early: np.ndarray) -> np.ndarray:
    """A piece that joined when little was known leaves again, if it does not fit the person that has come of it."""
    pieces = pieces_of(labels, early)
    comparison = Comparison(cues, pieces, labels)
    own, _, rival_odds = fit(comparison, cues.weights.merge)
    is_minor = comparison.part_weight <= comparison.group_weight[comparison.home] / 2
    is_free = np.bincount(pieces, cues.evidence.pinned != 0) == 0
    leaving = is_minor & is_free & (own + _MOVING_MARGIN < np.maximum(rival_odds, 0))
    return compact(np.where(leaving[pieces], -1 - pieces, labels))


def with_tracks_moved(
    cues: Cues, labels: np.ndarray, needed: np.ndarray, is_open: np.ndarray | None = None
) -> np.ndarray:
    """Each track goes to the group that it fits clearly best, if that has the log odds that it `needed`.

    The user's decisions hold, and two tracks that share a frame never arrive together.
    """
    evidence = cues.evidence
    is_open = (np.bincount(labels, evidence.pinned < 0) == 0) & (True if is_open is None else is_open)
    own, rival, rival_odds = track_fit(cues, labels, is_open)
    own = np.where(is_open[labels], own, -np.inf)
    moving = (rival_odds > np.maximum(own + _MOVING_MARGIN, needed)) & (evidence.pinned == 0)
    for row, person in evidence.rejections:
        moving[row] &= rival[row] not in labels[evidence.pinned == person]
    moving &= ~(moving & (np.bincount(labels)[labels] == 1))[_first_rows(labels)[rival]]  # two must not trade places
    moved = np.where(moving, rival, labels)
    one, other = evidence.together[moved[evidence.together[:, 0]] == moved[evidence.together[:, 1]]].T
    worse = np.where(rival_odds[one] < rival_odds[other], one, other)
    moved[worse] = labels[worse]
    return moved


def _first_rows(labels: np.ndarray) -> np.ndarray:
    return np.unique(labels, return_index=True)[1]
