import numpy as np
import pytest
from scipy.spatial.distance import cdist

from castviewer.methods.scores import purity
from castviewer.methods.similarities import cluster_confidence, similarity
from castviewer.methods.spectral import clusterings, spectral_clusters


def blobs(groups, each):
    labels = np.repeat(np.arange(groups), each)
    points = 12 * np.eye(20)[labels] + np.random.default_rng(0).standard_normal((len(labels), 20))
    return cdist(points, points), labels


def test_similarity_is_equation_9():
    assert similarity([[0, 6]], b=1.5) == pytest.approx(np.array([[1, np.exp(-2)]]))


@pytest.mark.parametrize("b", [None, 1.0])
@pytest.mark.parametrize("each", [10, 130], ids=["dense", "iterative"])
def test_separate_groups_are_found_and_numbered_by_first_appearance(b, each):
    distances, labels = blobs(5, each)
    assert (spectral_clusters(distances, 5, b=b) == labels).all()


def test_rings_that_k_means_cannot_part_are_parted():
    angles = np.linspace(0, 2 * np.pi, 60, endpoint=False)
    ring = np.column_stack([np.cos(angles), np.sin(angles)])
    points = np.concatenate([ring, 3 * ring])
    assert (spectral_clusters(cdist(points, points), 2) == np.repeat([0, 1], 60)).all()


@pytest.mark.parametrize("groups", [4, 7, 12])
def test_the_count_is_chosen(groups):
    distances, labels = blobs(groups, 8)
    assert (spectral_clusters(distances) == labels).all()


def test_a_chosen_count_may_split_large_groups_but_does_not_mix_them():
    distances, labels = blobs(2, 30)
    clusters = spectral_clusters(distances)
    assert purity(labels, clusters) == 1
    assert clusters.max() < 10


def test_the_unit_of_distance_does_not_matter_and_the_seed_repeats():
    distances, _ = blobs(1, 50)
    assert (spectral_clusters(distances, 6, seed=3) == spectral_clusters(distances * 1024, 6, seed=3)).all()


def test_each_count_gives_that_many_clusters():
    distances, labels = blobs(3, 10)
    for count, clusters in clusterings(distances, range(3, 7)).items():
        assert len(set(clusters)) == count
        assert purity(labels, clusters) == 1


@pytest.mark.parametrize("size", [1, 2, 3, 9])
@pytest.mark.parametrize("apart", [0, 1])
def test_few_or_identical_items_are_all_placed(size, apart):
    distances = apart * (1 - np.eye(size))
    assert spectral_clusters(distances).shape == (size,)
    assert list(spectral_clusters(distances, size)) == list(range(size))


def test_no_items_give_no_clusters():
    assert spectral_clusters(np.zeros((0, 0))).shape == (0,)


@pytest.mark.parametrize(
    ("distances", "options", "message"),
    [
        (np.zeros((2, 3)), {}, "square"),
        (np.full((2, 2), np.nan), {}, "finite"),
        (-np.ones((2, 2)), {}, "not negative"),
        (np.zeros((2, 2)), {"count": 3}, "from 1 to the number of items, 2"),
        (np.zeros((2, 2)), {"count": 0}, "from 1 to"),
        (np.zeros((2, 2)), {"b": 0}, "positive"),
    ],
)
def test_bad_input_is_refused(distances, options, message):
    with pytest.raises(ValueError, match=message):
        spectral_clusters(distances, **options)


def test_an_item_in_the_wrong_cluster_is_the_least_confident():
    places = np.array([0, 0.1, 0.2, 0.3, 5, 5.1, 5.2, 5.3])
    confidence = cluster_confidence(np.abs(places - places[:, None]), np.array([0, 0, 0, 0, 1, 1, 1, 0]))
    assert confidence[:4].min() > 0.9
    assert confidence[-1] < 0.1
