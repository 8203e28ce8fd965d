"""Cautious merging: the surest pairs first, and never two groups that cannot be one person."""

from collections import defaultdict
from collections.abc import Iterable

import numpy as np

from castviewer.people.auto.cues import Cues
from castviewer.people.evidence import Evidence


def compact(labels: np.ndarray) -> np.ndarray:
    """The same groups, numbered from 0."""
    return np.unique(labels, return_inverse=True)[1]


def starting_labels(evidence: Evidence) -> np.ndarray:
    """A group for each person that the user has decided on, and for each other track."""
    return compact(np.where(evidence.pinned > 0, evidence.pinned, -1 - np.arange(len(evidence.tracks))))


def merge(
    labels: np.ndarray, cues: Cues, level: float, fewest: int = 1, waiting: np.ndarray | None = None
) -> np.ndarray:
    """Merge until no pair has log odds above `level`, or only `fewest` groups are left. `waiting` tracks stay out."""
    while (count := int(labels.max()) + 1) > fewest:
        odds = cues.odds(labels)
        pairs = odds.candidates
        order = np.flatnonzero(pairs.odds > level)
        order = order[np.argsort(-pairs.odds[order], kind="stable")]
        ranked = zip(pairs.one[order].tolist(), pairs.other[order].tolist(), strict=True)
        joins = _joins(ranked, odds.faces.weight.tolist(), Bars(labels, cues.evidence, waiting), count - fewest)
        if not joins:
            break
        leaders = np.arange(count)
        leaders[list(joins)] = list(joins.values())
        labels = compact(leaders)[labels]
    return labels


class Bars:
    """Which groups cannot be one person: they share a frame, or the user has said so."""

    def __init__(self, labels: np.ndarray, evidence: Evidence, waiting: np.ndarray | None) -> None:
        self._barred: dict[int, set[int]] = defaultdict(set)
        pinned = evidence.pinned
        groups = dict(zip(pinned[pinned > 0].tolist(), labels[pinned > 0].tolist(), strict=True))
        self._decided = set(groups.values())
        rejections = [(int(labels[row]), groups[person]) for row, person in evidence.rejections if person in groups]
        self._closed = set(labels[pinned < 0 if waiting is None else waiting | (pinned < 0)].tolist())
        for one, other in labels[evidence.together].tolist() + rejections:
            self._barred[one].add(other)
            self._barred[other].add(one)

    def allow(self, one: int, other: int) -> bool:
        if one in self._closed or other in self._closed:
            return False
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
