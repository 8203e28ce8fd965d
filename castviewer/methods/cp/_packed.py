"""Covariances in 16-bit fixed point, and equation 5 worked out on them in place.

A matrix product would do the same sums, but converting and copying its operands takes twice as long as the sums.
"""

from collections.abc import Sequence
from functools import reduce

import numpy as np
from numba.typed import List

from castviewer.methods.cp.features import FEATURES, REGIONS, TRACKS
from castviewer.methods.kernels import kernel

Family = tuple[np.ndarray, np.ndarray]
"""A track's packed covariances (regions, members, entries) and their log determinants."""

MAX_MEMBERS = 4
"""A longer track is averaged, in runs of consecutive frames, down to this many covariances a region."""

_AT_ONCE = 4  # members that `_diagonal_products` takes, of one track or of several

# A matrix is kept as its diagonals, each wrapped round to full length, so that every loop has one length.
_DIAGONALS = FEATURES // 2 + 1
_OFFSETS, _ROWS = np.divmod(np.arange(_DIAGONALS * FEATURES), FEATURES)
_COLUMNS = (_ROWS + _OFFSETS) % FEATURES
# A diagonal's weights are written this many at a time, which fills whole SIMD registers. The excess is overwritten
# by the next diagonal's, or multiplies the zero padding.
_STRIDE = 64
_LENGTH = (_DIAGONALS - 1) * FEATURES + _STRIDE
# No entry exceeds the trace, so this fixed point fits 16 bits, and its rounding is far below the ridge.
_FIXED_POINT = np.iinfo(np.int16).max / (FEATURES + TRACKS.ridge)


def pack(matrices: np.ndarray) -> np.ndarray:
    """Covariances (..., 40, 40) made by the recipe `TRACKS` or from maps, as int16 rows."""
    packed = np.zeros((*matrices.shape[:-2], _LENGTH), np.int16)
    packed[..., : len(_ROWS)] = np.rint(matrices[..., _ROWS, _COLUMNS] * _FIXED_POINT)
    return packed


def unpack(packed: np.ndarray) -> np.ndarray:
    matrices = np.empty((*packed.shape[:-1], FEATURES, FEATURES))
    matrices[..., _ROWS, _COLUMNS] = matrices[..., _COLUMNS, _ROWS] = packed[..., : len(_ROWS)] / _FIXED_POINT
    return matrices


def typed_list(families: Sequence[Family]) -> List:
    """The families as a numba list. It is built by cached kernels, as `List`'s methods compile in every process."""
    for covariances, log_dets in families:
        members = min(log_dets.shape[-1], MAX_MEMBERS)
        if not covariances.shape == (*log_dets.shape, _LENGTH) == (len(REGIONS), members, _LENGTH):
            raise ValueError("A descriptor is not as `describe_track` makes it.")
    plain = [(np.ascontiguousarray(covariances), np.ascontiguousarray(dets)) for covariances, dets in families]
    return reduce(_appended, plain[1:], _started(plain[0]))


@kernel
def _started(family: Family) -> List:
    return List([family])


@kernel
def _appended(families: List, family: Family) -> List:
    families.append(family)
    return families


@kernel
def min_scores(profiles: np.ndarray, families: List, partners: np.ndarray) -> np.ndarray:
    """Shape (regions, partners): the least Σⱼ log vⱼᵀCvⱼ - log det C among each partner's members C."""
    scores = np.full((len(profiles), len(partners)), np.inf)
    weights, members = _aligned_rows(FEATURES), _aligned_rows(_AT_ONCE)
    places, member_log_dets = np.zeros(_AT_ONCE, np.int64), np.zeros(_AT_ONCE)
    for region in range(len(profiles)):
        _fill_weights(profiles[region], weights)
        filled = 0
        for place, partner in enumerate(partners):
            stored, log_dets = families[partner][0][region], families[partner][1][region]
            for member in range(len(stored)):
                for k in range(_LENGTH):
                    members[filled, k] = stored[member, k]
                places[filled], member_log_dets[filled] = place, log_dets[member]
                filled += 1
                if filled == _AT_ONCE or (place == len(partners) - 1 and member == len(stored) - 1):
                    products = _diagonal_products(members, weights)
                    for row in range(filled):
                        score = np.log(products[row]) - member_log_dets[row]
                        scores[region, places[row]] = min(scores[region, places[row]], score)
                    filled = 0
    return scores


@kernel
def _aligned_rows(count: int) -> np.ndarray:
    """Zeros whose rows each start a cache line."""
    buffer = np.zeros(count * _LENGTH + 16, np.float32)
    start = (64 - np.int64(buffer.ctypes.data) % 64) // 4
    return buffer[start : start + count * _LENGTH].reshape(count, _LENGTH)


@kernel
def _fill_weights(profile: np.ndarray, weights: np.ndarray) -> None:
    """What a packed covariance is multiplied by to give each vⱼᵀCvⱼ."""
    repeated = np.zeros(_DIAGONALS + _STRIDE, np.float32)
    for j in range(FEATURES):
        for i in range(FEATURES + _DIAGONALS):
            repeated[i] = profile[i % FEATURES, j]
        for offset in range(_DIAGONALS):
            factor = np.float32((1 if offset in (0, _DIAGONALS - 1) else 2) / _FIXED_POINT)
            diagonal, shifted = weights[j, offset * FEATURES :], repeated[offset:]
            for i in range(_STRIDE):
                diagonal[i] = factor * repeated[i] * shifted[i]


@kernel
def _diagonal_products(members: np.ndarray, weights: np.ndarray) -> tuple[float, float, float, float]:
    """Πⱼ vⱼᵀCvⱼ for each of four members. Eight sums at once keep the processor's multipliers busy."""
    a, b, c, d = members[0], members[1], members[2], members[3]
    product_a = product_b = product_c = product_d = np.float64(1)
    for j in range(0, FEATURES, 2):
        a0 = a1 = b0 = b1 = c0 = c1 = d0 = d1 = np.float32(0)
        for k in range(_LENGTH):
            w0, w1 = weights[j, k], weights[j + 1, k]
            a0, b0, c0, d0 = a0 + a[k] * w0, b0 + b[k] * w0, c0 + c[k] * w0, d0 + d[k] * w0
            a1, b1, c1, d1 = a1 + a[k] * w1, b1 + b[k] * w1, c1 + c[k] * w1, d1 + d[k] * w1
        product_a, product_b = product_a * a0 * a1, product_b * b0 * b1
        product_c, product_d = product_c * c0 * c1, product_d * d0 * d1
    return product_a, product_b, product_c, product_d
