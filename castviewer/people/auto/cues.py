"""Everything that `auto` knows about some tracks, before any are grouped."""

from copy import copy

import numpy as np

from castviewer.people.auto.arrays import compact, paired_products
from castviewer.people.auto.looks import Faces, Looks
from castviewer.people.auto.neighbours import nearest
from castviewer.people.auto.scenes import Scenes
from castviewer.people.auto.weights import Weights, fitted
from castviewer.people.evidence import Evidence

MATCHES = 20  # the most alike tracks that are kept for each
_OTHER_SCENE_SECONDS = 30
_USUAL_CONSTANCY, _USUAL_WORTH = 0.3, 0.1  # for a film with too few scenes to tell


class Cues:
    """Nothing changes it: its methods give new cues."""

    def __init__(self, evidence: Evidence, weights: Weights | None = None) -> None:
        self.evidence = evidence
        self.films = compact(np.array([track.film for track in evidence.tracks]))
        self.faces, self.scenes = Faces(evidence), Scenes(evidence)
        self.outfits = Looks(self.scenes.colours, 0.0)
        self._weigh(weights or fitted(self.faces.is_built_in))
        self._look(self.faces.looks())

    def weighed(self, weights: Weights) -> "Cues":
        cues = copy(self)
        cues._weigh(weights)
        return cues

    def with_looks(self, looks: Looks) -> "Cues":
        """With another description of the faces, which `faces.measured` makes from unit vectors."""
        cues = copy(self)
        cues._look(looks)
        return cues

    def adapted(self, labels: np.ndarray) -> "Cues":
        """The built-in looks gain from groups that are taken to be right. A downloaded embedder's lose."""
        return self.with_looks(self.faces.looks(labels)) if self.faces.is_built_in else self

    def _weigh(self, weights: Weights) -> None:
        self.weights, self.links = weights, self.scenes.links(weights.scene)

    def _look(self, looks: Looks) -> None:
        self.looks = looks
        vectors, strangers = looks
        source, target = nearest(vectors, MATCHES)
        self.matches = source, target, (paired_products(vectors, vectors, source, target) - strangers) / (1 - strangers)
        self.outfit_constancy = self._outfit_constancy()

    def _outfit_constancy(self) -> float:
        """How alike the outfits of like faces in different scenes are: high in costume, low over several episodes."""
        source, target, likeness = self.matches
        is_apart = np.abs(self.evidence.gaps(source, target)[0]) > _OTHER_SCENE_SECONDS
        is_apart |= self.films[source] != self.films[target]
        worth = np.maximum(likeness, 0) ** 4 * is_apart * self.faces.weight[source] * self.faces.weight[target]
        alike = paired_products(self.outfits.vectors, self.outfits.vectors, source, target)
        return float((worth @ alike + _USUAL_WORTH * _USUAL_CONSTANCY) / (worth.sum() + _USUAL_WORTH))
