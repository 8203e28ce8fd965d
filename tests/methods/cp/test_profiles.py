import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.linalg import hadamard

from castviewer.methods.cp import covariance_profile, diagonality, family_distance, family_score

seeds = st.integers(0, 10_000)


def jointly_diagonalisable(seed, count=6, size=8, noise=0.0):
    random = np.random.default_rng(seed)
    mixing = random.standard_normal((size, size))
    extra = noise * random.standard_normal((count, size, size))
    inner = random.uniform(0.2, 5, (count, 1, size)) * np.eye(size) + extra @ extra.mT
    return mixing @ inner @ mixing.T, mixing


def assert_scaled_permutation(matrix, tolerance):
    shares = np.abs(matrix) / np.abs(matrix).max(axis=1, keepdims=True)
    assert sorted(shares.argmax(axis=1)) == list(range(len(matrix)))
    assert np.sort(shares, axis=1)[:, -2].max() < tolerance


@given(seeds, st.integers(2, 8), st.sampled_from([2, 7, 40]))
def test_the_shared_directions_are_recovered_exactly(seed, count, size):
    family, mixing = jointly_diagonalisable(seed, count, size)
    profile = covariance_profile(family, tolerance=1e-12)
    assert diagonality(profile, family).max() < 1e-6
    assert_scaled_permutation(profile.T @ mixing, 1e-3)


def test_recovery_when_no_single_member_reveals_the_directions():
    mixing = hadamard(8)
    # The first member is a multiple of the mean, so whitening leaves nothing of it to start from.
    variances = np.vstack([np.ones(8), 1 + 3 * np.eye(8)])
    family = mixing @ (variances[:, None] * np.eye(8)) @ mixing.T
    assert_scaled_permutation(covariance_profile(family, tolerance=1e-14).T @ mixing, 1e-6)


@pytest.mark.parametrize("seed", range(3))
def test_agrees_with_pyriemann(seed):
    from pyriemann.geometry.ajd import ajd_pham

    family, _ = jointly_diagonalisable(seed, count=10, noise=0.15)
    theirs = ajd_pham(family, eps=1e-14, n_iter_max=200)[0].T
    ours = covariance_profile(family, tolerance=1e-14)
    assert diagonality(ours, family).sum() == pytest.approx(diagonality(theirs, family).sum(), rel=1e-8)
    assert_scaled_permutation(np.linalg.solve(theirs, ours), 1e-4)


@given(seeds)
def test_every_sweep_lowers_the_criterion(seed):
    family, _ = jointly_diagonalisable(seed, noise=2)
    totals = [diagonality(covariance_profile(family, sweeps=n), family).sum() for n in range(4)]
    assert (np.diff(totals) < 0).all()


@given(seeds, st.floats(0.001, 0.99))
def test_the_score_is_zero_only_for_a_diagonal_matrix(seed, correlation):
    random = np.random.default_rng(seed)
    matrix = np.diag(random.uniform(0.1, 10, 5))
    assert diagonality(np.eye(5), matrix) == pytest.approx(0, abs=1e-12)
    i, j = random.permutation(5)[:2]
    matrix[i, j] = matrix[j, i] = correlation * np.sqrt(matrix[i, i] * matrix[j, j])
    assert diagonality(np.eye(5), matrix) == pytest.approx(-np.log(1 - correlation**2))


@given(seeds, st.floats(1e-12, 1e12))
def test_the_score_ignores_the_scale_of_the_matrix_and_of_each_column(seed, factor):
    family, profile = jointly_diagonalisable(seed, noise=1)
    scaled = diagonality(profile * np.geomspace(-1e-3, -1e3, 8), factor * family)
    assert scaled == pytest.approx(diagonality(profile, family), rel=1e-4)


def test_a_family_is_as_near_as_its_nearest_member_either_way_round():
    family, _ = jointly_diagonalisable(0)
    strangers, _ = jointly_diagonalisable(1)
    mixed = np.concatenate([strangers, family[:1]])
    assert family_score(covariance_profile(family), mixed) < 1e-8
    assert family_distance(family, mixed) == family_distance(mixed, family) < 1e-8
    assert family_distance(family, strangers) > 1


@pytest.mark.parametrize("copies", [1, 2, 5])
def test_one_matrix_or_copies_of_it_are_diagonalised(copies):
    family = np.repeat(jointly_diagonalisable(0, count=1)[0], copies, axis=0)
    assert diagonality(covariance_profile(family), family).max() < 1e-8


@given(seeds)
def test_ill_conditioned_families_give_finite_scores(seed):
    rotations = np.linalg.qr(np.random.default_rng(seed).standard_normal((4, 12, 12))).Q
    family = rotations * np.geomspace(1e-13, 1, 12) @ rotations.mT
    scores = diagonality(covariance_profile(family), family)
    assert np.isfinite(scores).all()
    assert scores.sum() < diagonality(np.eye(12), family).sum()


@pytest.mark.parametrize(
    ("family", "message"),
    [
        (np.eye(3), "stack of square"),
        (np.ones((2, 3, 4)), "stack of square"),
        (np.ones((0, 3, 3)), "at least one"),
        ([[[1, 2], [2, 1]]], "positive definite"),
        ([[[2, 1], [0, 2]]], "symmetric"),
        ([[[np.nan]]], "NaN"),
        ([[[1j]]], "real"),
    ],
)
def test_bad_families_are_refused(family, message):
    with pytest.raises(ValueError, match=message):
        covariance_profile(family)


@pytest.mark.parametrize(("profile", "message"), [(np.eye(2), "does not fit"), (np.ones((3, 3)), "invertible")])
def test_bad_profiles_are_refused(profile, message):
    with pytest.raises(ValueError, match=message):
        diagonality(profile, np.eye(3))
