import numpy as np
import pytest
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.sparse import csr_array
from scipy.spatial.distance import pdist, squareform

from castviewer.methods.linkage import linked_clusters, standard_likeness

NOBODY = np.empty((0, 2), int)


def partition(labels):
    return {frozenset(np.flatnonzero(labels == label).tolist()) for label in set(labels.tolist())}


def cluster(distances, bar, links=None, apart=NOBODY, count=None, weights=None):
    links = csr_array(np.zeros_like(distances) if links is None else links)
    weights = np.ones(len(distances)) if weights is None else weights
    return linked_clusters(-distances.astype(np.float32), weights, links, np.array(apart), -bar, count)


def by_definition(distances, bar, links, apart, weights):
    groups = [[item] for item in range(len(distances))]

    def score(one, other):
        if any({a, b} <= {*one, *other} for a, b in apart):
            return -np.inf
        block, pair_weights = np.ix_(one, other), np.outer(weights[one], weights[other])
        reaches = links[block].max(axis=1), links[block].max(axis=0)
        return max(each.sum() / len(each) ** 0.9 for each in reaches) - np.average(
            distances[block], weights=pair_weights
        )

    while True:
        best, i, j = max((score(groups[i], groups[j]), i, j) for j in range(len(groups)) for i in range(j))
        if best <= -bar:
            return set(map(frozenset, groups))
        groups[i] += groups.pop(j)


@pytest.mark.parametrize("seed", range(3))
def test_alone_it_is_scipys_average_linkage(seed):
    condensed = pdist(np.random.default_rng(seed).random((60, 2)))
    expected = fcluster(linkage(condensed, "average"), 0.35, "distance")
    assert partition(cluster(squareform(condensed), 0.35)) == partition(expected)


@pytest.mark.parametrize("seed", range(3))
def test_links_weights_and_bars_act_as_defined(seed):
    random = np.random.default_rng(seed)
    distances, weights = squareform(pdist(random.random((20, 2)))), random.uniform(0.1, 1, 20)
    links = squareform(random.random(190) * (random.random(190) < 0.1)) / 2
    apart = random.permutation(20).reshape(-1, 2)
    found = cluster(distances, 0.4, links, apart, weights=weights)
    assert partition(found) == by_definition(distances, 0.4, links, apart.tolist(), weights)


def test_a_count_stops_early_or_makes_the_lightest_join_others():
    distances = squareform(pdist(np.array([0, 0.1, 2, 2.2, 9])[:, None]))
    assert cluster(distances, 1, count=4).tolist() == [0, 0, 1, 2, 3]
    assert cluster(distances, 1, count=2).tolist() == [0, 0, 1, 1, 1]
    assert cluster(distances, 1, apart=[(0, 4), (2, 4)], count=2).tolist() == [0, 0, 1, 1, -1]


def test_likeness_does_not_depend_on_the_distances_unit_or_on_hubs():
    random = np.random.default_rng(0)
    distances, hubs = squareform(pdist(random.normal(size=(80, 8)))), random.random(80) / 2
    likeness = standard_likeness(distances)
    assert standard_likeness(7 * distances + 3) == pytest.approx(likeness, abs=1e-4)
    assert np.abs(standard_likeness(distances + hubs + hubs[:, None]) - likeness).mean() < 0.1
