"""A track as a compact set of profiles and covariances, and the distances between tracks (equation 8)."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from castviewer.methods.cp.distances import diagonality, sum_without_worst
from castviewer.methods.cp.features import FEATURES, REGIONS, TRACKS, region_covariances
from castviewer.methods.cp.pham import covariance_profile
from castviewer.methods.cp.pruning import Descriptor, candidate_pairs, estimate_the_rest, rough_distances
from castviewer.methods.kernels import Progress, in_blocks, kernel

MOST_MEMBERS = 4
"""A longer track is averaged, in runs of consecutive frames, down to this many covariances a region."""

_SWEEPS = 5
_ROWS, _COLUMNS = np.triu_indices(FEATURES)
_MULTIPLICITY = np.where(_ROWS == _COLUMNS, 1, 2)
# No entry exceeds the trace, so this fixed point fits 16 bits, and its rounding is far below the ridge.
_FIXED_POINT = np.iinfo(np.int16).max / (FEATURES + TRACKS.ridge)
_PARTNERS_AT_ONCE = 16  # their covariances then stay in the processor's cache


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
    packed = np.rint(families[..., _ROWS, _COLUMNS] * _FIXED_POINT).astype(np.int16, order="C")
    stored = _unpack(packed)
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
        both_ways.append(profiles.mT @ _unpack(other["covariances"]) @ profiles)
    transformed = np.concatenate(both_ways, axis=1)
    member_scores = diagonality(np.eye(FEATURES), transformed)
    scores = member_scores.min(axis=1)
    best = transformed[np.arange(len(REGIONS)), member_scores.argmin(axis=1)]
    scale = np.einsum("rii->ri", best) ** -0.5
    best *= scale[:, None] * scale[..., None]
    return Explanation(float(sum_without_worst(scores)), REGIONS, scores, int(scores.argmax()), best)


def _unpack(packed: np.ndarray) -> np.ndarray:
    matrices = np.empty((*packed.shape[:-1], FEATURES, FEATURES))
    matrices[..., _ROWS, _COLUMNS] = matrices[..., _COLUMNS, _ROWS] = packed / _FIXED_POINT
    return matrices


def _measure(
    tracks: Sequence[Descriptor], first: np.ndarray, second: np.ndarray, progress: Progress | None
) -> np.ndarray:
    """Equation 8 for the pairs (first[p], second[p])."""
    owners, others = np.concatenate([first, second]), np.concatenate([second, first])
    order = np.argsort(owners, kind="stable")
    edges = np.searchsorted(owners[order], np.arange(len(tracks) + 1))
    scores = np.empty((len(REGIONS), len(owners)), dtype=np.float32)

    def score_profiles(start: int, stop: int) -> None:
        for index in range(start, stop):
            track = tracks[index]
            weights = _quadratic_weights(track["profiles"].astype(np.float32))
            for at in range(edges[index], edges[index + 1], _PARTNERS_AT_ONCE):
                pairs = order[at : min(at + _PARTNERS_AT_ONCE, edges[index + 1])]
                partners = [tracks[other] for other in others[pairs]]
                scores[:, pairs] = _family_scores(weights, track["profile_log_dets"], partners)

    in_blocks(score_profiles, len(tracks), progress)
    return sum_without_worst(np.minimum(scores[:, : len(first)], scores[:, len(first) :]).clip(0))


def _family_scores(weights: np.ndarray, profile_log_dets: np.ndarray, partners: list[Descriptor]) -> np.ndarray:
    """Equation 5 as one matrix product: score = Σⱼ log vⱼᵀCvⱼ - log det C - 2 log |det V|."""
    covariances = np.concatenate([partner["covariances"] for partner in partners], axis=1, dtype=np.float32)
    log_dets = [partner["log_dets"] for partner in partners]
    scores = np.log(covariances @ weights).sum(axis=2, dtype=float) - np.concatenate(log_dets, axis=1)
    starts = np.cumsum([0] + [members.shape[1] for members in log_dets[:-1]])
    return np.minimum.reduceat(scores, starts, axis=1) - 2 * profile_log_dets[:, None]


@kernel
def _quadratic_weights(profiles: np.ndarray) -> np.ndarray:
    """Shape (5, 820, 40): what a packed covariance is multiplied by to give every vⱼᵀCvⱼ."""
    weights = np.empty((len(profiles), len(_ROWS), FEATURES), dtype=np.float32)
    for region in range(len(profiles)):
        for entry in range(len(_ROWS)):
            row, column = profiles[region, _ROWS[entry]], profiles[region, _COLUMNS[entry]]
            factor = np.float32(_MULTIPLICITY[entry] / _FIXED_POINT)
            for j in range(FEATURES):
                weights[region, entry, j] = factor * row[j] * column[j]
    return weights
