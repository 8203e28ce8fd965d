import random

import pytest

from benchmarks.synthetic import SHOT_SECONDS, make_project
from castviewer.api import Session
from castviewer.errors import CastviewerError
from castviewer.project.edit_checks import SharedFrameError
from castviewer.project.tracks import read_descriptions


@pytest.fixture
def session(tmp_path):
    """People 1 and 2 share the first shot, 3 and 4 the second, and so on."""
    with Session(make_project(tmp_path / "Made.cast", tracks=80, people=8)) as session:
        yield session


def ids(tracks):
    return [track.id for track in tracks]


def summary(cast):
    people = [{**vars(person), "tracks": ids(person.tracks)} for person in cast.people]
    return people, ids(cast.extras), {track: cast.confidence(track) for track in cast.tracks}


def test_a_merge_keeps_the_name_id_and_portrait_of_the_named(session):
    edit, named = session.edit, session.cast.person(5)
    edit.rename(5, "Ada")
    edit.choose_portrait(named.tracks[-1].id, named.tracks[-1].faces[0].id)
    edit.describe(1, notes="left-handed")
    everything = {*named.tracks, *session.cast.person(1).tracks}
    assert edit.merge([1, 5], force=True) == 5
    merged = session.regroup().person(5)
    assert (merged.name, merged.notes, merged.portrait) == ("Ada", "left-handed", named.tracks[-1].faces[0])
    assert set(merged.tracks) == everything


@pytest.mark.parametrize(
    "change",
    [lambda e: e.merge([1, 2]), lambda e: e.move([1], 2), lambda e: e.move([1, 2]), lambda e: e.move([1, 2], 8)],
)
def test_two_faces_of_one_frame_are_not_joined_unasked(session, change):
    with pytest.raises(SharedFrameError) as raised:
        change(session.edit)
    assert all(track.covers(raised.value.frame.time) for track in raised.value.frame.tracks)
    assert not session.cast.history.done


def test_a_split_outlasts_regrouping_though_the_faces_are_alike(session):
    leaving = ids(session.cast.person(1).tracks[:3])
    new = session.edit.move(leaving)
    assert ids(session.regroup().person(new).tracks) == leaving


def test_edits_that_would_change_nothing_or_lose_a_name_leave_no_step(session):
    tracks = ids(session.cast.person(1).tracks)
    assert session.edit.move(tracks[:2], 1) == 1
    with pytest.raises(CastviewerError, match="all of Person 1's tracks"):
        session.edit.move(tracks)
    with pytest.raises(CastviewerError, match="two different people"):
        session.edit.keep_apart(1, 1)
    assert not session.cast.history.done


def test_hiding_extras_spares_the_named_and_the_confirmed(session):
    session.edit.rename(7, "Ada")
    session.edit.confirm(ids(session.cast.person(8).tracks))
    assert session.edit.hide_extras(1000) == 6
    assert {person.id for person in session.regroup().people} == {7, 8}


def test_a_name_from_the_cast_list_brings_its_role_but_not_over_a_typed_one(session):
    edit = session.edit
    edit.set_cast_list("Ada Byron ... Countess\nBen Ng as Cook")
    edit.rename(1, "ada byron")
    assert session.cast.person(1).role == "Countess"
    edit.rename(1, "Ben Ng")
    assert session.cast.person(1).role == "Cook"
    edit.describe(1, role="Chef")
    edit.rename(1, "Ada Byron")
    assert session.cast.person(1).role == "Chef"


def test_a_range_left_out_counts_nowhere_until_it_is_counted_again(session):
    before = summary(session.cast)
    session.edit.leave_out(1, 0, SHOT_SECONDS)
    assert session.cast.duration == session.cast.films[1].duration - SHOT_SECONDS
    assert session.cast.tracks_at(1, 0.5) == []
    assert session.cast.person(1).shot_time == before[0][0]["shot_time"] - SHOT_SECONDS
    session.edit.leave_out(1, 0, SHOT_SECONDS, left_out=False)
    assert summary(session.cast) == before


def test_going_to_a_step_of_the_history_undoes_or_redoes_up_to_it(session):
    for name in "ABC":
        session.edit.rename(1, name)
    steps = ids(session.cast.history.done)
    for step, name in ((steps[0], "A"), (steps[2], "C"), (0, "Person 1"), (steps[1], "B")):
        session.edit.go_to(step)
        assert session.cast.person(1).name == name


def test_a_cast_built_on_the_last_is_the_cast_built_afresh(session):
    chance, edit = random.Random(1), session.edit
    for _ in range(60):
        cast = session.cast
        track, person = chance.choice(chance.choice(cast.people).tracks), chance.choice(cast.people)
        moment = chance.uniform(0, 100)
        change, *values = chance.choice(
            [
                (edit.move, [track.id], person.id, True),
                (edit.confirm, ids(person.tracks)),
                (edit.not_a_face, [track.id]),
                (edit.judge, cast.person_of(track.id).id, [], [track.id]),
                (edit.choose_portrait, track.id, track.faces[0].id),
                (edit.leave_out, 1, moment, moment + chance.choice([0.2, 4]), chance.random() < 0.7),
                (edit.undo,),
                (session.regroup,),
            ]
        )
        change(*values)
        with Session(session.path) as afresh:
            assert summary(session.cast) == summary(afresh.cast)


def test_each_piece_of_a_cut_track_has_a_described_face_of_its_own(demo_project):
    with Session(demo_project) as session:

        def check():
            pieces = session.cast.footage.face_pieces
            assert len(pieces) == 2
            for piece in pieces:
                assert all(piece.covers(face.time) for face in piece.faces)
                assert read_descriptions(session.project.database, "embedding", ids(piece.faces))

        whole = session.cast.people[0].tracks[0]
        last_frame = whole.end - 1 / session.cast.films[1].rate
        second = session.edit.cut_track(whole.id, last_frame)
        assert session.cast.track(second).start == last_frame
        check()
        session.project.start_scan(1, "other", "models")
        session.analyze("none")
        check()
