"""The baselines for tracks: principal angles between subspaces of pixels, and their kernel form (section 3.1.1)."""

from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import ArrayLike

from castviewer.methods.cp.features import Descriptor, _resized, _unit_rows
from castviewer.methods.kernels import Progress, in_blocks, kernel

SIZE = 16
_RANK = 3
_KERNEL_WIDTH = 1.0  # σ², for vectors of length 1
_TILE = 1024  # frames along each side of one Gram matrix, which bounds memory


def describe(crops: Iterable[ArrayLike], kernelised: bool, size: int = SIZE) -> Descriptor:
    """Vectors (n, size²) and the coefficients (n, 3) that combine their images into an orthonormal basis."""
    return subspace(_resized(crops, size), kernelised)


def subspace(images: np.ndarray, kernelised: bool) -> Descriptor:
    """The same for arrays of any shape, as they are."""
    vectors = _unit_rows(images)
    values, directions = np.linalg.eigh(_gram(vectors, vectors, kernelised).astype(float))
    rank = min(_RANK, int((values > 1e-3 * values[-1]).sum()))
    coefficients = np.zeros((len(vectors), _RANK), dtype=np.float32)
    coefficients[:, :rank] = directions[:, ::-1][:, :rank] / np.sqrt(values[::-1][:rank])
    if kernelised:
        return {"vectors": vectors, "coefficients": coefficients}
    return {"vectors": coefficients.T[:rank] @ vectors, "coefficients": np.eye(rank, _RANK, dtype=np.float32)}


def distances(tracks: Sequence[Descriptor], progress: Progress | None, kernelised: bool) -> np.ndarray:
    """sin²θ for the smallest principal angle θ between the subspaces of every pair of tracks."""
    vectors = np.concatenate([track["vectors"] for track in tracks])
    coefficients = np.concatenate([track["coefficients"] for track in tracks])
    edges = np.cumsum([0] + [len(track["vectors"]) for track in tracks])
    cuts = np.unique([*np.searchsorted(edges, np.arange(0, edges[-1], _TILE)), len(tracks)])
    tiles = np.transpose(np.triu_indices(len(cuts) - 1))
    result = np.zeros((len(tracks), len(tracks)), dtype=np.float32)

    def fill(start: int, stop: int) -> None:
        for row, column in tiles[start:stop]:
            top, bottom, left, right = cuts[[row, row + 1, column, column + 1]]
            gram = _gram(vectors[edges[top] : edges[bottom]], vectors[edges[left] : edges[right]], kernelised)
            _fill_tile(result, gram, coefficients, edges, top, bottom, left, right)

    in_blocks(fill, len(tiles), progress)
    return result


def _gram(first: np.ndarray, second: np.ndarray, kernelised: bool) -> np.ndarray:
    """xᵀy, or the Gaussian kernel exp(-|x - y|² / 2σ²), which for unit vectors is exp((xᵀy - 1) / σ²)."""
    gram = first @ second.T
    if kernelised:
        gram -= 1
        gram /= _KERNEL_WIDTH
        np.exp(gram, out=gram)
    return gram


@kernel
def _fill_tile(
    result: np.ndarray,
    gram: np.ndarray,
    coefficients: np.ndarray,
    edges: np.ndarray,
    top: int,
    bottom: int,
    left: int,
    right: int,
) -> None:
    projected = np.empty((_RANK, gram.shape[1]), dtype=np.float32)
    cosines = np.empty((_RANK, _RANK))
    for i in range(top, bottom):
        projected[:] = 0
        for frame in range(edges[i], edges[i + 1]):
            for a in range(_RANK):
                weight, row = coefficients[frame, a], gram[frame - edges[top]]
                for column in range(len(row)):
                    projected[a, column] += weight * row[column]
        for j in range(max(left, i + 1), right):
            cosines[:] = 0
            for frame in range(edges[j], edges[j + 1]):
                for a in range(_RANK):
                    for b in range(_RANK):
                        cosines[a, b] += projected[a, frame - edges[left]] * coefficients[frame, b]
            result[i, j] = result[j, i] = max(1 - _squared_spectral_norm(cosines), 0)


@kernel
def _squared_spectral_norm(m: np.ndarray) -> float:
    """The largest eigenvalue of MᵀM for a 3x3 M, in closed form: a LAPACK call a pair would take most of the time."""
    a = b = c = d = e = f = 0.0
    for k in range(3):
        x, y, z = m[k, 0], m[k, 1], m[k, 2]
        a, b, c, d, e, f = a + x * x, b + y * y, c + z * z, d + x * y, e + y * z, f + x * z
    mean = (a + b + c) / 3
    a, b, c = a - mean, b - mean, c - mean
    spread = np.sqrt((a * a + b * b + c * c + 2 * (d * d + e * e + f * f)) / 6)
    if spread < 1e-12:
        return mean
    determinant = a * (b * c - e * e) - d * (d * c - e * f) + f * (d * e - b * f)
    return mean + 2 * spread * np.cos(np.arccos(min(max(determinant / (2 * spread**3), -1.0), 1.0)) / 3)
