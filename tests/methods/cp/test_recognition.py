import numpy as np
import pytest

from benchmarks.cp.recognition import ORL, YALE_B, accuracy, split
from castviewer.methods.cp import STILLS, GeodesicRecogniser, ProfileRecogniser, SparseRecogniser, region_covariances
from castviewer.methods.cp.features import _resized, _unit_rows

RECOGNISERS = [ProfileRecogniser, GeodesicRecogniser, SparseRecogniser]


@pytest.mark.parametrize("recogniser", RECOGNISERS)
def test_new_views_get_their_names_even_from_one_example(views, recogniser):
    crops = [*views(0, 2), *views(1, 1), *views(2, 3), *views(0, 1, seed=2)]
    fitted = recogniser().fit(crops, ["Zoe", "Zoe", "Al", "Mo", "Mo", "Mo", "Zoe"])
    queries = [views(thing, 1, seed=1)[0] for thing in (2, 0, 1, 0)]
    assert list(fitted.classes) == ["Al", "Mo", "Zoe"]
    assert fitted.distances(queries).shape == (4, 3)
    assert list(fitted.predict(queries)) == ["Mo", "Zoe", "Al", "Zoe"]


@pytest.mark.parametrize("recogniser", RECOGNISERS)
def test_flat_crops_give_finite_distances(views, recogniser):
    crops = [np.zeros((20, 30)), views(0, 1)[0]]
    assert np.isfinite(recogniser().fit(crops, [0, 1]).distances(crops)).all()


def test_the_geodesic_distance_matches_pyriemann(views):
    from pyriemann.geometry.distance import distance_riemann

    crops = views(0, 2)
    each = [distance_riemann(*pair) for pair in region_covariances(crops, STILLS)]
    assert GeodesicRecogniser().fit(crops[:1], [0]).distances(crops[1:]) == pytest.approx(sum(each) - max(each))


def test_the_sparse_residuals_match_scikit_learns_lasso(views):
    from sklearn.linear_model import LassoLars

    crops, query = np.concatenate([views(thing, 4) for thing in range(3)]), views(1, 1, seed=1)
    atoms, target = _unit_rows(_resized(crops, 12)).astype(float), _unit_rows(_resized(query, 12))[0]
    codes = LassoLars(0.01 / 144, fit_intercept=False).fit(atoms.T, target).coef_
    expected = np.linalg.norm(target - (codes[:, None] * atoms).reshape(3, 4, -1).sum(axis=1), axis=1)
    fitted = SparseRecogniser().fit(crops, np.arange(12) // 4)
    assert fitted.distances(query)[0] == pytest.approx(expected, abs=1e-3)


def test_misuse_is_refused(views):
    with pytest.raises(ValueError, match="fitted first"):
        ProfileRecogniser().predict(views(0, 1))
    with pytest.raises(ValueError, match="one label for each"):
        ProfileRecogniser().fit(views(0, 2), [1])


@pytest.mark.parametrize(("dataset", "target"), [(ORL, 0.95), (YALE_B, 0.80)], ids=["ORL", "Yale B"])
def test_badly_cropped_faces_are_recognised(shared, dataset, target):
    scores = [accuracy(ProfileRecogniser(), *split(dataset, seed, badly=True)) for seed in range(2)]
    assert np.mean(scores) >= target
