"""Projects that release 0.1.0 scanned without models: its detector is gone, and its embedder was the texture alone."""

import shutil
from pathlib import Path

import pytest

import castviewer
from castviewer.faces.built_in_detector import BuiltInDetector
from castviewer.faces.models import load_models

pytest_plugins = ["tests.photos"]

EARLIER = ("cascades-1", "texture-1")


def scanners(cast):
    return [(film.detector, film.embedder) for film in cast.films.values()]


@pytest.fixture
def earlier(demo_film, tmp_path, monkeypatch):
    film, models = shutil.copy(demo_film, tmp_path), load_models("none", print).beside(EARLIER[1])
    with monkeypatch.context() as then:
        then.setattr(BuiltInDetector, "name", EARLIER[0])
        then.setattr("castviewer.faces.models._built_in", lambda: models)
        castviewer.analyze(film, project=tmp_path / "Earlier.cast", models="none")
    with castviewer.open(tmp_path / "Earlier.cast") as session:
        yield session


def test_a_cut_track_is_described_like_the_rest_without_a_new_scan(earlier):
    lead = earlier.cast.people[0]
    earlier.edit.cut_track(lead.tracks[0].id, lead.tracks[0].start + 0.15)
    cast = earlier.regroup()
    assert scanners(cast) == [EARLIER] and len(cast.person(lead.id).tracks) == len(lead.tracks) + 1


def test_a_photo_finds_its_person_by_covariance_profiles(earlier, demo_photos):
    collins, hopper = earlier.cast.people
    matches = earlier.find.person([demo_photos / "Grace_Hopper" / "1.png"])
    assert [(match.person, match.is_alike) for match in matches] == [(hopper, True), (collins, False)]


def test_analysing_again_brings_todays_models_and_keeps_names(earlier):
    lead = earlier.cast.people[0]
    earlier.edit.rename(lead.id, "Anna")
    cast = earlier.analyze()
    assert scanners(cast) == [load_models("none", print).names]
    assert [person.screen_time for person in cast.named("Anna")] == [pytest.approx(lead.screen_time, abs=0.5)]


@pytest.mark.parametrize("models", ["none", "default"])
def test_a_film_can_be_added_beside_one_that_cannot_be_scanned_again(demo_film, tmp_path, models):
    with castviewer.open(shutil.copy(Path(__file__).parents[1] / "fixtures" / "version-1.cast", tmp_path)) as session:
        tracks = set(session.cast.tracks)
        second = tmp_path / "second.mp4"
        second.write_bytes(demo_film.read_bytes() + b"\0\0\0\x08free")
        session.add_film(second)
        cast = session.analyze(models)
        assert scanners(cast) == [EARLIER, (BuiltInDetector.name, EARLIER[1])]
        assert tracks < set(cast.tracks)
        assert {track.film for track in cast.named("Grace Hopper")[0].tracks} == {1, 2}
