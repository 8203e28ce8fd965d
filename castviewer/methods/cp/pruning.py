"""Which pairs of tracks are worth measuring exactly, and an estimate for the others."""

import numpy as np

Descriptor = dict[str, np.ndarray]

_NEIGHBOURS = 12
_STRANGERS = 2  # far pairs measured for each track, so that the estimate is fitted at every range
_TINY = 1e-3


def rough_distances(sketches: np.ndarray) -> np.ndarray:
    """Squared Euclidean distances (n, n) between the rows of `sketches`, which it centres in place."""
    sketches -= sketches.mean(axis=0)
    rough = sketches @ sketches.T
    halves = rough.diagonal() / 2
    for row, half in zip(rough, halves, strict=True):
        row[:] = 2 * np.maximum(half + halves - row, 0)
    return rough


def candidate_pairs(rough: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Pairs i < j of each track with its roughly nearest tracks and with a few seeded random ones."""
    count = len(rough)
    remoteness = rough.mean(axis=1) + _TINY  # without it, a few bland tracks are everyone's neighbours
    keep = min(_NEIGHBOURS, count - 1)
    nearest = [np.argpartition(row / remoteness, keep)[: keep + 1].copy() for row in rough]
    random = np.random.default_rng(0)
    partners = np.column_stack([nearest, *(random.permutation(count) for _ in range(_STRANGERS))])
    tracks = np.arange(count)[:, None]
    first, second = np.divmod(np.unique(np.minimum(tracks, partners) * count + np.maximum(tracks, partners)), count)
    return first[first < second], second[first < second]


def estimate_the_rest(rough: np.ndarray, first: np.ndarray, second: np.ndarray, measured: np.ndarray) -> None:
    """Turn `rough` in place into the model d = uᵢ uⱼ roughᵃ that best fits the measured pairs' logarithms."""
    count = len(rough)
    x, y = np.log(rough[first, second] + _TINY, dtype=float), np.log(measured + _TINY, dtype=float)
    # Only far pairs are estimated, so far pairs decide the fit, and near copies have no say in it.
    weights = np.exp(2 * x)
    weights /= weights.sum()
    ends = np.concatenate([first, second])
    degrees = np.bincount(ends, np.tile(weights, 2), count) + weights.mean()
    offsets = np.zeros(count)
    centred = weights * (x - weights @ x)
    for _ in range(20):
        rest = y - offsets[first] - offsets[second]
        power = np.clip(centred @ rest / (centred @ x + _TINY), 0.25, 2)
        level = weights @ (rest - power * x)
        errors = weights * (rest - power * x - level)
        offsets += np.bincount(ends, np.tile(errors, 2), count) / (2 * degrees)
    factors = np.exp(offsets + level / 2).astype(np.float32)
    for row, factor in zip(rough, factors, strict=True):
        row[:] = row ** np.float32(power) * (factor * factors)
