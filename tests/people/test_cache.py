import numpy as np
import pytest

from castviewer.people import cache
from castviewer.project.project import Project


@pytest.fixture
def project(tmp_path):
    project = Project(tmp_path / "a.cast", create=True)
    yield project
    project.close()


def ones(project, key, computed):
    return cache.cached(project, "ones", key, lambda: computed.append(key) or {"ones": np.ones(1000)})["ones"]


def test_only_unknown_rows_are_computed(project):
    asked = []

    def squares(keys):
        def compute(places):
            asked.append([keys[place] for place in places])
            return np.square(asked[-1])

        return cache.cached_rows(project, "squares", keys, compute).tolist()

    assert [squares([2, 3]), squares([4, 2]), squares([3, 4])] == [[4, 9], [16, 4], [9, 16]]
    assert asked == [[2, 3], [4]]


def test_an_erased_or_damaged_cache_is_filled_again(project):
    computed = []
    for key in "aab":
        ones(project, key, computed)
    cache.erase_cache(project.path)
    ones(project, "a", computed)
    (file,) = cache.project_cache(project.path).iterdir()
    file.write_bytes(file.read_bytes()[:100])
    assert ones(project, "a", computed).sum() == 1000
    assert computed == list("abaa")


def test_an_unwritable_cache_is_no_error(project, own_folders):
    (own_folders / "cache").write_text("a file is in the way")
    assert ones(project, "a", []).sum() == 1000


def test_the_folder_keeps_within_its_limit(project, monkeypatch):
    monkeypatch.setattr(cache, "_FOLDER_BYTES", 20_000)
    for key in range(5):
        ones(project, key, [])
    assert len(list(cache.project_cache(project.path).iterdir())) == 2
