import json

import numpy as np
import pytest

from castviewer.methods.aidm import GENERIC_PRIOR, DeformationPrior, Problem, check_landmarks, fit_prior
from castviewer.methods.aidm._warps import relative_warp, unit_coordinates, warp_parameters

SPREAD = np.array([0.03, 0.05, 0.1, 0.08, 0.04, 0.06])


def clicks(count, spread=SPREAD):
    """Landmarks of faces whose pairs differ by warps of the given spread."""
    warps = relative_warp(np.random.default_rng(0).normal(size=(count, 6)) * spread / np.sqrt(2))
    points = np.c_[unit_coordinates(GENERIC_PRIOR.shape), np.ones(3)] @ warps.swapaxes(1, 2)
    return (points[..., :2] + 1) * 40


def test_many_faces_give_the_true_spread_and_shape():
    prior = fit_prior(clicks(3000) + 3)
    assert fit_prior(clicks(3000)).spread == pytest.approx(SPREAD, rel=0.08)
    assert prior.shape == pytest.approx(GENERIC_PRIOR.shape + 3, abs=0.3)
    assert prior.faces == 3000


def test_few_faces_stay_near_the_default():
    widths = [fit_prior(clicks(count)).spread[0] for count in (0, 1, 3, 20, 200)]
    assert widths[0] == widths[1] == GENERIC_PRIOR.spread[0]
    assert widths[1] > widths[2] > widths[3] > widths[4]
    assert widths[2] > 0.9 * widths[0]


def test_unmoved_points_count_less_or_not_at_all():
    clean = clicks(100)
    points = np.vstack([clean, clean + np.random.default_rng(1).normal(0, 2, clean.shape)])
    unmoved = np.arange(200) >= 100
    left_out = fit_prior(points, unmoved, unmoved_weight=0)
    assert left_out.covariance == pytest.approx(fit_prior(clean).covariance)
    assert left_out.spread[0] < fit_prior(points, unmoved).spread[0] < fit_prior(points).spread[0]
    by_point = fit_prior(points, np.tile(unmoved[:, None], 3))
    assert by_point.covariance == pytest.approx(fit_prior(points, unmoved).covariance)


def test_mistakes_are_named_and_do_not_reach_the_prior():
    good = clicks(30)
    bad = [[[20, 40], [40, 40], [60, 41]], [[9, 9]] * 3, good[0] + 35, 80 - good[0]]
    points = np.vstack([good[:1, [1, 0, 2]], good[1:], bad])
    expected = [Problem.SWAPPED_EYES, *[None] * 29, *[Problem.COLLINEAR] * 2, *[Problem.OUTLIER] * 2]
    assert check_landmarks(points) == expected
    assert fit_prior(points).covariance == pytest.approx(fit_prior(good).covariance)
    assert check_landmarks([good[0] + 35]) == [Problem.OUTLIER]


def test_sampled_warps_follow_the_prior():
    prior = fit_prior(clicks(200))
    assert warp_parameters(prior.sample_warps(4000)).std(axis=0) == pytest.approx(prior.spread, rel=0.05)


def test_a_prior_survives_json():
    prior = fit_prior(clicks(20))
    copy = DeformationPrior.from_dict(json.loads(json.dumps({**prior.to_dict(), "source": "a test"})))
    assert (copy.covariance == prior.covariance).all()
    assert (copy.shape == prior.shape).all()
    assert copy.faces == 20


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"covariance": "wide"}, "needs numbers"),
        ({"faces": None}, "needs numbers"),
        ({"covariance": [[1]]}, "6 x 6"),
        ({"covariance": np.zeros((6, 6)).tolist()}, "positive definite"),
        ({"shape": [[0, 0], [1, 1], [2, 2]]}, "one line"),
    ],
)
def test_a_damaged_prior_is_refused(change, message):
    with pytest.raises(ValueError, match=message):
        DeformationPrior.from_dict(GENERIC_PRIOR.to_dict() | change)


@pytest.mark.parametrize("points", [np.full((2, 3, 2), np.nan), np.zeros((2, 5, 2))])
def test_bad_landmarks_are_refused(points):
    with pytest.raises(ValueError, match="Landmarks must be"):
        fit_prior(points)


def test_faces_that_all_vary_more_than_the_default_are_not_outliers():
    shifts = np.random.default_rng(0).normal(0, 14, (100, 1, 2))
    points = GENERIC_PRIOR.shape + shifts
    assert check_landmarks(points).count(Problem.OUTLIER) <= 3
    widest = points[np.linalg.norm(shifts[:, 0], axis=1).argsort()[-10]]
    assert check_landmarks([widest]) == [Problem.OUTLIER]


@pytest.mark.parametrize("degrees", [-50, -30, 30, 50])
def test_a_tilted_head_is_no_outlier_and_does_not_widen_the_prior(degrees):
    tilted = (40 + 40j) + (GENERIC_PRIOR.shape @ [1, 1j] - (40 + 40j)) * np.exp(1j * np.radians(degrees))
    narrow = DeformationPrior(GENERIC_PRIOR.covariance / 2, GENERIC_PRIOR.shape)
    points, good = np.c_[tilted.real, tilted.imag], clicks(30)
    assert check_landmarks([points], narrow) == [Problem.TILTED]
    assert fit_prior([*good, points], default=narrow).faces == 30
