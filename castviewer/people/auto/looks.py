"""What the tracks' faces look like, and how far each can be trusted."""

from typing import NamedTuple

import numpy as np

from castviewer.faces.built_in_embedder import NETWORK_SIZE, BuiltInEmbedder
from castviewer.faces.embedder import unit
from castviewer.faces.settings import is_built_in
from castviewer.people.auto.adaptation import steadied, steady_means, telling_texture, without_setting
from castviewer.people.auto.arrays import highest, paired_products, pooled
from castviewer.people.evidence import Evidence

_YUNET_SCORES, _BUILT_IN_SCORES = (0.55, 0.9), (0.3, 0.8)  # the detector's scores for a doubtful face and a sure one
_TEXTURE_SHARE = 0.36  # of a built-in look; the rest is the network's
_FEW_TRACKS = 3  # texture is measured from the film's mean face, which so few tracks hardly show
_SAMPLE = 400  # tracks, whose pairs show how alike strangers are
_SAMPLE_WORTH = 3  # beside pairs that share a frame
# If even the less alike pairs pass this, they may all be one person.
_MOST_GUESS, _MOST_BUILT_IN_GUESS = 0.25, 0.15
_MOST_SEEN = 0.5  # two in one frame that are more alike may be twins, or a face and its mirror


class Looks(NamedTuple):
    vectors: np.ndarray  # a unit vector for each track, or zeros
    strangers: float  # the usual dot product of two people's, in this film


class Faces:
    """Arrays have a row for each track."""

    def __init__(self, evidence: Evidence) -> None:
        film, count = evidence.cast.films[evidence.tracks[0].film], len(evidence.tracks)
        self._together = evidence.together
        self.is_built_in = film.embedder == BuiltInEmbedder.name
        scores = _BUILT_IN_SCORES if is_built_in(film.detector) else _YUNET_SCORES
        self.face_probability = np.interp([track.score for track in evidence.tracks], scores, (0, 1))
        rows, faces, vectors = evidence.described("embedding")
        qualities = np.array([face.quality for face in faces])
        worth = qualities**2 + 0.01
        self.quality = highest(qualities, rows, count)
        # A track's faces err alike, so more of them add less and less.
        self.weight = np.sqrt((np.bincount(rows, worth, count) + 1e-3) * (self.quality**2 + 0.01))
        self.weight *= 0.1 + self.face_probability
        means = pooled(vectors, rows, worth, count) if faces else np.zeros((count, 1), np.float32)
        self._parts = [unit(means)]
        if self.is_built_in and faces:
            network, texture = np.s_[:, :NETWORK_SIZE], np.s_[:, NETWORK_SIZE:]
            telling = telling_texture(steady_means(vectors[texture], rows, means[texture]), self.weight)
            self._parts = [unit(means[network]), unit(without_setting(telling, self._together, self.face_probability))]

    def looks(self, labels: np.ndarray | None = None) -> Looks:
        """Groups that are taken to be right show what varies within a person, which is then played down."""
        parts = self._parts if labels is None else [steadied(part, labels, self.weight) for part in self._parts]
        count = self.weight.sum() ** 2 / (self.weight**2).sum()
        texture = _TEXTURE_SHARE * count / (count + _FEW_TRACKS)
        shares = np.sqrt([1 - texture, texture], dtype=np.float32)
        return self.measured(unit(np.hstack([share * part for share, part in zip(shares, parts, strict=False)])))

    def measured(self, vectors: np.ndarray) -> Looks:
        """Faces that share a frame show how alike strangers are. As there may be none, so do the less alike pairs."""
        best = vectors[np.argsort(-self.weight, kind="stable")[: min(max(len(vectors) // 2, 8), _SAMPLE)]]
        pairs = (best @ best.T)[np.triu_indices(len(best), 1)]
        most = _MOST_BUILT_IN_GUESS if self.is_built_in else _MOST_GUESS
        guess = min(float(np.quantile(pairs, 0.3)), most) if len(pairs) else most
        one, other = self._together.T
        worth = self.weight[one] * self.weight[other]
        seen = np.minimum(paired_products(vectors, vectors, one, other), _MOST_SEEN)
        return Looks(vectors, float((worth @ seen + _SAMPLE_WORTH * guess) / (worth.sum() + _SAMPLE_WORTH)))
