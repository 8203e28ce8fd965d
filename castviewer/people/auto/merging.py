"""Cautious merging: the surest pairs first, and never two groups that cannot be one person."""

from collections import defaultdict
from collections.abc import Callable, Iterable

import numpy as np

from castviewer.people.auto.odds import GroupOdds
from castviewer.people.evidence import Evidence

OddsOf = Callable[[np.ndarray, int], GroupOdds]


def starting_labels(evidence: Evidence) -> np.ndarray:
    """A group for each person that the user has decided on, and for each other track."""
    own = -1 - np.arange(len(evidence.tracks))
    return np.unique(np.where(evidence.pinned > 0, evidence.pinned, own), return_inverse=True)[1]


def merge(
    labels: np.ndarray,
    odds_of: OddsOf,
    evidence: Evidence,
    levels: Iterable[float],
    check: Callable[[], None],
    fewest: int = 1,
) -> np.ndarray:
    """At each level in turn, merge until no pair has higher odds, or only `fewest` groups are left."""
    pairs = None
    for level in levels:
        while (count := int(labels.max()) + 1) > fewest:
            check()
            if pairs is None:
                odds = odds_of(labels, count)
                pairs, bars = odds.candidates(), Bars(labels, evidence)
            order = np.flatnonzero(pairs.odds > level)
            order = order[np.argsort(-pairs.odds[order], kind="stable")]
            ranked = zip(pairs.one[order].tolist(), pairs.other[order].tolist(), strict=True)
            joins = _joins(ranked, odds.faces.weight.tolist(), bars, count - fewest)
            if not joins:
                break
            leaders = np.arange(count)
            leaders[list(joins)] = list(joins.values())
            labels, pairs = np.unique(leaders, return_inverse=True)[1][labels], None
    return labels


class Bars:
    """Which groups cannot be one person: they share a frame, or the user has said so."""

    def __init__(self, labels: np.ndarray, evidence: Evidence) -> None:
        self._barred: dict[int, set[int]] = defaultdict(set)
        pinned = evidence.pinned
        groups = dict(zip(pinned[pinned > 0].tolist(), labels[pinned > 0].tolist(), strict=True))
        self._decided = set(groups.values())
        rejections = [(int(labels[row]), groups[person]) for row, person in evidence.rejections if person in groups]
        for one, other in labels[evidence.together].tolist() + rejections:
            self._barred[one].add(other)
            self._barred[other].add(one)

    def allow(self, one: int, other: int) -> bool:
        return other not in self._barred[one] and not (one in self._decided and other in self._decided)

    def join(self, follower: int, leader: int) -> None:
        if follower in self._decided:
            self._decided.add(leader)
        for third in self._barred[follower]:
            self._barred[third].add(leader)
            self._barred[leader].add(third)


def _joins(ranked: Iterable[tuple[int, int]], weight: list[float], bars: Bars, most: int) -> dict[int, int]:
    """Follower to leader. A group joins only its best partner, and no chain forms in one round."""
    joins: dict[int, int] = {}
    busy: set[int] = set()
    for one, other in ranked:
        if len(joins) == most:
            break
        follower, leader = (one, other) if weight[one] < weight[other] else (other, one)
        if follower in busy or not bars.allow(follower, leader):
            continue
        busy.add(follower)
        if leader not in joins:
            joins[follower] = leader
            busy.add(leader)
            bars.join(follower, leader)
    return joins
