"""Which pairs of tracks to measure exactly, and an estimate for the others."""

import numpy as np

_NEIGHBOURS = 12
_RANDOM_PAIRS = 2  # far pairs measured for each track, so that the estimate is fitted at every range
_EPSILON = 1e-3


def sketch_distances(sketches: np.ndarray) -> np.ndarray:
    """Squared Euclidean distances (n, n) between the rows of `sketches`, which it centres in place."""
    sketches -= sketches.mean(axis=0)
    approximate = sketches @ sketches.T
    halves = approximate.diagonal() / 2
    for row, half in zip(approximate, halves, strict=True):
        row[:] = 2 * np.maximum(half + halves - row, 0)
    return approximate


def candidate_pairs(approximate: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Pairs i < j of each track with its nearest by `approximate` and with a few seeded random ones."""
    count = len(approximate)
    mean_distance = approximate.mean(axis=1) + _EPSILON  # or a few hubs would be everyone's neighbours
    keep = min(_NEIGHBOURS, count - 1)
    nearest = [np.argpartition(row / mean_distance, keep)[: keep + 1].copy() for row in approximate]
    random = np.random.default_rng(0)
    partners = np.column_stack([nearest, *(random.permutation(count) for _ in range(_RANDOM_PAIRS))])
    tracks = np.arange(count)[:, None]
    first, second = np.divmod(np.unique(np.minimum(tracks, partners) * count + np.maximum(tracks, partners)), count)
    return first[first < second], second[first < second]


def estimate_the_rest(approximate: np.ndarray, first: np.ndarray, second: np.ndarray, measured: np.ndarray) -> None:
    """Overwrite `approximate` with the model d = uᵢ uⱼ approximateᵃ that best fits the measured pairs' logarithms."""
    count = len(approximate)
    x, y = np.log(approximate[first, second] + _EPSILON, dtype=float), np.log(measured + _EPSILON, dtype=float)
    # Only far pairs are estimated, so far pairs decide the fit, and near duplicates hardly count.
    weights = np.exp(2 * x)
    weights /= weights.sum()
    ends = np.concatenate([first, second])
    degrees = np.bincount(ends, np.tile(weights, 2), count) + weights.mean()
    offsets = np.zeros(count)
    centred = weights * (x - weights @ x)
    for _ in range(20):
        rest = y - offsets[first] - offsets[second]
        power = np.clip(centred @ rest / (centred @ x + _EPSILON), 0.25, 2)
        level = weights @ (rest - power * x)
        errors = weights * (rest - power * x - level)
        offsets += np.bincount(ends, np.tile(errors, 2), count) / (2 * degrees)
    factors = np.exp(offsets + level / 2).astype(np.float32)
    for row, factor in zip(approximate, factors, strict=True):
        row[:] = row ** np.float32(power) * (factor * factors)
