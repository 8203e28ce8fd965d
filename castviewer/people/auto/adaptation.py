"""Adapting a description to one film, by playing down what varies within a person."""

import numpy as np

from castviewer.faces.embedder import unit
from castviewer.people.auto.arrays import pooled

_SAMPLE = 900  # rows that directions are learnt from, so that the cost stays level
_NUISANCES = 200
_LEAST_ENERGY = 0.1  # so that a few faces teach little
_CENTRING = 0.9  # what is common to all may be one person's, so not all of it is taken out
_CROWDING, _LEAST_CROWD = 30, 0.2
_BY_CHANCE, _DOUBTED_PAIRS, _MOST_SHARED = 4.0, 60, 0.9
_TEXTURE_SIZE = 300


def steadied(vectors: np.ndarray, labels: np.ndarray, weight: np.ndarray) -> np.ndarray:
    """Unit vectors, with what varies inside these groups, such as pose and light, played down."""
    residues = vectors - pooled(vectors, labels, weight, int(labels.max()) + 1)[labels]
    return unit(damped(vectors, residues * np.sqrt(weight, dtype=np.float32)[:, None]))


def steady_means(faces: np.ndarray, rows: np.ndarray, means: np.ndarray) -> np.ndarray:
    """The tracks' `means`, with what varies within tracks played down. Each of `faces` has its track in `rows`."""
    sample = slice(None, None, len(rows) // _SAMPLE + 1)
    return damped(means, faces[sample] - means[rows[sample]])


def telling_texture(means: np.ndarray, weight: np.ndarray) -> np.ndarray:
    """Each track's texture, without what is common to the film."""
    return unit(shortened(unit(means - _CENTRING * mean_face(means, weight)), _TEXTURE_SIZE))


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


def damped(vectors: np.ndarray, residues: np.ndarray) -> np.ndarray:
    """The vectors with the directions of `residues`, which vary within one person, played down."""
    directions, energies = _principal_directions(residues, _NUISANCES)
    floor = energies.sum() / _NUISANCES + _LEAST_ENERGY
    return vectors - (vectors @ directions.T) * (1 - np.sqrt(floor / (energies + floor))) @ directions


def shortened(vectors: np.ndarray, size: int) -> np.ndarray:
    """At most `size` numbers, with much the same dot products."""
    directions = _principal_directions(vectors, size)[0]
    return vectors @ directions.T if len(directions) else vectors[:, :1]


def mean_face(vectors: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """The mean face, with each look counted about once. A plain mean would be the lead's, and leave them no look."""
    vectors, weights = (each[:: len(vectors) // _SAMPLE + 1] for each in (vectors, weights + 1e-6))
    closeness = np.exp(_CROWDING * (unit(vectors) @ unit(vectors).T - 1))
    np.fill_diagonal(closeness, 0)
    crowds = closeness @ weights + 1e-30
    usual = np.quantile(crowds, 0.5, weights=weights, method="inverted_cdf")
    return np.average(vectors, axis=0, weights=weights / (crowds / usual + _LEAST_CROWD)).astype(np.float32)


def _principal_directions(rows: np.ndarray, most: int) -> tuple[np.ndarray, np.ndarray]:
    """The strongest directions (as rows) of an even sample of `rows`, and the energy along each."""
    sample = rows[:: len(rows) // _SAMPLE + 1]
    is_wide = len(sample) < sample.shape[1]  # the smaller of the two products has the same energies
    energies, axes = np.linalg.eigh(sample @ sample.T if is_wide else sample.T @ sample)
    strongest = np.flatnonzero(energies > 1e-5)[-most:]
    directions = axes[:, strongest].T
    return unit(directions @ sample) if is_wide else directions, energies[strongest]
