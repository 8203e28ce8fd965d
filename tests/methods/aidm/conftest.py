import numpy as np
import pytest
from scipy.ndimage import gaussian_filter

from castviewer.methods.aidm._warps import half_warp, warp_image


def _texture(seed, size=81):
    noise = np.random.default_rng(seed).normal(size=(2, size, size))
    return gaussian_filter(noise[0], 2.5) + 3 * gaussian_filter(noise[1], 6)


@pytest.fixture
def texture():
    """A smooth random picture for each seed, which stands in for one person's face."""
    return _texture


@pytest.fixture
def warped_pair():
    """Two views of one texture, related by the given parameters."""

    def make(seed, parameters):
        warps = np.linalg.inv(half_warp([parameters, np.negative(parameters)]))
        warps[:, :2, 2] /= 2  # cut from a canvas of twice the size, so that no edge comes into view
        return np.array([warp_image(_texture(seed, 161), warp)[40:-40, 40:-40] for warp in warps])

    return make


@pytest.fixture
def views():
    """A noisy, slightly warped view of each named person."""

    def make(people, noise=0.15, warp=0.1):
        random = np.random.default_rng(1)
        pictures = [_texture(person) + noise * _texture(1000 + i) for i, person in enumerate(people)]
        return np.array([warp_image(picture, half_warp(random.normal(0, warp, 6))) for picture in pictures])

    return make
