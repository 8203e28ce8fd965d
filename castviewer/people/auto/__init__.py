"""The default method: faces, outfits and staging, each measured against this film's own strangers."""

import numpy as np

from castviewer.faces.texture import TextureEmbedder
from castviewer.people.auto import weights as presets
from castviewer.people.auto.context import context_links
from castviewer.people.auto.faces import FaceCue
from castviewer.people.auto.merging import merge, starting_labels
from castviewer.people.auto.odds import GroupOdds
from castviewer.people.evidence import Evidence
from castviewer.people.methods import Groups, Report

_LEVELS = (10, 7, 5, 3.5, 2.5, 1.5, 0.7, 0)
_RELEARNING_LEVELS = (2.5, 0.7)


class Cues:
    def __init__(self, evidence: Evidence) -> None:
        self.is_learnt = evidence.cast.films[evidence.tracks[0].film].embedder == TextureEmbedder.name
        self.weights = presets.BUILT_IN if self.is_learnt else presets.WITH_MODEL
        self.face = FaceCue(evidence, self.weights, self.is_learnt)
        self.faces = self.face.faces
        self.links = context_links(evidence, self.weights)

    def odds(self, labels: np.ndarray, count: int) -> GroupOdds:
        return GroupOdds(self.faces, self.links, self.weights, labels, count)


class Auto:
    def distances(self, evidence: Evidence, report: Report) -> np.ndarray:
        count = len(evidence.tracks)
        odds = Cues(evidence).odds(np.arange(count), count).matrix()
        distances = 1 / (1 + np.exp(np.minimum(odds, 100) / 4))
        np.fill_diagonal(distances, 0)
        return distances

    def group(self, evidence: Evidence, people: int | None, report: Report) -> Groups:
        cues = Cues(evidence)
        labels = starting_labels(evidence)
        for step, level in enumerate(_LEVELS):
            labels = merge(labels, cues.odds, evidence, [level], lambda: report(step / len(_LEVELS)))
            if cues.is_learnt and level in _RELEARNING_LEVELS:
                cues.faces = cues.face.relearnt(labels)
        standing = cues.face.clarity * cues.face.belief
        best = np.zeros(labels.max() + 1)
        np.maximum.at(best, labels, standing)
        seconds = np.bincount(labels, evidence.durations * cues.face.belief)
        reference = np.quantile(standing, 0.9, weights=evidence.durations * standing + 1e-9, method="inverted_cdf")
        listed = best * np.minimum(seconds / 2, 4) ** 0.25 >= cues.weights.listing * max(reference, 0.3)
        return Groups(np.where(listed[labels], labels, -1), standing)


AUTO = Auto()
