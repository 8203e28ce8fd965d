"""The covariances of 40 features in five regions: a grey crop's Gabor features, or a network's maps."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache

import cv2
import numpy as np
from numpy.typing import ArrayLike

SCALES, ORIENTATIONS = 5, 8
FEATURES = SCALES * ORIENTATIONS

Descriptor = dict[str, np.ndarray]
"""A track's features, from `describe_track`."""

CROP_SCALE = 1.45
"""The side of the square to cut round a face, as a multiple of the longer side of its box."""

REGIONS = (
    (0.0, 0.0, 1.0, 0.35),
    (0.0, 0.15, 1.0, 0.35),
    (0.15, 0.3, 0.7, 0.4),
    (0.1, 0.5, 0.8, 0.35),
    (0.1, 0.65, 0.8, 0.35),
)
"""Five overlapping bands from top to bottom, each (x, y, width, height) as fractions of the crop (figure 2)."""

_LOG_OFFSET = 4.0  # grey levels added before the logarithm, so that noise in shadows is not blown up
_FLAT = 1e-4  # a response below this is rounding, not texture
_PLACE_TERMS = 6
_PLACE_WEIGHT = 2.0  # each term's size, beside a channel's
_MAP_RIDGE = 2.0  # a region of a map has fewer places than features, so it needs far more than pixels do


@dataclass(frozen=True)
class Recipe:
    """The settings of the Gabor features and their covariances, which the paper leaves open."""

    size: int  #: crops are resized to this many pixels a side
    wavelength: float  #: of the finest scale, in pixels
    step: float  #: the ratio of one scale's wavelength to the one before
    envelope: tuple[float, float]  #: the Gaussian's σ, in wavelengths, at the finest scale and at the coarsest
    even_contrast: bool  #: divide by the local contrast and take the square root, which evens out harsh light
    ridge: float  #: added to the diagonal of each covariance, as a share of its mean variance


TRACKS = Recipe(size=32, wavelength=3, step=2**0.5, envelope=(0.35, 0.35), even_contrast=False, ridge=0.2)
STILLS = Recipe(size=64, wavelength=3, step=1.33, envelope=(0.75, 0.45), even_contrast=True, ridge=0.05)


def _resized(crops: Iterable[ArrayLike], size: int) -> np.ndarray:
    """Grey crops of any sizes, with values from 0 to 255, as one float32 stack of shape (n, size, size)."""
    stack = []
    for crop in crops:
        image = np.asarray(crop, dtype=np.float32)
        if image.ndim != 2 or not image.size:
            raise ValueError(f"A crop must be a grey image of shape (height, width), not {image.shape}.")
        if not (image.min() >= 0 and image.max() <= 255):
            raise ValueError("A crop's grey levels must be numbers from 0 to 255.")
        interpolation = cv2.INTER_AREA if min(image.shape) >= size else cv2.INTER_LINEAR
        stack.append(cv2.resize(image, (size, size), interpolation=interpolation))
    if not stack:
        raise ValueError("At least one crop is needed.")
    return np.stack(stack)


def _unit_rows(images: np.ndarray) -> np.ndarray:
    """Each image as a row of mean 0 and length 1. All flat images get the same constant row."""
    rows = images.reshape(len(images), -1)
    rows = rows - rows.mean(axis=1, keepdims=True)
    rows[np.ptp(rows, axis=1) < 0.01] = 1
    return rows / np.linalg.norm(rows, axis=1, keepdims=True)


def gabor_features(crop: ArrayLike, recipe: Recipe = TRACKS) -> np.ndarray:
    """The magnitudes |gₛₒ * log I| for 5 scales s and 8 orientations o, at every second pixel (section 3.1.1).

    Parameters
    ----------
    crop : array_like, shape (height, width)
        I, with grey levels from 0 to 255.
    recipe : Recipe

    Returns
    -------
    features : ndarray, shape (40, size / 2, size / 2)
        Feature 8s + o responds to waves that travel at o × 22.5° from the x axis.
    """
    return _gabor_features(_resized([crop], recipe.size)[0], recipe)


def _gabor_features(image: np.ndarray, recipe: Recipe) -> np.ndarray:
    image = np.log(image + _LOG_OFFSET)
    vertical, horizontal = _filter_bank(recipe)
    # A real image times complex filters is one real product on their interleaved parts.
    columns = ((image - image.mean()).T @ vertical.view(np.float32)).view(np.complex64)
    features = np.abs(columns.reshape(recipe.size, FEATURES, -1).transpose(1, 2, 0) @ horizontal)
    if not recipe.even_contrast:
        return features
    contrast = cv2.GaussianBlur(features.mean(axis=0), (0, 0), 1.5)
    return np.sqrt(features / (contrast + 0.01 * contrast.mean() + _FLAT))


def region_covariances(crops: Iterable[ArrayLike], recipe: Recipe = TRACKS) -> np.ndarray:
    """Each region's C ∝ Σₚ (fₚ − μ)(fₚ − μ)ᵀ over its Gabor features fₚ, at a mean variance of 1, plus a ridge.

    Parameters
    ----------
    crops : n array_like, each of any shape (height, width)
    recipe : Recipe

    Returns
    -------
    covariances : ndarray, shape (5, n, 40, 40)
        A family for each region (equation 7), positive definite even where a region is flat.
    """
    images = _resized(crops, recipe.size)
    covariances = np.empty((len(REGIONS), len(images), FEATURES, FEATURES))
    windows = _windows(recipe.size // 2)
    for index, image in enumerate(images):
        features = _gabor_features(image, recipe)
        for region, window in enumerate(windows):
            samples = features[window].reshape(FEATURES, -1)
            samples = samples - samples.mean(axis=1, keepdims=True)
            covariances[region, index] = samples @ samples.T / samples.shape[1]
    covariances /= np.einsum("rnii->rn", covariances)[..., None, None] / FEATURES + _FLAT**2
    return covariances + recipe.ridge * np.eye(FEATURES)


def map_covariances(maps: ArrayLike) -> np.ndarray:
    """Each region's C ∝ Σₚ fₚfₚᵀ plus a ridge, where fₚ is 34 channels of a network's map and six terms of the place.

    The place is a feature, as in Tuzel, Porikli and Meer's descriptor, so C also says where each channel is strong.

    Parameters
    ----------
    maps : array_like, shape (n, side, side, channels)
        Less the mean map of all faces, with a side of 7 or more and at least 34 channels, the most telling first.

    Returns
    -------
    covariances : ndarray, shape (5, n, 40, 40)
        At a mean variance of 1.
    """
    stack, channels = np.asarray(maps, np.float32), FEATURES - _PLACE_TERMS
    if stack.ndim != 4 or not len(stack) or stack.shape[3] < channels or not stack.shape[1] == stack.shape[2] >= 7:
        raise ValueError(f"Maps must be of shape (n, side, side, 34 or more), with a side from 7, not {stack.shape}.")
    if not np.isfinite(stack).all():
        raise ValueError("The maps hold NaN or infinity.")
    count, side = stack.shape[:2]
    looks = stack[..., :channels].transpose(0, 3, 1, 2)
    looks = looks / (np.sqrt(np.mean(looks**2, axis=(1, 2, 3), keepdims=True)) + _FLAT)
    features = np.concatenate([looks, np.broadcast_to(_places(side), (count, _PLACE_TERMS, side, side))], axis=1)
    samples = [features[:, *window].reshape(count, FEATURES, -1) for window in _windows(side)]
    covariances = np.array([each @ each.mT for each in samples])
    covariances /= np.einsum("rnii->rn", covariances)[..., None, None] / FEATURES
    return (covariances + _MAP_RIDGE * np.eye(FEATURES)) / (1 + _MAP_RIDGE)


@cache
def _places(side: int) -> np.ndarray:
    """The orthogonal polynomials in x and y up to the second degree, as (6, side, side)."""
    y, x = np.indices((side, side)).reshape(2, -1) / (side - 1) * 2 - 1
    orthonormal = np.linalg.qr(np.c_[x**0, x, x * x, y, x * y, y * y]).Q
    return _PLACE_WEIGHT * side * orthonormal.T.reshape(-1, side, side)


def _windows(side: int) -> list[tuple[slice, ...]]:
    """Each region of features (channels, side, side)."""
    return [
        np.s_[:, round(y * side) : round((y + height) * side), round(x * side) : round((x + width) * side)]
        for x, y, width, height in REGIONS
    ]


@cache
def _filter_bank(recipe: Recipe) -> tuple[np.ndarray, np.ndarray]:
    """Each filter's two separable factors, as matrices that also reflect the border and halve the size."""
    size = recipe.size
    offsets = np.arange(-size, 2 * size) - np.arange(0.5, size, 2)[:, None]
    reflection = np.eye(size)[np.pad(np.arange(size), size, "symmetric")]
    vertical, horizontal = [], []
    for scale, width in enumerate(np.linspace(*recipe.envelope, SCALES)):
        wavelength = recipe.wavelength * recipe.step**scale
        envelope = np.exp(-0.5 * (offsets / (width * wavelength)) ** 2)
        envelope /= envelope.sum(axis=1, keepdims=True)
        for angle in np.arange(ORIENTATIONS) * np.pi / ORIENTATIONS:
            direction = np.array([np.sin(angle), np.cos(angle)])
            factors = envelope * np.exp(2j * np.pi / wavelength * direction[:, None, None] * offsets)
            oscillating = factors[np.abs(direction).argmax()]
            oscillating -= envelope * oscillating.sum(axis=1, keepdims=True)  # zero mean, to ignore brightness
            vertical.append(factors[0] @ reflection)
            horizontal.append((factors[1] @ reflection).T)
    return np.concatenate(vertical).T.astype(np.complex64, order="C"), np.array(horizontal, dtype=np.complex64)
