"""Cautious merging: the surest pairs first, and never two groups that cannot be one person."""

from collections import defaultdict
from collections.abc import Iterable

import numpy as np

from castviewer.people.auto.arrays import compact, set_free
from castviewer.people.auto.comparison import Comparison, Pairs
from castviewer.people.auto.cues import Cues
from castviewer.people.evidence import Evidence

_CLASH_ODDS = -20.0  # for a group that is always in frame with the other
_MOST_CLASH = 0.3
_CAUTION = 0.3  # large groups need better odds: one merge mends a split lead, but two mixed leads take many moves
_MOST_ROUNDS = 30


def starting_labels(evidence: Evidence) -> np.ndarray:
    """A group for each person that the user has decided on, and for each other track."""
    return set_free(evidence.pinned, evidence.pinned <= 0)


def merge(cues: Cues, labels: np.ndarray, level: float, fewest: int = 1, rounds: int = _MOST_ROUNDS) -> np.ndarray:
    """Merge until no pair has log odds above `level`, or only `fewest` groups are left."""
    for _ in range(rounds):
        if (count := int(labels.max()) + 1) <= fewest:
            break
        comparison = Comparison(cues, labels, labels)
        follower, leader = pairs = lighter_first(comparison)
        odds, clash = merge_odds(cues, comparison, *pairs), comparison.clash(*pairs)
        odds -= _CAUTION * np.log1p(comparison.group_weight[follower])
        order = np.flatnonzero((odds > level) & (clash < _MOST_CLASH))
        order = order[np.argsort(-odds[order], kind="stable")]
        ranked = zip(follower[order].tolist(), leader[order].tolist(), (clash[order] > 0).tolist(), strict=True)
        if not (joins := _joins(ranked, _Bars(labels, cues.evidence), count - fewest)):
            break
        leaders = np.arange(count)
        leaders[list(joins)] = list(joins.values())
        labels = _without_clashes(cues, leaders[labels])
    return labels


def lighter_first(comparison: Comparison) -> Pairs:
    """The candidates among whole groups, each pair once."""
    weight = comparison.group_weight
    one, other = comparison.candidates
    is_lighter = (weight[one] < weight[other]) | ((weight[one] == weight[other]) & (one > other))
    keys = np.where(is_lighter, one * len(weight) + other, other * len(weight) + one)
    return Pairs(*np.divmod(np.unique(keys), len(weight)))


def merge_odds(cues: Cues, comparison: Comparison, one: np.ndarray, other: np.ndarray) -> np.ndarray:
    """A rare shared frame only speaks against a merge: it may show a mirror, a photo or a track that went astray."""
    return comparison.odds(cues.weights.merge, one, other) + _CLASH_ODDS * comparison.clash(one, other)


def _without_clashes(cues: Cues, labels: np.ndarray) -> np.ndarray:
    """Of two tracks of a group that share a frame, the poorer leaves it, unless the user put it there."""
    together, is_pinned = cues.evidence.together, cues.evidence.pinned > 0
    one, other = together[labels[together[:, 0]] == labels[together[:, 1]]].T
    standing = np.where(is_pinned, np.inf, cues.faces.weight)
    leaving = np.isin(np.arange(len(labels)), np.where(standing[one] < standing[other], one, other))
    return set_free(compact(labels), leaving & ~is_pinned)


class _Bars:
    """Which groups the user has told apart, and which share a frame."""

    def __init__(self, labels: np.ndarray, evidence: Evidence) -> None:
        pinned = evidence.pinned
        groups = dict(zip(pinned[pinned > 0].tolist(), labels[pinned > 0].tolist(), strict=True))
        self._decided = set(groups.values())
        self._closed = set(labels[pinned < 0].tolist())
        self._refused = _both_ways((labels[row], groups[id]) for row, id in evidence.rejections if id in groups)
        self._met = _both_ways(labels[evidence.together].tolist())

    def allow(self, one: int, other: int, is_clash_weighed: bool) -> bool:
        if one in self._closed or other in self._closed or (one in self._decided and other in self._decided):
            return False
        return other not in self._refused[one] and (is_clash_weighed or other not in self._met[one])

    def join(self, follower: int, leader: int) -> None:
        if follower in self._decided:
            self._decided.add(leader)
        for barred in (self._refused, self._met):
            for third in barred[follower] - {leader}:
                barred[third].add(leader)
                barred[leader].add(third)


def _both_ways(pairs: Iterable[tuple[int, int]]) -> dict[int, set[int]]:
    others = defaultdict(set)
    for one, other in pairs:
        others[one].add(other)
        others[other].add(one)
    return others


def _joins(ranked: Iterable[tuple[int, int, bool]], bars: _Bars, most: int) -> dict[int, int]:
    """Follower to leader. A group joins only its best partner, and no chain forms in one round."""
    joins: dict[int, int] = {}
    busy: set[int] = set()
    for follower, leader, clashes in ranked:
        if len(joins) == most:
            break
        if follower in busy or not bars.allow(follower, leader, clashes):
            continue
        busy.add(follower)
        if leader not in joins:
            joins[follower] = leader
            busy.add(leader)
            bars.join(follower, leader)
    return joins
