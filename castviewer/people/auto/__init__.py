"""The default method: faces, outfits and staging, each measured against this film's own strangers."""

from dataclasses import dataclass

import numpy as np

from castviewer.people.auto.arrays import chance
from castviewer.people.auto.confidence import confidence
from castviewer.people.auto.cues import Cues
from castviewer.people.auto.fit import Fit, fit
from castviewer.people.auto.listing import listed_groups
from castviewer.people.auto.merging import compact, merge, starting_labels
from castviewer.people.auto.presence import presence_links
from castviewer.people.auto.weights import Weights
from castviewer.people.evidence import Evidence
from castviewer.people.methods import Groups, Report

_LEARNING_ODDS = 5  # groups surer than this hold too little variety to learn from
_FORCED_ODDS = -3.0
_GLIMPSE_BELIEF, _GLIMPSE_SECONDS = 0.6, 0.45
_MOVING_MARGIN = 1.0
_PLAIN_ODDS, _RARE_MEETINGS = 6.0, 0.34
_DISTANCE_SCALE = 4.0
_BLOCK = 500


@dataclass(frozen=True)
class Auto:
    weights: Weights | None = None  # by default, those for the project's models

    def distances(self, evidence: Evidence, report: Report) -> np.ndarray:
        count = len(evidence.tracks)
        odds, distances = Cues(evidence, self.weights).odds(np.arange(count)), np.empty((count, count), np.float32)
        for rows in np.array_split(np.arange(count), count // _BLOCK + 1):
            report(rows[0] / count)
            distances[rows] = chance(odds.with_all(rows) / -_DISTANCE_SCALE)
        np.fill_diagonal(distances, 0)
        return distances

    def group(self, evidence: Evidence, people: int | None, report: Report) -> Groups:
        cues = Cues(evidence, self.weights)
        labels, stages = starting_labels(evidence), {}
        for step, level in enumerate(cues.weights.levels):
            report(step / len(cues.weights.levels))
            labels = stages[level] = merge(labels, cues, level, fewest=people or 1)
            if level <= _LEARNING_ODDS:
                cues.learn_from(labels)
        if labels.max() >= (people or 1):
            labels = _reconsidered(cues, labels, people or 1)
        listed = listed_groups(cues, labels, people)
        kept, labels = np.unique(_rescued(cues, labels, listed), return_inverse=True)
        listed = listed[kept]
        return Groups(np.where(listed[labels], labels, -1), confidence(cues, stages, labels, listed))


def _reconsidered(cues: Cues, labels: np.ndarray, fewest: int) -> np.ndarray:
    """A glimpse that joined the wrong group must not keep apart two that share no other frame: they join last."""
    labels = _settled(cues, labels)
    late = _glimpses(cues) | _obstacles(cues, labels)
    labels = compact(np.where(late, -1 - np.arange(len(labels)), labels))
    labels = merge(labels, cues, 0, fewest, waiting=late)
    for level in cues.weights.levels[1::2]:
        labels = merge(labels, cues, level, fewest)
    return labels


def _glimpses(cues: Cues) -> np.ndarray:
    """The brief or doubtful tracks that share a frame with another."""
    evidence = cues.evidence
    slight = (cues.face.belief < _GLIMPSE_BELIEF) | (evidence.durations < _GLIMPSE_SECONDS)
    return slight & (evidence.pinned == 0) & np.isin(np.arange(len(slight)), evidence.together)


def _obstacles(cues: Cues, labels: np.ndarray) -> np.ndarray:
    """The few tracks that keep apart two groups which are plainly one person: a mirror, a photo, or a mistake."""
    evidence = cues.evidence
    one, other = evidence.together.T
    lesser = np.where(cues.faces.weight[one] < cues.faces.weight[other], one, other)
    sizes = np.bincount(labels)
    low, high = np.sort(labels[evidence.together], axis=1).T
    _, pair, meetings = np.unique(low * len(sizes) + high, return_inverse=True, return_counts=True)
    is_rare = meetings[pair] <= _RARE_MEETINGS * np.minimum(sizes[low], sizes[high])
    is_plain = cues.odds(labels).between(low, high) > _PLAIN_ODDS
    return np.isin(np.arange(len(labels)), lesser[is_rare & is_plain]) & (evidence.pinned == 0)


def _settled(cues: Cues, labels: np.ndarray) -> np.ndarray:
    """A track that joined early, on little evidence, moves if it now clearly fits another person better."""
    fits = fit(cues, labels, listed_groups(cues, labels))
    return compact(_moved(cues, labels, fits, fits.rival_odds > np.maximum(fits.own + _MOVING_MARGIN, 0)))


def _rescued(cues: Cues, labels: np.ndarray, listed: np.ndarray) -> np.ndarray:
    """Turned heads gather in groups that are not listed. Those that clearly fit a person go there.

    A clear face that is not listed only because the number of people was given needs less.
    """
    fits = fit(cues, labels, listed, presence_links(cues))
    needed = np.where(listed_groups(cues, labels)[labels], _FORCED_ODDS, _MOVING_MARGIN)
    return _moved(cues, labels, fits, ~listed[labels] & (fits.rival_odds > needed))


def _moved(cues: Cues, labels: np.ndarray, fits: Fit, moving: np.ndarray) -> np.ndarray:
    """With those tracks in their rival groups, unless the user or a shared frame speaks against it."""
    evidence = cues.evidence
    moving = moving & (evidence.pinned == 0)
    moving[[row for row, _ in evidence.rejections]] = False
    moved = np.where(moving, fits.rival, labels)
    one, other = evidence.together[moved[evidence.together[:, 0]] == moved[evidence.together[:, 1]]].T
    worse = np.where(fits.rival_odds[one] < fits.rival_odds[other], one, other)
    moved[worse] = labels[worse]
    return moved


AUTO = Auto()
