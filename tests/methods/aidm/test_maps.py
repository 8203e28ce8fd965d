import numpy as np
import pytest

from castviewer.methods import aidm
from castviewer.methods.aidm import maps as maps_module


def waves(seed, shift=0.0):
    """A smooth map of 12 channels, moved sideways."""
    across, down, phase = np.random.default_rng(seed).uniform(-2.5, 2.5, (3, 12))
    y, x = np.mgrid[-1:1:8j, -1:1:8j][..., None]
    return np.sin(across * (x - shift) + down * y + phase)


def test_a_shift_is_found_and_costs_little():
    pair = [waves(0, 0.1), waves(0, -0.1)]
    found = {method: aidm.align_maps(pair, [(0, 1), (1, 0)], method) for method in aidm.METHODS}
    assert found["aidm"].parameters[0] == pytest.approx([0, 0, 0.2, 0, 0, 0], abs=0.04)
    assert found["aidm"].parameters[1] == pytest.approx(-found["aidm"].parameters[0], abs=1e-4)
    assert max(found["aidm"].image[0], found["tangent"].image[0]) < found["euclidean"].image[0] / 4
    held = aidm.align_maps(pair, [(0, 1)], prior=aidm.GENERIC_PRIOR)
    assert 0 < held.parameters[0, 2] < found["aidm"].parameters[0, 2] and held.deformation[0] > 0


def test_near_pairs_are_aligned_and_far_ones_estimated(monkeypatch):
    stack = np.array([waves(seed, shift) for seed in range(10) for shift in (-0.1, 0.1)])
    exact = aidm.map_distances(stack)
    monkeypatch.setattr(maps_module, "NEIGHBOURS", 2)
    pruned = aidm.map_distances(stack)
    assert np.array_equal(pruned, pruned.T) and not pruned.diagonal().any()
    assert pruned.diagonal(1)[::2] == pytest.approx(exact.diagonal(1)[::2])
    assert np.median(np.abs(pruned - exact)) < 0.1


def test_flat_maps_are_finite_and_bad_ones_refused():
    assert np.isfinite(aidm.map_distances(np.zeros((3, 7, 7, 4)))).all()
    with pytest.raises(ValueError, match="shape"):
        aidm.map_distances(np.zeros((3, 7, 6, 4)))
