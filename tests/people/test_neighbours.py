import numpy as np
import pytest

from castviewer.faces.embedder import unit
from castviewer.people.auto import neighbours


@pytest.fixture(scope="module")
def faces():
    random = np.random.default_rng(0)
    looks = unit(random.normal(size=(600, 32)))
    return unit(looks[random.integers(0, 600, 9000)] + random.normal(0, 0.08, (9000, 32))).astype(np.float32)


def test_the_index_finds_nearly_all_true_neighbours(faces):
    rows, others = neighbours.nearest(faces, 6)
    assert not (rows == others).any()
    products = faces[:300] @ faces.T
    np.fill_diagonal(products, -np.inf)
    true = {(row, other) for row, best in enumerate(np.argsort(-products)[:, :6].tolist()) for other in best}
    assert len(true & set(zip(rows.tolist(), others.tolist(), strict=True))) > 0.95 * len(true)
