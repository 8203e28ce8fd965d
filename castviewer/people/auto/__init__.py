"""The default method: faces, outfits and who is in the scene, each measured against this film's own strangers."""

from dataclasses import dataclass

import numpy as np
from scipy.special import expit

from castviewer.people.auto.cues import Cues
from castviewer.people.auto.listing import listed_groups, passers_by
from castviewer.people.auto.membership import confidence
from castviewer.people.auto.merging import merge, starting_labels
from castviewer.people.auto.revising import reconsidered, rescued
from castviewer.people.auto.weights import Weights
from castviewer.people.evidence import Evidence
from castviewer.people.methods import Groups, Report

_LEARNING_ODDS = 5  # groups surer than this hold too little variety to learn from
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
            distances[rows] = expit(odds.with_all(rows) / -_DISTANCE_SCALE)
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
            labels = reconsidered(cues, labels, people or 1)
        listed = listed_groups(cues, labels, people)
        kept, labels = np.unique(rescued(cues, labels, listed), return_inverse=True)
        listed = listed[kept]
        sureness = confidence(cues, stages, labels, listed)
        return Groups(np.where(listed[labels] & ~passers_by(cues, sureness), labels, -1), sureness)


AUTO = Auto()
