import io
import json
from itertools import accumulate

import numpy as np
import pytest

import castviewer
from castviewer import api
from castviewer.engine import chunks
from castviewer.project.shared_frames import pairs_together
from tests.two_people import PORTRAITS, SHOTS

SHOT_STARTS = [0, *accumulate(shot.seconds for shot in SHOTS)]


def results(session):
    output = io.BytesIO()
    session.export("json", output)
    document = json.loads(output.getvalue())
    return document["tracks"], document["people"], session.cast.films[1].cuts


@pytest.fixture(params=["none", "models"])
def models(request):
    return request.param if request.param == "none" else request.getfixturevalue("shared") / "models"


def test_the_demos_cast_is_as_it_was_staged(demo_film, tmp_path, models):
    cast = castviewer.analyze(demo_film, project=tmp_path / "p.cast", models=models)
    assert cast.films[1].cuts == pytest.approx(SHOT_STARTS[1:-1])
    assert len(cast.people) == len(PORTRAITS)
    for person, portrait in zip(cast.people, PORTRAITS, strict=True):
        staged = [
            (start, start + shot.seconds, move)
            for start, shot in zip(SHOT_STARTS, SHOTS, strict=False)
            for move in shot.moves
            if move.portrait is portrait
        ]
        assert np.array([(t.start, t.end) for t in person.tracks]) == pytest.approx(np.array([s[:2] for s in staged]))
        for track, (start, _, move) in zip(person.tracks, staged, strict=True):
            assert track.box_at(start).centre == pytest.approx(move.start[:2], abs=0.05)
        assert not list(pairs_together(person.tracks))


@pytest.fixture
def short_chunks(monkeypatch):
    monkeypatch.setattr(chunks, "_CHUNK_SECONDS", 1.9)


def test_tracks_run_on_across_chunks(demo_film, tmp_path, shared, short_chunks):
    with api.open_films([demo_film], tmp_path / "p.cast") as session:
        cast = session.analyze(shared / "models")
        starts = {session.video(1).time_of(chunk.first) for chunk in chunks.plan_chunks(session.video(1))}
    assert starts - set(SHOT_STARTS)  # some chunks start inside a shot
    assert len(cast.tracks) == sum(len(shot.moves) for shot in SHOTS)
    assert all((np.diff(track.boxes[:, 0]) > 0).all() for track in cast.tracks.values())


def test_the_result_is_the_same_on_any_thread_count_and_after_a_resume(demo_film, tmp_path, models, short_chunks):
    with api.open_films([demo_film], tmp_path / "whole.cast") as session:
        session.analyze(models, threads=1)
        unbroken = results(session)
    with api.open_films([demo_film], tmp_path / "broken.cast") as session:
        job = castviewer.Job()
        session.subscribe(lambda: session.project.films[1].scanned > 4 and job.cancel())
        with pytest.raises(castviewer.Cancelled):
            session.analyze(models, job, threads=3)
    with castviewer.open(tmp_path / "broken.cast") as session:
        assert 4 < session.cast.films[1].scanned < 20
        session.analyze(threads=3)
        assert results(session) == unbroken


def test_people_appear_during_a_live_scan_and_keep_a_name_given_then(demo_film, tmp_path, short_chunks):
    with api.open_films([demo_film], tmp_path / "p.cast") as session:
        named = []

        def name_the_first():
            if not named and session.cast.people:
                named.append((session.cast.films[1].scanned, session.cast.people[0]))
                session.edit.rename(named[0][1].id, "Eileen")

        session.subscribe(name_the_first)
        cast = session.analyze("none", live=True)
    [(scanned, person)] = named
    assert scanned < 20
    assert (cast.person(person.id).name, cast.person(person.id).screen_time) == ("Eileen", 15)


def test_a_second_analysis_scans_again_only_if_the_models_changed(demo_project, shared):
    with castviewer.open(demo_project) as session:
        before = session.cast
        session.edit.rename(before.people[1].id, "Grace")
        assert session.analyze().tracks.keys() == before.tracks.keys()
        after = session.analyze(shared / "models")
    assert after.tracks.keys().isdisjoint(before.tracks)
    assert [(person.id, person.name) for person in after.people][1] == (before.people[1].id, "Grace")


def test_progress_rises_to_the_end(demo_film, tmp_path):
    seen = []
    castviewer.analyze(demo_film, project=tmp_path / "p.cast", models="none", job=castviewer.Job(seen.append))
    shares = [progress.share for progress in seen if progress.stage == "Scanning"]
    assert shares[0] == 0 and shares[-1] == pytest.approx(1) and shares == sorted(shares)
