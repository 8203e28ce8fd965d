"""Pham's approximate joint diagonalisation of positive definite matrices (equations 2 and 3)."""

import numpy as np
from numpy.typing import ArrayLike

from castviewer.methods.cp.matrices import positive_definite
from castviewer.methods.kernels import kernel

_ROUNDING = float(np.finfo(float).eps)


def covariance_profile(family: ArrayLike, *, tolerance: float = 1e-6, sweeps: int = 100) -> np.ndarray:
    """The matrix V that minimises Σᵢ score(V, Cᵢ), so that every VᵀCᵢV is as diagonal as can be.

    A single matrix has many exact profiles; it gets C^(-1/2), which varies smoothly with C.

    Parameters
    ----------
    family : shape (n, d, d)
        Real symmetric positive definite matrices.
    tolerance
        Stop when a sweep is expected to lower the mean score by less than this.
    sweeps
        The most passes over all pairs of columns.

    Returns
    -------
    profile : shape (d, d)
        It need not be orthogonal, so the βⱼ of equation 1 are the columns of its inverse's transpose.
    """
    matrices = positive_definite(family, ndim=3)
    # The score ignores the scale of each matrix and of each feature, so even both out first.
    variances = np.einsum("nii->ni", matrices)
    matrices = matrices / np.exp(np.log(variances).mean(axis=1))[:, None, None]
    scale = np.einsum("nii->i", matrices) ** -0.5
    values, vectors = np.linalg.eigh(matrices.sum(axis=0) * scale * scale[:, None])
    whitening = scale[:, None] * (vectors / np.sqrt(np.maximum(values, _ROUNDING))) @ vectors.T
    if len(matrices) == 1:
        return whitening
    whitened = whitening.T @ matrices @ whitening
    # One whitened member's eigenvectors solve the exact case outright and start the others close.
    # A trace of the rest breaks ties between its eigenvalues, which could start the sweeps on a saddle.
    start = whitened[0] + np.tensordot(1e-5 / np.arange(1, len(whitened)), whitened[1:], axes=1)
    rows = np.ascontiguousarray(np.linalg.eigh(start)[1].T)
    products = np.ascontiguousarray((rows @ whitened).transpose(1, 0, 2))
    diagonals = np.einsum("jnk,jk->jn", products, rows, order="C")
    for _ in range(sweeps):
        if _sweep(rows, products, diagonals) < tolerance:
            break
    return whitening @ rows.T


@kernel
def _sweep(rows: np.ndarray, products: np.ndarray, diagonals: np.ndarray) -> float:
    """Transform every pair of rows of Vᵀ in place, and return the expected fall in the mean score.

    It keeps `products[j, n] = vⱼᵀCₙ` and `diagonals[j, n] = vⱼᵀCₙvⱼ` rather than VᵀCₙV,
    so that a step touches two contiguous rows and no columns.
    """
    size, count = diagonals.shape
    flat = products.reshape(size, count * size)
    cross = np.empty(count)
    fall = 0.0
    for i in range(1, size):
        for j in range(i):
            for n in range(count):
                total = 0.0
                for k in range(size):
                    total += products[i, n, k] * rows[j, k]
                cross[n] = total
            g_i = g_j = ratio_ij = ratio_ji = 0.0
            for n in range(count):
                d_i, d_j = diagonals[i, n], diagonals[j, n]
                inverse = 1 / (d_i * d_j)
                g_i += cross[n] * d_j * inverse
                g_j += cross[n] * d_i * inverse
                ratio_ij += d_i * d_i * inverse
                ratio_ji += d_j * d_j * inverse
            # Newton's step. The damping matters where the two rows vary alike and any mix of them will do.
            ratio_ij *= 1 + 1e-9
            ratio_ji *= 1 + 1e-9
            gain = 2 / (ratio_ij * ratio_ji - count * count)
            h_i = gain * (ratio_ij * g_i - count * g_j)
            h_j = gain * (ratio_ji * g_j - count * g_i)
            if not h_i * h_j < 1:  # only rounding in a nearly singular family gets here
                continue
            fall += (g_i * h_i + g_j * h_j) / (2 * count)
            shrink = -1 / (1 + np.sqrt(1 - h_i * h_j))
            a, b = h_i * shrink, h_j * shrink
            for n in range(count):
                d_i, d_j = diagonals[i, n], diagonals[j, n]
                diagonals[i, n] = d_i + a * (2 * cross[n] + a * d_j)
                diagonals[j, n] = d_j + b * (2 * cross[n] + b * d_i)
            _mix(flat[i], flat[j], a, b)
            _mix(rows[i], rows[j], a, b)
    return fall


@kernel
def _mix(first: np.ndarray, second: np.ndarray, a: float, b: float) -> None:
    for k in range(len(first)):
        x, y = first[k], second[k]
        first[k] = x + a * y
        second[k] = y + b * x
