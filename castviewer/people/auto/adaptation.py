"""Adapting the built-in embedding to one film, by suppressing what varies within a person."""

import numpy as np

from castviewer.faces.embedder import unit
from castviewer.people.auto.arrays import pooled

_NETWORK_SHARE = 0.64
_NETWORK_STRANGERS = 0.35  # the cosine of two strangers, which is much the same in every film
_SAMPLE_FACES = 2000
_USUAL_VARIETY = 0.12  # within tracks
_STILLS_GAIN = 0.75  # stills have no variety, and so teach nothing to play down
_CENTRING = 0.9  # what is common to all may be one person's, so not all of it is taken out
_SAMPLE = 900  # rows that directions are learnt from, so that the cost stays level
_NUISANCES = 100
_CROWDING, _LEAST_CROWD = 30, 0.2
_BY_CHANCE, _DOUBTED_PAIRS, _MOST_SHARED = 4.0, 60, 0.9
_KEPT_DIRECTIONS = 400


class LearntLooks:
    """The network's part has a scale of its own, which holds even if the film has one person. The texture has none,
    and says only how a face differs from the film's others."""

    def __init__(self, network: np.ndarray, texture: np.ndarray, variety: float) -> None:
        """A row for each track. `network` may have no columns."""
        self._parts = [unit(network), texture] if network.size else [texture]
        share = _NETWORK_SHARE if network.size else 0.0
        self._scales = np.sqrt([share, 1 - share], dtype=np.float32)[-len(self._parts) :]
        self.strangers = share * _NETWORK_STRANGERS
        self.gain = float(np.interp(variety, (0, _USUAL_VARIETY), (_STILLS_GAIN, 1)))
        self.means = self._joined(self._parts)

    def relearnt(self, labels: np.ndarray, weight: np.ndarray) -> np.ndarray:
        """`means`, with what varies inside these groups, such as pose and light, played down."""

        def steadied(part: np.ndarray) -> np.ndarray:
            residues = part - pooled(part, labels, weight, int(labels.max()) + 1)[labels]
            return unit(damped(part, residues * np.sqrt(weight, dtype=np.float32)[:, None]))

        return self._joined([steadied(part) for part in self._parts])

    def _joined(self, parts: list[np.ndarray]) -> np.ndarray:
        return np.hstack([scale * part for scale, part in zip(self._scales, parts, strict=True)])


def telling_texture(
    vectors: np.ndarray,
    rows: np.ndarray,
    means: np.ndarray,
    face_probability: np.ndarray,
    weight: np.ndarray,
    together: np.ndarray,
) -> tuple[np.ndarray, float]:
    """Each track's texture without what varies in tracks or is common to a frame or the film; and how much varies.

    `vectors` has a row for each face, whose track is in `rows`. The other arrays have one for each track.
    """
    sample = slice(None, None, len(rows) // _SAMPLE_FACES + 1)
    scale = 1 / (np.linalg.norm(vectors[:1]) + 1e-9)  # the texture's share of every embedding is the same
    residues = (vectors[sample] - means[rows[sample]]) * (scale * face_probability[rows[sample], None])
    means = damped(means, residues.astype(np.float32))
    means = unit(shortened(unit(means - _CENTRING * mean_face(means, weight * face_probability))))
    variety = np.vdot(residues, residues) / (np.sum(face_probability[rows[sample]] ** 2) + 1e-9)
    return unit(without_setting(means, together, face_probability)), float(variety)


def principal_directions(rows: np.ndarray, most: int) -> tuple[np.ndarray, np.ndarray]:
    """The strongest directions (as rows) of an even sample of `rows`, and the energy along each."""
    sample = rows[:: len(rows) // _SAMPLE + 1]
    energies, mixes = np.linalg.eigh(sample @ sample.T)
    strongest = np.flatnonzero(energies > 1e-6)[-most:]
    return unit(mixes[:, strongest].T @ sample), energies[strongest]


def damped(vectors: np.ndarray, residues: np.ndarray) -> np.ndarray:
    """The vectors with the directions of `residues`, which vary within one person, played down."""
    directions, energies = principal_directions(residues, _NUISANCES)
    if not len(energies):
        return vectors
    floor = energies.sum() / _NUISANCES
    return vectors - (vectors @ directions.T) * (1 - np.sqrt(floor / (energies + floor))) @ directions


def mean_face(vectors: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """The mean face, with each look counted about once. A plain mean would be the lead's, and leave them no look."""
    vectors, weights = (each[:: len(vectors) // _SAMPLE + 1] for each in (vectors, weights + 1e-6))
    closeness = np.exp(_CROWDING * (unit(vectors) @ unit(vectors).T - 1))
    np.fill_diagonal(closeness, 0)
    crowds = closeness @ weights + 1e-30
    usual = np.quantile(crowds, 0.5, weights=weights, method="inverted_cdf")
    return np.average(vectors, axis=0, weights=weights / (crowds / usual + _LEAST_CROWD)).astype(np.float32)


def without_setting(vectors: np.ndarray, together: np.ndarray, face_probability: np.ndarray) -> np.ndarray:
    """With what faces in one frame have in common played down: that is the scene's light and grain, and nobody's."""
    together = together[:: len(together) // _SAMPLE + 1]
    worth = face_probability[together].prod(axis=1).astype(np.float32)
    common = (vectors[together[:, 0]] * worth[:, None]).T @ vectors[together[:, 1]]
    energies, directions = np.linalg.eigh(common + common.T)
    energies, directions = energies[energies > _BY_CHANCE], directions[:, energies > _BY_CHANCE]
    along = vectors @ directions
    shares = (
        energies / (2 * worth.sum() + _DOUBTED_PAIRS) / np.average(along**2, axis=0, weights=face_probability**2 + 1e-9)
    )
    return vectors - along * (1 - np.sqrt(1 - np.minimum(shares, _MOST_SHARED), dtype=np.float32)) @ directions.T


def shortened(vectors: np.ndarray) -> np.ndarray:
    """Fewer numbers with much the same dot products."""
    directions = principal_directions(vectors, _KEPT_DIRECTIONS)[0]
    return vectors @ directions.T if len(directions) else vectors[:, :1]
