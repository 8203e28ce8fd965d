"""Everything that `auto` knows about some tracks."""

from copy import copy

import numpy as np

from castviewer.people.auto.arrays import paired_products, reduced
from castviewer.people.auto.context import Links, context_links, track_outfits
from castviewer.people.auto.faces import FaceCue, Faces
from castviewer.people.auto.neighbours import nearest
from castviewer.people.auto.odds import GroupOdds
from castviewer.people.auto.weights import BUILT_IN_WEIGHTS, MODEL_WEIGHTS, Weights
from castviewer.people.evidence import Evidence

_MATCHES = 12
_USUAL_AGREEMENT, _PRIOR_WORTH = 0.6, 20.0  # how often faces bear links out, and what that knowledge is worth
_MOST_LINK_WORTH = 4.0


class Cues:
    def __init__(self, evidence: Evidence, weights: Weights | None = None) -> None:
        self.evidence = evidence
        self.face = FaceCue(evidence)
        self.weights = weights or (BUILT_IN_WEIGHTS if self.face.is_learnt else MODEL_WEIGHTS)
        self.faces = self.face.faces
        self._context = self._borne_out(context_links(evidence, track_outfits(evidence), self.weights))
        self.links = self._with_matches() if self.face.is_learnt else self._context
        self._last: tuple[np.ndarray, Faces, GroupOdds] | None = None

    def learn_from(self, labels: np.ndarray) -> None:
        """With no model, groups that are taken to be right show what varies within one person."""
        if self.face.is_learnt:
            self.faces = self.face.relearnt(labels)
            self.links = self._with_matches()

    def faces_alone(self) -> "Cues":
        """For a second opinion: cues that misled the grouping would agree with it."""
        alone = copy(self)
        alone.faces, alone.links, alone._last = self.face.faces, Links(*(part[:0] for part in self.links)), None
        return alone

    def odds(self, labels: np.ndarray) -> GroupOdds:
        """Between the groups that `labels`, counting from 0, put the tracks in."""
        if self._last is None or self._last[0] is not labels or self._last[1] is not self.faces:
            self._last = labels, self.faces, GroupOdds(self.faces, self.links, self.weights, labels)
        return self._last[2]

    def _borne_out(self, context: Links) -> Links:
        """The context's links, weakened if clear faces often contradict them: everyone may be in uniform."""
        source, target, odds = context
        known = self.faces.known(self.weights)
        worth = known[source] * known[target] * np.minimum(odds, _MOST_LINK_WORTH)
        agreeing = paired_products(*self.faces.sides(self.weights), source, target) > self.weights.agreeing
        agreement = (worth @ agreeing + _PRIOR_WORTH * _USUAL_AGREEMENT) / (worth.sum() + _PRIOR_WORTH)
        return Links(source, target, odds * min(agreement / _USUAL_AGREEMENT, 1) ** 2)

    def _with_matches(self) -> Links:
        """The context's links, and links between close faces: two in the same pose may match where means do not."""
        first, second = self.faces.sides(self.weights)
        source, target = nearest(first, second, _MATCHES)
        similarity = paired_products(first, second, source, target)
        face_probability = np.sqrt(self.face.face_probability[source] * self.face.face_probability[target])
        odds = self.weights.match * np.maximum(similarity - self.weights.match_bar, 0) * face_probability
        count, context = len(first), self._context
        pairs = np.append(source * count + target, context.source * count + context.target)
        pairs, odds = reduced(np.add, pairs, np.append(odds, context.odds))
        return Links(*np.divmod(pairs, count), odds)
