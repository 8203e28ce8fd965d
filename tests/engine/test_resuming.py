"""A scan that was begun with chunks of another length."""

import sqlite3
from contextlib import closing
from itertools import pairwise

import numpy as np
import pytest

import castviewer
from castviewer import api
from castviewer.engine import chunks
from castviewer.video.film import open_video


def test_it_is_finished_with_every_moment_scanned_once(demo_film, tmp_path, shared, monkeypatch):
    video, project, job = open_video(demo_film), tmp_path / "p.cast", castviewer.Job()
    with api.open_films([demo_film], project) as session, monkeypatch.context() as patch:
        patch.setattr(chunks, "_CHUNK_SECONDS", 7.5)
        session.subscribe(lambda: session.project.films[1].scanned and job.cancel())
        with pytest.raises(castviewer.Cancelled):
            session.analyze(shared / "models", job)
        half = session.cast.films[1]
    assert half.scanned not in [video.time_of(chunk.first) for chunk in chunks.plan_chunks(video)]

    cast = castviewer.analyze(project=project)
    assert cast.films[1].scanned == cast.films[1].duration == 20
    assert cast.films[1].cuts == pytest.approx([3, 6, 10, 12, 15, 18], abs=0.05)
    assert cast.people[0].screen_time == pytest.approx(15, abs=0.1)
    assert all((np.diff(track.boxes[:, 0]) > 0).all() for track in cast.tracks.values())
    with closing(sqlite3.connect(project)) as database:
        stored = database.execute("SELECT start, stop FROM chunks ORDER BY start").fetchall()
    assert stored[0] == (0, half.scanned) and all(one[1] == other[0] for one, other in pairwise(stored))
