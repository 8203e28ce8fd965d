import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import normalized_mutual_info_score

from castviewer.methods.scores import b_cubed, maximum_purity, nmi, purity


def test_purity_counts_each_clusters_commonest_label():
    assert purity(list("aabbbc"), [0, 0, 0, 1, 1, 1]) == pytest.approx(4 / 6)


def test_maximum_purity_prefers_the_fewest_clusters():
    clusterings = {4: [0, 1, 2, 3], 3: [0, 0, 1, 2], 2: [0, 1, 1, 1]}
    assert maximum_purity(list("aabb"), clusterings) == (1.0, 3)


def test_nmi_is_one_for_a_renaming_and_zero_for_independence():
    assert nmi(list("aabb"), [7, 7, -1, -1]) == pytest.approx(1)
    assert nmi(list("aabb"), [0, 1, 0, 1]) == pytest.approx(0)


@given(st.lists(st.tuples(st.integers(0, 3), st.integers(-1, 4)), min_size=1, max_size=30))
def test_b_cubed_matches_its_definition_item_by_item(items):
    labels, clusters = np.array(items).T
    same_label, same_cluster = labels[:, None] == labels, clusters[:, None] == clusters
    both = (same_label & same_cluster).sum(axis=1)
    precision, recall = np.mean(both / same_cluster.sum(axis=1)), np.mean(both / same_label.sum(axis=1))
    assert b_cubed(labels, clusters) == pytest.approx((precision, recall, 2 / (1 / precision + 1 / recall)))


@pytest.mark.parametrize("score", [purity, nmi, b_cubed])
@pytest.mark.parametrize("pair", [([], []), ([1, 2], [1])])
def test_empty_or_unequal_lists_are_refused(score, pair):
    with pytest.raises(ValueError, match="same length"):
        score(*pair)


@given(st.lists(st.tuples(st.integers(0, 3), st.integers(-1, 4)), min_size=1, max_size=30))
def test_nmi_is_that_of_scikit_learn(items):
    labels, clusters = zip(*items, strict=True)
    assert nmi(labels, clusters) == pytest.approx(normalized_mutual_info_score(labels, clusters), abs=1e-9)
