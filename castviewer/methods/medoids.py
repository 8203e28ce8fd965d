"""k-medoids as Fitzgibbon and Zisserman (2002) use it: PAM, the hierarchical strategy, and Euclidean pruning."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from castviewer.methods.kernels import Progress, kernel

_MAX_SWEEPS = 100
_SUBSET_SIZE = 1500


class Partition(NamedTuple):
    """n items in k clusters."""

    medoids: np.ndarray  #: (k,), the item at the centre of each cluster
    labels: np.ndarray  #: (n,), each item's cluster
    cost: float  #: the summed distance to the medoids (equation 1)


def pam(distances: ArrayLike, k: int, *, weights: ArrayLike | None = None, seed: int = 0) -> Partition:
    """Minimise Σᵢ wᵢ d(i, medoid of i) (equation 1) by FasterPAM (Schubert and Rousseeuw, 2021).

    It ends where no swap of one medoid lowers the cost, and releases the GIL.

    Parameters
    ----------
    distances : array_like, shape (n, n)
        Symmetric, with a zero diagonal.
    k : int
    weights : array_like, shape (n,), optional
        w, how many items each one stands for; 1 by default.
    seed : int
        Chooses the starting medoids.
    """
    matrix = np.asarray(distances)
    if matrix.ndim != 2 or matrix.shape[0] != matrix.shape[1]:
        raise ValueError(f"Distances must form a square matrix, not one of shape {matrix.shape}.")
    matrix = np.ascontiguousarray(matrix, np.float32 if matrix.dtype == np.float32 else np.float64)
    count = len(matrix)
    _check_k(k, count)
    mass = np.ones(count) if weights is None else np.array(weights, float)
    if mass.shape != (count,) or not (np.isfinite(mass) & (mass >= 0)).all():
        raise ValueError("Weights must be one finite number for each item, none of them negative.")
    totals = _weighted_totals(matrix, mass)
    if not np.isfinite(totals).all():
        raise ValueError("Every distance must be a finite number.")
    if k == 1:
        medoids = np.array([totals.argmin()])
    else:
        medoids = np.random.default_rng(seed).choice(count, k, replace=False)
        _swap_until_converged(matrix, mass, medoids)
        medoids.sort()
    labels = matrix[medoids].argmin(axis=0)
    labels[medoids] = np.arange(k)  # identical medoids would otherwise leave a cluster empty
    return Partition(medoids, labels, float(mass @ matrix[medoids[labels], np.arange(count)]))


def hierarchical_medoids(
    distances_among: Callable[[np.ndarray], np.ndarray],
    count: int,
    k: int,
    *,
    subset_size: int = _SUBSET_SIZE,
    seed: int = 0,
    progress: Progress | None = None,
) -> np.ndarray:
    """Find k medoids of n items in time and memory linear in n (section 4.1).

    Keeps k medoids of each subset of the items, and repeats on those, each weighted by the size of its cluster.

    Parameters
    ----------
    distances_among : callable
        From item indices, shape (m,), to their distances, shape (m, m).
    count, k : int
        n and k.
    subset_size : int
        The largest m, unless 3k is more.
    seed : int
    progress : Progress, optional

    Returns
    -------
    medoids : ndarray, shape (k,)
    """
    _check_k(k, count)
    limit = max(subset_size, 3 * k)
    items, weights = np.arange(count), np.ones(count)
    removed = 0
    while len(items) > k:
        kept, kept_weights = [], []
        for subset in np.array_split(np.arange(len(items)), -(-len(items) // limit)):
            partition = pam(distances_among(items[subset]), k, weights=weights[subset], seed=seed)
            kept.append(items[subset[partition.medoids]])
            kept_weights.append(np.bincount(partition.labels, weights[subset]))
            removed += len(subset) - k
            if progress:
                progress(removed / (count - k))
        items, weights = np.concatenate(kept), np.concatenate(kept_weights)
    return items


def prune(vectors: ArrayLike, k: int, *, seed: int = 0, progress: Progress | None = None) -> Partition:
    """Cluster by Euclidean k-medoids, without ever holding an n × n matrix (section 4).

    Parameters
    ----------
    vectors : array_like, shape (n, d)
    k, seed : int
    progress : Progress, optional
    """
    points = np.asarray(vectors, np.float32)
    if points.ndim != 2 or not np.isfinite(points).all():
        raise ValueError("Vectors must be finite numbers in an array of shape (n, d).")
    _check_k(k, len(points))
    centre = points.mean(axis=0)  # in float32, |x|² + |y|² − 2xᵀy loses precision far from the origin

    def among(indices: np.ndarray) -> np.ndarray:
        subset = points[indices] - centre
        matrix = _euclidean(subset, subset)
        np.fill_diagonal(matrix, 0)
        return matrix

    medoids = hierarchical_medoids(among, len(points), k, seed=seed, progress=progress)
    labels, nearest = np.empty(len(points), np.int64), np.empty(len(points))
    for start in range(0, len(points), _SUBSET_SIZE):
        rows = slice(start, start + _SUBSET_SIZE)
        block = _euclidean(points[rows] - centre, points[medoids] - centre)
        labels[rows], nearest[rows] = block.argmin(axis=1), block.min(axis=1)
    labels[medoids], nearest[medoids] = np.arange(k), 0
    return Partition(medoids, labels, float(nearest.sum()))


def _euclidean(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    squares = np.einsum("ij,ij->i", first, first)[:, None] + np.einsum("ij,ij->i", second, second)
    return np.sqrt(np.maximum(squares - 2 * (first @ second.T), 0))


def _check_k(k: int, count: int) -> None:
    if not isinstance(k, int | np.integer) or not 1 <= k <= count:
        raise ValueError(f"The number of clusters must be a whole number from 1 to {count}, not {k}.")


@kernel
def _weighted_totals(matrix: np.ndarray, weights: np.ndarray) -> np.ndarray:
    totals = np.empty(len(matrix))
    for row in range(len(matrix)):
        total = 0.0
        for item in range(len(matrix)):
            total += weights[item] * matrix[row, item]
        totals[row] = total
    return totals


@kernel
def _swap_until_converged(matrix: np.ndarray, weights: np.ndarray, medoids: np.ndarray) -> None:
    """Try each item in turn in place of the medoid that it best replaces, and swap whenever that helps."""
    count = len(matrix)
    slots = np.empty((2, count), np.uint32)  # each item's nearest and second nearest medoid
    distances = np.empty((2, count), matrix.dtype)  # and its distance to them
    for item in range(count):
        _find_two_nearest(matrix, medoids, item, slots, distances)
    nearest, second = distances[0], distances[1]
    removal, change = np.empty(len(medoids)), np.empty(len(medoids))
    affected = np.empty(count, np.uint32)
    tolerance = 1e-12 * np.sum(weights * np.abs(second))  # or rounding could swap equally good medoids for ever
    _removal_losses(weights, slots, distances, removal)
    unchanged = 0
    for turn in range(_MAX_SWEEPS * count):
        if unchanged == count:
            break
        unchanged += 1
        candidate = turn % count
        if medoids[slots[0, candidate]] == candidate:
            continue
        row = matrix[candidate]
        # Few items are nearer to the candidate than to their second medoid.
        # Listing them without a branch avoids mispredictions.
        found = np.uint64(0)
        for item in range(count):
            affected[found] = item
            found += np.uint64(row[item] < second[item])
        for slot in range(len(medoids)):
            change[slot] = removal[slot]
        gain = 0.0
        for item in affected[:found]:
            distance, near = np.float64(row[item]), np.float64(nearest[item])
            gain += weights[item] * min(distance - near, 0.0)
            change[slots[0, item]] += weights[item] * (max(distance, near) - second[item])
        leaving = change.argmin()
        if change[leaving] + gain < -tolerance:
            medoids[leaving] = candidate
            for item in range(count):
                if slots[0, item] == leaving or slots[1, item] == leaving:
                    _find_two_nearest(matrix, medoids, item, slots, distances)
                elif row[item] < nearest[item]:
                    slots[1, item], second[item] = slots[0, item], nearest[item]
                    slots[0, item], nearest[item] = leaving, row[item]
                elif row[item] < second[item]:
                    slots[1, item], second[item] = leaving, row[item]
            _removal_losses(weights, slots, distances, removal)
            unchanged = 0


@kernel
def _find_two_nearest(
    matrix: np.ndarray, medoids: np.ndarray, item: int, slots: np.ndarray, distances: np.ndarray
) -> None:
    best = runner_up = 0
    nearest = second = np.inf
    for slot in range(len(medoids)):
        distance = matrix[medoids[slot], item]
        if distance < nearest:
            best, runner_up, nearest, second = slot, best, distance, nearest
        elif distance < second:
            runner_up, second = slot, distance
    slots[0, item], slots[1, item], distances[0, item], distances[1, item] = best, runner_up, nearest, second


@kernel
def _removal_losses(weights: np.ndarray, slots: np.ndarray, distances: np.ndarray, losses: np.ndarray) -> None:
    losses[:] = 0
    for item in range(len(weights)):
        losses[slots[0, item]] += weights[item] * (np.float64(distances[1, item]) - np.float64(distances[0, item]))
