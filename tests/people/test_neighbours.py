import os

import numpy as np
import pytest

from castviewer.faces.embedder import unit
from castviewer.people.auto import neighbours


@pytest.fixture(scope="module")
def faces():
    chance = np.random.default_rng(0)
    looks = unit(chance.normal(size=(600, 32)))
    return unit(looks[chance.integers(0, 600, 9000)] + chance.normal(0, 0.08, (9000, 32))).astype(np.float32)


def test_the_index_finds_nearly_all_true_neighbours(faces):
    rows, others = neighbours.nearest(faces, faces, 6)
    assert not (rows == others).any()
    products = faces[:300] @ faces.T
    np.fill_diagonal(products, -np.inf)
    true = {(row, other) for row, best in enumerate(np.argsort(-products)[:, :6].tolist()) for other in best}
    assert len(true & set(zip(rows.tolist(), others.tolist(), strict=True))) > 0.95 * len(true)


def test_the_index_gives_the_same_on_any_number_of_threads(faces, monkeypatch):
    results = []
    for threads in (1, 5):
        monkeypatch.setattr(os, "cpu_count", lambda threads=threads: threads)
        results.append(neighbours.nearest(faces, faces, 6))
    np.testing.assert_array_equal(*results)
