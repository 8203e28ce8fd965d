"""Descriptors of tracks and the distances between them, by covariance profiles or a baseline (section 3.1)."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from threadpoolctl import threadpool_limits

from castviewer.methods.cp import _angles
from castviewer.methods.cp._packed import MAX_MEMBERS, min_scores, pack, typed_list, unpack
from castviewer.methods.cp._pruning import candidate_pairs, estimate_the_rest, sketch_distances
from castviewer.methods.cp.features import FEATURES, REGIONS, Descriptor, map_covariances, region_covariances
from castviewer.methods.cp.profiles import _profiles, _sum_without_worst, diagonality
from castviewer.methods.kernels import Progress, in_blocks

METHODS = ("cp", "pa", "kpa")
EXACT_UP_TO = 400
"""With more tracks than this, "cp" prunes unless told otherwise."""

_SWEEPS = 5
_ROWS, _COLUMNS = np.triu_indices(FEATURES)
_MULTIPLICITY = np.where(_ROWS == _COLUMNS, 1, 2)


class Explanation(NamedTuple):
    """The parts of equation 8 for one pair of tracks."""

    distance: float
    regions: tuple[tuple[float, float, float, float], ...]  #: five (x, y, width, height), as fractions of the crop
    scores: np.ndarray  #: (5,), equation 6 for each region
    dropped: int  #: the worst region, which the distance leaves out
    transformed: np.ndarray  #: (5, 40, 40), the VᵀCV behind each score, scaled to a unit diagonal


def describe_track(crops: Iterable[ArrayLike], method: str = "cp") -> Descriptor:
    """Compute what `track_distances` needs of one track, as named arrays that `np.savez` can store.

    For "cp" these are each region's family Tʳ (equation 7) and its profile; for the others, a basis of the pixels.

    Parameters
    ----------
    crops : n array_like, each of any shape (height, width)
        In order of time, with grey levels from 0 to 255. Cut a face as a square of `CROP_SCALE` times its box.
    method : {"cp", "pa", "kpa"}
        Covariance profiles, principal angles or kernel principal angles.
    """
    _check_method(method)
    arrays = _describe(region_covariances(crops)) if method == "cp" else _angles.describe(crops, method == "kpa")
    return {**arrays, "method": np.array(method)}


def describe_maps(maps: ArrayLike, method: str = "cp") -> Descriptor:
    """The same as `describe_track`, from a network's feature maps of the track's faces in place of their pixels.

    Parameters
    ----------
    maps : array_like, shape (n, side, side, channels)
        As for `map_covariances`.
    method : {"cp", "pa", "kpa"}
    """
    _check_method(method)
    stack = np.asarray(maps, np.float32)
    arrays = _describe(map_covariances(stack)) if method == "cp" else _angles.subspace(stack, method == "kpa")
    return {**arrays, "method": np.array(method)}


def track_distances(
    descriptors: Sequence[Descriptor],
    method: str = "cp",
    progress: Progress | None = None,
    *,
    prune: bool | None = None,
) -> np.ndarray:
    """d(Tᵢ, Tⱼ) = Σᵣ score(Tᵢʳ, Tⱼʳ) − maxᵣ score(Tᵢʳ, Tⱼʳ) for every pair of tracks (equation 8).

    For "pa" and "kpa", d = sin²θ of the smallest principal angle θ.

    Parameters
    ----------
    descriptors : n results of `describe_track`
    method : {"cp", "pa", "kpa"}
        The one that the tracks were described for.
    progress : Progress, optional
    prune : bool, optional
        Whether "cp" measures only likely neighbours and estimates the rest. By default, beyond `EXACT_UP_TO` tracks.

    Returns
    -------
    distances : ndarray of float32, shape (n, n)
        Symmetric, finite, and 0 on the diagonal.
    """
    _check_method(method)
    if any(str(descriptor.get("method")) != method for descriptor in descriptors):
        raise ValueError(f"Every track must be described for the method {method}.")
    if len(descriptors) < 2:
        return np.zeros((len(descriptors), len(descriptors)), dtype=np.float32)
    if prune is None:
        prune = len(descriptors) > EXACT_UP_TO
    with threadpool_limits(1, "blas"):  # the blocks already fill the cores
        if method == "cp":
            return _distances(descriptors, progress, exact=not prune)
        return _angles.distances(descriptors, progress, method == "kpa")


def explain_pair(first: Descriptor, second: Descriptor) -> Explanation:
    """Compute equation 8 for two tracks, with the score of each region and the matrix that gave it.

    Parameters
    ----------
    first, second : results of `describe_track` for "cp"
    """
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
    return Explanation(float(_sum_without_worst(scores)), REGIONS, scores, int(scores.argmax()), best)


def _check_method(method: str) -> None:
    if method not in METHODS:
        raise ValueError(f"Unknown method {method!r}: choose from {', '.join(METHODS)}.")


def _describe(families: np.ndarray) -> Descriptor:
    """A track's profiles, packed covariances, their log determinants, and a sketch for pruning."""
    if families.shape[1] > MAX_MEMBERS:
        runs = np.array_split(families, MAX_MEMBERS, axis=1)
        families = np.stack([run.mean(axis=1) for run in runs], axis=1)
    packed = pack(families)
    stored = unpack(packed)
    profiles = _profiles(stored, _SWEEPS).astype(np.float16)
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


def _distances(tracks: Sequence[Descriptor], progress: Progress | None, exact: bool) -> np.ndarray:
    """Equation 8 for every pair, or for each track's likely neighbours with an estimate for the rest."""
    if exact:
        first, second = np.triu_indices(len(tracks), 1)
        result = np.zeros((len(tracks), len(tracks)), dtype=np.float32)
        measured = _measure(tracks, first, second, progress)
    else:
        result = sketch_distances(np.array([track["sketch"] for track in tracks], dtype=np.float32))
        first, second = candidate_pairs(result)
        measured = _measure(tracks, first, second, progress)
        estimate_the_rest(result, first, second, measured)
    result[first, second] = result[second, first] = measured
    return result


def _measure(
    tracks: Sequence[Descriptor], first: np.ndarray, second: np.ndarray, progress: Progress | None
) -> np.ndarray:
    """Equation 8 for the pairs (first[p], second[p])."""
    owners, others = np.concatenate([first, second]), np.concatenate([second, first])
    order = np.argsort(owners, kind="stable")
    edges = np.searchsorted(owners[order], np.arange(len(tracks) + 1))
    scores = np.empty((len(REGIONS), len(owners)), dtype=np.float32)
    families = typed_list([(track["covariances"], track["log_dets"]) for track in tracks])

    def score_profiles(start: int, stop: int) -> None:
        for index in range(start, stop):
            track, pairs = tracks[index], order[edges[index] : edges[index + 1]]
            least = min_scores(track["profiles"].astype(np.float32), families, others[pairs])
            scores[:, pairs] = least - 2 * track["profile_log_dets"][:, None]

    in_blocks(score_profiles, len(tracks), progress)
    return _sum_without_worst(np.minimum(scores[:, : len(first)], scores[:, len(first) :]).clip(0))
