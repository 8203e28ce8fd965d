"""The face cue: each track's mean embedding, and how alike strangers are in this film."""

from dataclasses import dataclass, replace

import numpy as np

from castviewer.faces.built_in_embedder import NETWORK_SIZE, BuiltInEmbedder
from castviewer.faces.settings import is_built_in
from castviewer.people.auto.adaptation import LearntLooks, telling_texture
from castviewer.people.auto.arrays import pooled
from castviewer.people.auto.weights import Weights
from castviewer.people.evidence import Evidence

_YUNET_SCORES, _BUILT_IN_SCORES = (0.55, 0.9), (0.3, 0.8)  # the detector's scores for a doubtful face and a sure one
_CLEAR_QUALITY = 0.75
_SAMPLE = 400  # tracks, whose pairs show how alike strangers are
_PRIOR_PAIRS = 6  # what that sample is worth beside pairs that share a frame
_MOST_STRANGER_SIMILARITY = 0.3  # of the similarity within tracks


@dataclass(frozen=True)
class Faces:
    """A row for each track, or for each group of tracks."""

    means: np.ndarray  # the weighted mean of its faces' unit vectors
    weight: np.ndarray  # how much evidence that is
    poorness: np.ndarray  # 0 for a clear face, 1 for one that nobody could place
    doubt: np.ndarray  # 0 for what is surely a face, 1 for what is probably none
    strangers: float  # the dot product of two clear strangers' vectors
    gain: float  # how far similarity can be trusted, at most 1

    def pooled(self, labels: np.ndarray) -> "Faces":
        """The same for groups."""
        count = int(labels.max()) + 1
        means, poorness, doubt = (
            pooled(each, labels, self.weight, count) for each in (self.means, self.poorness, self.doubt)
        )
        return replace(
            self, means=means, weight=np.bincount(labels, self.weight, count), poorness=poorness, doubt=doubt
        )

    def known(self, weights: Weights) -> np.ndarray:
        """0 to 1: how well the look is known. Many poor faces err alike, so they never add up to a clear one."""
        return self.weight / (self.weight + weights.half_known) * (1 - weights.poor_limit * self.poorness)

    def sides(self, weights: Weights) -> tuple[np.ndarray, np.ndarray]:
        """Two sets of vectors. One row's first, dotted with another's second, is their similarity: about 0 for
        strangers and 1 for one and the same face, whatever the embedder's own range."""
        poorness = self.poorness * np.sqrt(weights.poor_similarity * (1 - self.strangers))
        spread = np.einsum("ij,ij->i", self.means, self.means) - self.strangers
        lengths = np.sqrt(np.maximum(spread, weights.least_spread * (1 - self.strangers)))[:, None]
        ones = np.ones(len(poorness))
        first = np.column_stack([self.means, poorness, self.strangers * ones]) / (lengths / self.gain)
        second = np.column_stack([self.means, -poorness, -ones]) / lengths
        return first.astype(np.float32), second.astype(np.float32)


class FaceCue:
    def __init__(self, evidence: Evidence) -> None:
        film = evidence.cast.films[evidence.tracks[0].film]
        self.embedder = film.embedder
        self.is_learnt = self.embedder == BuiltInEmbedder.name
        self._rows, faces, vectors = evidence.described("embedding")
        self._vectors = vectors if faces else np.zeros((0, 1), np.float32)
        self._evidence = evidence
        count = len(evidence.tracks)
        self._clarity = np.minimum(np.array([face.quality for face in faces]) / _CLEAR_QUALITY, 1) + 1e-3
        self._means = pooled(self._vectors, self._rows, self._clarity, count)
        totals = np.bincount(self._rows, self._clarity, count)
        self.clarity = np.zeros(count)
        np.maximum.at(self.clarity, self._rows, self._clarity)
        scores = _BUILT_IN_SCORES if is_built_in(film.detector) else _YUNET_SCORES
        self.face_probability = np.interp([track.score for track in evidence.tracks], scores, (0, 1))
        self._weight = np.sqrt(self.clarity * totals) * (0.1 + self.face_probability) + 1e-3
        if self.is_learnt:
            self._looks = self._learnt_looks()
            means, strangers, gain = self._looks.means, self._looks.strangers, self._looks.gain
        else:
            means, strangers, gain = self._means, self._strangers(), 1.0
        self.faces = Faces(means, self._weight, 1 - self.clarity, 1 - self.face_probability, strangers, gain)

    def relearnt(self, labels: np.ndarray) -> Faces:
        """A learnt cue's faces, improved by taking these groups to be right."""
        return replace(self.faces, means=self._looks.relearnt(labels, self._weight))

    def _learnt_looks(self) -> LearntLooks:
        split = NETWORK_SIZE if len(self._rows) else 0
        vectors, means, together = self._vectors[:, split:], self._means[:, split:], self._evidence.together
        texture = telling_texture(vectors, self._rows, means, self.face_probability, self._weight, together)
        return LearntLooks(self._means[:, :split], *texture)

    def _strangers(self) -> float:
        """From faces that share a frame; and, as there may be none, from the less alike of all pairs."""
        means, trust = self._means, self.clarity * self.face_probability
        sample = np.argsort(-trust, kind="stable")[: min(max(len(means) // 2, 8), _SAMPLE)]
        pairs = (means[sample] @ means[sample].T)[np.triu_indices(len(sample), 1)]
        same_track = self._rows[1:] == self._rows[:-1]
        within = np.einsum("ij,ij->i", self._vectors[1:][same_track], self._vectors[:-1][same_track])
        # If even the least alike pairs are nearly as alike as one track's faces, the film has one person.
        ceiling = _MOST_STRANGER_SIMILARITY * (np.median(within) if len(within) else 0.7)
        guess = min(np.quantile(pairs, 0.3), ceiling) if len(pairs) else ceiling
        one, other = self._evidence.together.T
        worth = trust[one] * trust[other]
        seen = np.minimum(np.einsum("ij,ij->i", means[one], means[other]), 2 * ceiling)
        return float((worth @ seen + _PRIOR_PAIRS * guess) / (worth.sum() + _PRIOR_PAIRS))
