import os
import shutil

import numpy as np
import pytest

from castviewer import api
from castviewer.engine.films import indexes
from castviewer.people.cache import project_cache
from castviewer.video.film import open_video
from castviewer.video.reader import Reader


@pytest.fixture
def readings(monkeypatch):
    """Of whole films, with every film counted as long."""
    paths = []
    monkeypatch.setattr(indexes, "_WORTH_KEEPING_SECONDS", 0)
    monkeypatch.setattr(indexes, "open_video", lambda path, framing: paths.append(path) or open_video(path, framing))
    return paths


@pytest.mark.parametrize("kept", [1, 0.6], ids=["whole", "cut short"])
def test_a_kept_index_is_the_one_that_reading_gives(shared, tmp_path, readings, kept):
    data = next((shared / "films/odd").glob("*.avi")).read_bytes()
    (film := tmp_path / "film.avi").write_bytes(data[: int(len(data) * kept)])
    with api.open(film) as session:
        session.video(1)
        video, read = session.video(1), open_video(film)
    assert readings == [film]
    assert vars(video) | {"index": None} == vars(read) | {"index": None}
    for name, fact in vars(read.index).items():
        assert type(getattr(video.index, name)) is type(fact)
        np.testing.assert_equal(getattr(video.index, name), fact)


def test_it_is_read_again_once_the_file_is_touched_and_goes_with_an_erased_film(demo_film, tmp_path, readings):
    with api.open(film := shutil.copy(demo_film, tmp_path)) as session:
        session.video(1)
        os.utime(film, (0, 0))
        session.video(1)
        with Reader(session.video(1)) as reader:
            assert reader.picture(100).number == 100
        assert len(readings) == 2 and any(project_cache(session.path).iterdir())
        session.erase.film(1)
        assert not project_cache(session.path).exists()
