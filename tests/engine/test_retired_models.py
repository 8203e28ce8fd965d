"""Projects that were scanned by models which this version no longer has."""

import sqlite3
from contextlib import closing

import pytest

import castviewer
from castviewer.faces.models import load_models

pytest_plugins = ["tests.photos"]


@pytest.fixture
def retired(demo_project):
    with closing(sqlite3.connect(demo_project)) as database, database:
        database.execute("UPDATE films SET detector = 'retired-1', embedder = 'retired-1'")
    with castviewer.open(demo_project) as session:
        yield session


def test_what_needs_the_models_asks_for_a_new_analysis(retired, demo_photos):
    with pytest.raises(castviewer.CastviewerError, match="are retired: analyse it again"):
        retired.find.person([demo_photos / "Grace_Hopper" / "1.png"])


def test_analysing_again_brings_todays_models_and_keeps_names(retired):
    lead = retired.cast.people[0]
    retired.edit.rename(lead.id, "Anna")
    assert retired.analyze(job=(job := castviewer.Job())).films[1].detector == "retired-1"
    assert "are retired: analyse it again" in job.notices[0]
    cast = retired.analyze("none")
    assert [(film.detector, film.embedder) for film in cast.films.values()] == [load_models("none", print).names]
    assert [person.screen_time for person in cast.named("Anna")] == [pytest.approx(lead.screen_time, abs=0.5)]
