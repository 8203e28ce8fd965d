from dataclasses import replace

import numpy as np
import pytest

from castviewer.api import Session
from castviewer.errors import CastviewerError
from castviewer.faces import outfit
from castviewer.faces.found import FoundChunk
from tests.staging import PLAIN, found_track, store_owners

SCRIPT = "ABABAB--CDCDCDAAAAAA"  # who is in each shot of a second; the last six are in another light


def scan(session, late=0.0):
    chance, tracks = np.random.default_rng(0), []
    lights, clothes = chance.random((3, outfit.SIZE)), dict(zip("ABCD", chance.random((4, outfit.SIZE)), strict=True))
    for shot, who in enumerate(SCRIPT):
        if who != "-":
            track = found_track(PLAIN, who, 0, shot + late, shot + 1)
            look = (lights[(shot > 5) + (shot > 13)] + 0.7 * clothes[who]) / 20
            tracks.append(replace(track, faces=[replace(face, outfit=look) for face in track.faces]))
    session.project.start_scan(1, "yunet", "onnx")
    cuts = [shot + late for shot in range(1, len(SCRIPT))]
    session.project.add_chunk(1, ("yunet", "onnx"), FoundChunk(0, session.cast.films[1].duration, cuts, tracks))
    store_owners(session, dict(zip(session.cast.tracks, map(ord, SCRIPT.replace("-", "")), strict=True)))


@pytest.fixture
def session(demo_film, tmp_path):
    with Session(tmp_path / "Scenes.cast", create=True) as session:
        session.add_film(demo_film)
        assert session.scenes.spans(1) == []
        scan(session)
        yield session


def starts(session):
    return [start for start, _ in session.scenes.spans(1)]


def test_a_conversation_is_one_scene_and_edits_of_people_move_none(session):
    assert starts(session) == [0, 6, 14]
    assert session.table("ties", together="shot") == []
    assert [tie["shared_time"] for tie in session.table("ties", together="scene")] == [8, 6]
    session.edit.merge([ord("A"), ord("C")])
    session.edit.cut_track(1, 0.5)
    session.edit.not_a_face(track.id for track in session.cast.person(ord("D")).tracks)
    assert starts(session) == [0, 6, 14]


def test_splits_and_joins_can_be_undone_and_outlast_a_new_scan(session):
    session.scenes.split(1, 3.4)
    session.scenes.join(1, 15)
    assert starts(session) == [0, 3, 6]
    scan(session, late=0.04)
    assert starts(session) == [0, 3.04, 6.04]
    assert session.edit.undo() == "Join two scenes"
    assert starts(session) == [0, 3.04, 6.04, 14.04]


@pytest.mark.parametrize(
    ("edit", "time", "cause"), [("split", 6.5, "already"), ("join", 5, "first scene"), ("split", 99, "not in the film")]
)
def test_an_edit_that_cannot_be_made_says_why(session, edit, time, cause):
    with pytest.raises(CastviewerError, match=cause):
        getattr(session.scenes, edit)(1, time)
