"""Learning from one film which parts of the built-in embedding tell its people apart."""

import numpy as np

from castviewer.faces.embedder import unit

_SAMPLE = 900  # rows that directions are learnt from, so that the cost stays level
_NUISANCES = 100
_CROWDING, _LEAST_CROWD = 30, 0.2
_BY_CHANCE, _DOUBTED_PAIRS, _MOST_SHARED = 4.0, 60, 0.9
_KEPT_DIRECTIONS = 400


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


def anybody(vectors: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """The mean face, with each look counted about once. A plain mean would be the lead's, and leave them no look."""
    vectors, weights = (each[:: len(vectors) // _SAMPLE + 1] for each in (vectors, weights + 1e-6))
    closeness = np.exp(_CROWDING * (unit(vectors) @ unit(vectors).T - 1))
    np.fill_diagonal(closeness, 0)
    crowds = closeness @ weights + 1e-30
    usual = np.quantile(crowds, 0.5, weights=weights, method="inverted_cdf")
    return np.average(vectors, axis=0, weights=weights / (crowds / usual + _LEAST_CROWD)).astype(np.float32)


def without_setting(vectors: np.ndarray, together: np.ndarray, belief: np.ndarray) -> np.ndarray:
    """With what faces in one frame have in common played down: that is the scene's light and grain, and nobody's."""
    together = together[:: len(together) // _SAMPLE + 1]
    worth = belief[together].prod(axis=1).astype(np.float32)
    common = (vectors[together[:, 0]] * worth[:, None]).T @ vectors[together[:, 1]]
    energies, directions = np.linalg.eigh(common + common.T)
    energies, directions = energies[energies > _BY_CHANCE], directions[:, energies > _BY_CHANCE]
    along = vectors @ directions
    shares = energies / (2 * worth.sum() + _DOUBTED_PAIRS) / np.average(along**2, axis=0, weights=belief**2 + 1e-9)
    return vectors - along * (1 - np.sqrt(1 - np.minimum(shares, _MOST_SHARED), dtype=np.float32)) @ directions.T


def shortened(vectors: np.ndarray) -> np.ndarray:
    """Fewer numbers with much the same dot products."""
    directions = principal_directions(vectors, _KEPT_DIRECTIONS)[0]
    return vectors @ directions.T if len(directions) else vectors[:, :1]
