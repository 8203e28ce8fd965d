import numpy as np
import pytest
from scipy.optimize import least_squares, minimize
from scipy.sparse.csgraph import connected_components

from benchmarks.aidm.shapes import table_1
from castviewer.methods.aidm.point_sets import area_prior, gaussian_prior, match_points


def noisy_sets(seed):
    random = np.random.default_rng(seed)
    first = random.normal(size=(7, 2))
    return first, first @ (np.eye(2) + random.normal(0, 0.4, (2, 2))) + 1 + random.normal(0, 0.2, (7, 2))


def errors(values, first, second):
    """Equation 2 as written, over all 2N + 6 unknowns."""
    affine, latent = values[:6].reshape(2, 3), values[6:].reshape(-1, 2)
    return np.r_[(first - latent).ravel(), (second - latent @ affine[:, :2].T - affine[:, 2]).ravel()]


def test_table_1_has_three_two_and_three_classes():
    classes = [connected_components(matrix < 0.1)[1].tolist() for matrix in table_1().values()]
    assert classes == [[0, 0, 1, 1, 2, 2], [0, 0, 0, 0, 1, 1], [0, 0, 1, 1, 2, 2]]


@pytest.mark.parametrize("seed", range(4))
def test_closed_form_agrees_with_a_numerical_minimiser(seed):
    first, second = noisy_sets(seed)
    best = least_squares(errors, np.r_[np.eye(2, 3).ravel(), first.ravel()], args=(first, second), ftol=1e-14)
    match = match_points(first, second)
    assert match.squared_distance == pytest.approx(2 * best.cost)
    assert match.first == pytest.approx(best.x[6:].reshape(-1, 2), abs=1e-4)
    assert np.sum((match.first - first) ** 2 + (match.second - second) ** 2) == pytest.approx(2 * best.cost)
    assert match_points(second, first).squared_distance == pytest.approx(match.squared_distance)


@pytest.mark.parametrize("seed", range(3))
def test_gaussian_prior_agrees_with_a_numerical_minimiser(seed):
    first, second = noisy_sets(seed)
    roots, identity = np.arange(1, 7) / 3, np.eye(2, 3).ravel()
    best = least_squares(
        lambda values: np.r_[errors(values, first, second), roots * (values[:6] - identity)],
        np.r_[identity, first.ravel()],
    )
    match = match_points(first, second, gaussian_prior(np.diag(roots**2)))
    assert match.squared_distance == pytest.approx(2 * best.cost, rel=1e-5)
    assert match.first == pytest.approx(best.x[6:].reshape(-1, 2), abs=1e-3)


@pytest.mark.parametrize("seed", range(3))
def test_area_prior_agrees_with_a_constrained_minimiser(seed):
    first, second = noisy_sets(seed)

    def bounds_area_change(values):
        change = 1 - np.linalg.det(values[:6].reshape(2, 3)[:, :2])
        return values[-1] + np.array([change, -change])

    best = minimize(
        lambda values: np.sum(errors(values[:-1], first, second) ** 2) + values[-1],
        np.r_[np.eye(2, 3).ravel(), first.ravel(), 1],
        constraints={"type": "ineq", "fun": bounds_area_change},
        tol=1e-10,
    )
    assert match_points(first, second, area_prior).squared_distance == pytest.approx(best.fun, rel=1e-3)


@pytest.mark.parametrize("prior", [None, area_prior, gaussian_prior(np.eye(6))])
@pytest.mark.parametrize("points", [[[1, 2]], [[0, 0], [1, 1]], [[3, 3]] * 4, [[0, 0], [1, 1], [2, 2], [5, 5]]])
def test_degenerate_sets_give_a_finite_distance(points, prior):
    other = np.random.default_rng(0).normal(size=np.shape(points))
    for match in (match_points(points, other, prior), match_points(other, points, prior)):
        assert 0 <= match.squared_distance < np.inf
        assert np.isfinite([match.first, match.second]).all()


@pytest.mark.parametrize(
    ("first", "message"), [([[0, np.nan]], "finite"), ([[0, 0], [1, 1]], "same shape"), ([], "at least one")]
)
def test_bad_sets_are_refused(first, message):
    with pytest.raises(ValueError, match=message):
        match_points(first, [[0, 0]])
