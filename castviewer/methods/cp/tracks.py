"""A track as a compact set of profiles and covariances, and the distances between tracks (equation 8)."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from castviewer.methods.cp.distances import diagonality, sum_without_worst
from castviewer.methods.cp.features import FEATURES, REGIONS, region_covariances
from castviewer.methods.cp.packed import MOST_MEMBERS, least_scores, listed, pack, unpack
from castviewer.methods.cp.pham import covariance_profile
from castviewer.methods.cp.pruning import Descriptor, candidate_pairs, estimate_the_rest, rough_distances
from castviewer.methods.kernels import Progress, in_blocks

_SWEEPS = 5
_ROWS, _COLUMNS = np.triu_indices(FEATURES)
_MULTIPLICITY = np.where(_ROWS == _COLUMNS, 1, 2)


class Explanation(NamedTuple):
    """Why two tracks are as far apart as they are."""

    distance: float
    regions: tuple[tuple[float, float, float, float], ...]
    """Five (x, y, width, height), as fractions of the crop."""
    scores: np.ndarray
    """Shape (5,): equation 6 for each region."""
    dropped: int
    """The worst region, which the distance leaves out."""
    transformed: np.ndarray
    """Shape (5, 40, 40): the VᵀCV behind each score, scaled to a unit diagonal, so from -1 to 1."""


def describe(crops: Iterable[ArrayLike]) -> Descriptor:
    """A track's profiles, covariances (upper triangles), their log determinants, and a sketch for pruning."""
    families = region_covariances(crops)
    if families.shape[1] > MOST_MEMBERS:
        runs = np.array_split(families, MOST_MEMBERS, axis=1)
        families = np.stack([run.mean(axis=1) for run in runs], axis=1)
    packed = pack(families)
    stored = unpack(packed)
    profiles = np.array([covariance_profile(family, sweeps=_SWEEPS) for family in stored], dtype=np.float16)
    values, vectors = np.linalg.eigh(families.mean(axis=1))
    logs = np.log(values)
    sketch = (vectors * (logs - logs.mean(axis=1, keepdims=True))[:, None]) @ vectors.mT
    return {
        "profiles": profiles,
        "profile_log_dets": np.linalg.slogdet(profiles.astype(float)).logabsdet,
        "covariances": packed,
        "log_dets": np.linalg.slogdet(stored).logabsdet,
        "sketch": (sketch[:, _ROWS, _COLUMNS] * np.sqrt(_MULTIPLICITY)).astype(np.float16).ravel(),
    }


def distances(tracks: Sequence[Descriptor], progress: Progress | None, exact: bool) -> np.ndarray:
    """Equation 8 for every pair, or for each track's likely neighbours with an estimate for the rest."""
    if exact:
        first, second = np.triu_indices(len(tracks), 1)
        result = np.zeros((len(tracks), len(tracks)), dtype=np.float32)
        measured = _measure(tracks, first, second, progress)
    else:
        result = rough_distances(np.array([track["sketch"] for track in tracks], dtype=np.float32))
        first, second = candidate_pairs(result)
        measured = _measure(tracks, first, second, progress)
        estimate_the_rest(result, first, second, measured)
    result[first, second] = result[second, first] = measured
    return result


def explain_pair(first: Descriptor, second: Descriptor) -> Explanation:
    """The five regions' scores for two tracks described for "cp", and the matrices that gave them."""
    if "profiles" not in first or "profiles" not in second:
        raise ValueError("Only tracks described for the method cp can be explained.")
    both_ways = []
    for owner, other in ((first, second), (second, first)):
        profiles = owner["profiles"].astype(float)[:, None]
        both_ways.append(profiles.mT @ unpack(other["covariances"]) @ profiles)
    transformed = np.concatenate(both_ways, axis=1)
    member_scores = diagonality(np.eye(FEATURES), transformed)
    scores = member_scores.min(axis=1)
    best = transformed[np.arange(len(REGIONS)), member_scores.argmin(axis=1)]
    scale = np.einsum("rii->ri", best) ** -0.5
    best *= scale[:, None] * scale[..., None]
    return Explanation(float(sum_without_worst(scores)), REGIONS, scores, int(scores.argmax()), best)


def _measure(
    tracks: Sequence[Descriptor], first: np.ndarray, second: np.ndarray, progress: Progress | None
) -> np.ndarray:
    """Equation 8 for the pairs (first[p], second[p])."""
    owners, others = np.concatenate([first, second]), np.concatenate([second, first])
    order = np.argsort(owners, kind="stable")
    edges = np.searchsorted(owners[order], np.arange(len(tracks) + 1))
    scores = np.empty((len(REGIONS), len(owners)), dtype=np.float32)
    families = listed([(track["covariances"], track["log_dets"]) for track in tracks])

    def score_profiles(start: int, stop: int) -> None:
        for index in range(start, stop):
            track, pairs = tracks[index], order[edges[index] : edges[index + 1]]
            least = least_scores(track["profiles"].astype(np.float32), families, others[pairs])
            scores[:, pairs] = least - 2 * track["profile_log_dets"][:, None]

    in_blocks(score_profiles, len(tracks), progress)
    return sum_without_worst(np.minimum(scores[:, : len(first)], scores[:, len(first) :]).clip(0))
