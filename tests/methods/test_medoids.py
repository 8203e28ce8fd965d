import kmedoids
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.distance import cdist

from castviewer.methods.medoids import hierarchical_medoids, pam, prune


def blobs(count, centres, seed=0):
    random = np.random.default_rng(seed)
    labels = random.integers(centres, size=count)
    return 20 * np.eye(centres)[labels] + random.normal(size=(count, centres)), labels


@given(st.integers(0, 999), st.integers(1, 12), st.booleans())
def test_no_swap_improves_the_result(seed, k, tied):
    random = np.random.default_rng(seed)
    points = random.integers(3, size=(12, 2)) if tied else random.normal(size=(12, 2))
    matrix, weights = cdist(points, points), random.integers(1, 5, 12)
    result = pam(matrix, k, weights=weights, seed=seed)
    assert result.labels[result.medoids].tolist() == list(range(k))
    assert result.cost == pytest.approx(weights @ matrix[result.medoids].min(axis=0))
    for slot, item in np.ndindex(k, 12):
        swapped = np.r_[np.delete(result.medoids, slot), item]
        assert weights @ matrix[swapped].min(axis=0) >= result.cost - 1e-9


@pytest.mark.parametrize("k", [2, 10, 60])
@pytest.mark.parametrize("dtype", [np.float32, np.float64])
def test_as_good_as_the_kmedoids_package(k, dtype):
    points = np.random.default_rng(k).normal(size=(300, 5))
    matrix = cdist(points, points).astype(dtype)
    ours = [pam(matrix, k, seed=seed) for seed in range(8)]
    theirs = [kmedoids.fasterpam(matrix, k, random_state=seed, n_cpu=1).loss for seed in range(8)]
    assert np.mean([result.cost for result in ours]) == pytest.approx(np.mean(theirs), rel=0.01)
    assert kmedoids.fasterpam(matrix, ours[0].medoids, n_cpu=1).loss == pytest.approx(ours[0].cost)
    assert (pam(matrix, k, seed=3).medoids == ours[3].medoids).all()


def test_the_hierarchy_finds_every_blob_from_small_matrices():
    points, labels = blobs(2000, 6)
    sizes, shares = [], []

    def among(indices):
        sizes.append(len(indices))
        return cdist(points[indices], points[indices])

    medoids = hierarchical_medoids(among, 2000, 6, subset_size=50, progress=shares.append)
    assert sorted(labels[medoids]) == list(range(6))
    assert max(sizes) <= 50
    assert sum(sizes) < 1.3 * 2000
    assert shares[-1] == 1


def test_pruning_assigns_each_vector_to_its_nearest_medoid():
    points, labels = blobs(1700, 5)
    result = prune(points + 10_000, 5)
    assert (labels[result.medoids][result.labels] == labels).all()
    assert result.cost == pytest.approx(cdist(points, points[result.medoids]).min(axis=1).sum(), rel=1e-3)
    assert prune(points[:4], 4).medoids.tolist() == [0, 1, 2, 3]


@pytest.mark.parametrize(
    ("matrix", "k", "weights", "message"),
    [
        (np.zeros((2, 3)), 1, None, "square"),
        (np.zeros((2, 2)), 3, None, "from 1 to 2"),
        (np.zeros((2, 2)), 0, None, "from 1 to 2"),
        ([[0, np.nan], [np.nan, 0]], 1, None, "finite"),
        (np.zeros((2, 2)), 1, [1, -1], "negative"),
    ],
)
def test_bad_input_is_refused(matrix, k, weights, message):
    with pytest.raises(ValueError, match=message):
        pam(matrix, k, weights=weights)
