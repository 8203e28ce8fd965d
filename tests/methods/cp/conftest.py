import numpy as np
import pytest
from scipy.ndimage import gaussian_filter


@pytest.fixture(scope="session")
def views():
    """Makes noisy, slightly shifted grey views of a random texture that is the same for each `thing`."""

    def make(thing, count, seed=0):
        texture = gaussian_filter(np.random.default_rng(thing).standard_normal((52, 52)), 2)
        random = np.random.default_rng([thing, seed])
        shifted = [texture[y : y + 48, x : x + 48] for y, x in random.integers(0, 3, (count, 2))]
        return random.normal(128 + 250 * np.array(shifted), 3).clip(0, 255).astype(np.uint8)

    return make
