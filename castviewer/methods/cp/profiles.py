"""The profile of a family of matrices, and the distances built on it (section 2)."""

import numpy as np
from numpy.typing import ArrayLike

from castviewer.methods.kernels import kernel

_EPSILON = float(np.finfo(float).eps)
_TOLERANCE = 1e-6


def covariance_profile(family: ArrayLike, *, tolerance: float = _TOLERANCE, sweeps: int = 100) -> np.ndarray:
    """Find the V that minimises Σᵢ score(V, Cᵢ), by Pham's joint diagonalisation (equations 2 and 3).

    A single matrix has many exact profiles; it gets a whitening matrix, which varies smoothly with C.

    Parameters
    ----------
    family : array_like, shape (n, d, d)
        Real symmetric positive definite matrices Cᵢ.
    tolerance : float
        Stop when a sweep is expected to lower the mean score by less than this.
    sweeps : int
        The most passes over all pairs of columns.

    Returns
    -------
    profile : ndarray, shape (d, d)
        V. It need not be orthogonal, so the βⱼ of equation 1 are the columns of V⁻ᵀ.
    """
    return _profiles(_positive_definite(family, ndim=3)[None], sweeps, tolerance)[0]


def _profiles(families: np.ndarray, sweeps: int, tolerance: float = _TOLERANCE) -> np.ndarray:
    """`covariance_profile` of each of several families (f, n, d, d) that are known to be positive definite."""
    # The score ignores the scale of each matrix and of each feature, so normalise both first.
    variances = np.einsum("fnii->fni", families)
    families = families / np.exp(np.log(variances).mean(axis=2))[..., None, None]
    scale = np.einsum("fnii->fi", families)[..., None] ** -0.5
    values, vectors = np.linalg.eigh(families.sum(axis=1) * scale * scale.mT)
    whitening = scale * (vectors / np.sqrt(np.maximum(values, _EPSILON))[:, None]) @ vectors.mT
    if (count := families.shape[1]) == 1:
        return whitening
    whitened = whitening.mT[:, None] @ families @ whitening[:, None]
    # One whitened matrix's eigenvectors are the answer if an exact profile exists, and a close start otherwise.
    # A little of the other matrices breaks ties between its eigenvalues, which could start the sweeps on a saddle.
    start = np.einsum("n,fnij->fij", np.append(1, 1e-5 / np.arange(1, count)), whitened)
    rows = np.ascontiguousarray(np.linalg.eigh(start)[1].mT)
    products = np.ascontiguousarray((rows[:, None] @ whitened).transpose(0, 2, 1, 3))
    _sweep_all(rows, products, np.einsum("fjnk,fjk->fjn", products, rows, order="C"), tolerance, sweeps)
    return whitening @ rows.mT


@kernel
def _sweep_all(rows: np.ndarray, products: np.ndarray, diagonals: np.ndarray, tolerance: float, sweeps: int) -> None:
    for family in range(len(rows)):
        for _ in range(sweeps):
            if _sweep(rows[family], products[family], diagonals[family]) < tolerance:
                break


@kernel
def _sweep(rows: np.ndarray, products: np.ndarray, diagonals: np.ndarray) -> float:
    """Transform every pair of rows of Vᵀ in place, and return the expected fall in the mean score.

    It keeps `products[j, n] = vⱼᵀCₙ` and `diagonals[j, n] = vⱼᵀCₙvⱼ` rather than VᵀCₙV,
    so that a step touches two contiguous rows and no columns.
    """
    size, count = diagonals.shape
    flat = products.reshape(size, count * size)
    cross = np.empty(count)
    decrease = 0.0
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
            decrease += (g_i * h_i + g_j * h_j) / (2 * count)
            shrink = -1 / (1 + np.sqrt(1 - h_i * h_j))
            a, b = h_i * shrink, h_j * shrink
            for n in range(count):
                d_i, d_j = diagonals[i, n], diagonals[j, n]
                diagonals[i, n] = d_i + a * (2 * cross[n] + a * d_j)
                diagonals[j, n] = d_j + b * (2 * cross[n] + b * d_i)
            _mix(flat[i], flat[j], a, b)
            _mix(rows[i], rows[j], a, b)
    return decrease


@kernel
def _mix(first: np.ndarray, second: np.ndarray, a: float, b: float) -> None:
    for k in range(len(first)):
        x, y = first[k], second[k]
        first[k] = x + a * y
        second[k] = y + b * x


def diagonality(profile: ArrayLike, matrices: ArrayLike) -> np.ndarray:
    """score(V, C) = log(det diag(VᵀCV) / det VᵀCV), which is 0 only where VᵀCV is diagonal (equation 4).

    Parameters
    ----------
    profile, matrices : array_like, shape (..., d, d)
        Invertible V and positive definite C. Their leading axes broadcast.

    Returns
    -------
    scores : ndarray, shape (...)
    """
    matrices = _positive_definite(matrices)
    profile = np.asarray(profile, dtype=float)
    if profile.shape[-2:] != matrices.shape[-2:]:
        raise ValueError(f"A profile of shape {profile.shape} does not fit matrices of {matrices.shape}.")
    if not np.isfinite(profile).all() or not (determinant := np.linalg.slogdet(profile)).sign.all():
        raise ValueError("A profile must be a finite, invertible matrix.")
    # Through C = LLᵀ the diagonal is a sum of squares, so it stays positive however ill-conditioned C is.
    factors = np.linalg.cholesky(matrices)
    roots = factors.mT @ profile
    diagonals = np.einsum("...ij,...ij->...j", roots, roots)
    pivots = np.einsum("...ii->...i", factors)
    return np.maximum(np.log(diagonals).sum(axis=-1) - 2 * (np.log(pivots).sum(axis=-1) + determinant.logabsdet), 0)


def family_score(profile: ArrayLike, family: ArrayLike) -> float:
    """score(V, T) = minᵢ score(V, Cᵢ) (equation 5).

    Parameters
    ----------
    profile : array_like, shape (d, d)
    family : array_like, shape (n, d, d)
    """
    return float(diagonality(profile, family).min())


def family_distance(first: ArrayLike, second: ArrayLike) -> float:
    """score(T₁, T₂) = min(score(V₁, T₂), score(V₂, T₁)), where Vᵢ is the profile of Tᵢ (equation 6).

    Parameters
    ----------
    first, second : array_like, shapes (n₁, d, d) and (n₂, d, d)
    """
    return min(family_score(covariance_profile(first), second), family_score(covariance_profile(second), first))


def _sum_without_worst(scores: np.ndarray) -> np.ndarray:
    """Σᵣ scoreᵣ - maxᵣ scoreᵣ over the first axis, so that one hidden region does no harm (equation 8)."""
    return scores.sum(axis=0) - scores.max(axis=0)


def _positive_definite(matrices: ArrayLike, ndim: int | None = None) -> np.ndarray:
    """The matrices as float64 of shape (..., d, d), or a ValueError that says what is wrong with them."""
    if np.iscomplexobj(matrices):
        raise ValueError("The matrices must be real.")
    stack = np.asarray(matrices, dtype=float)
    if stack.ndim < 2 or ndim not in (None, stack.ndim) or stack.shape[-1] != stack.shape[-2]:
        raise ValueError(f"Expected a stack of square matrices, but the shape is {stack.shape}.")
    if not stack.size:
        raise ValueError("A family needs at least one matrix.")
    if not np.isfinite(stack).all():
        raise ValueError("The matrices hold NaN or infinity.")
    if (np.abs(stack - stack.mT).max(axis=(-2, -1)) > 1e-5 * np.abs(stack).max(axis=(-2, -1))).any():
        raise ValueError("The matrices must be symmetric.")
    try:
        np.linalg.cholesky(stack)
    except np.linalg.LinAlgError:
        raise ValueError("The matrices must be positive definite; add a little to their diagonals.") from None
    return stack
