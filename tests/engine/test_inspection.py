from itertools import product

import pytest

from benchmarks.synthetic import SHOT_SECONDS, make_project
from castviewer.api import Session


@pytest.fixture
def session(tmp_path):
    with Session(make_project(tmp_path / "Made.cast", tracks=120, people=8)) as session:
        yield session


def test_a_proposed_split_undoes_a_wrong_merge(session):
    second = [track.id for track in session.cast.person(6).tracks]
    assert session.inspect.propose_split(session.edit.merge([1, 6], force=True)) == second


def test_a_misplaced_track_is_the_oddest_and_its_true_person_the_likeliest(session):
    stray = session.cast.person(3).tracks[0].id
    session.edit.move([stray], 1, force=True)
    likeness = session.inspect.likeness()
    assert min((track.id for track in session.cast.person(1).tracks), key=likeness.get) == stray
    people = session.inspect.likely_people([stray])
    assert (people[0], people[-1]) == (3, 4)  # 4 shares its frame


def test_time_together_is_the_overlap_of_their_tracks(session):
    pairs = product(session.cast.person(1).tracks, session.cast.person(2).tracks)
    overlap = sum(max(min(a.end, b.end) - max(a.start, b.start), 0) for a, b in pairs)
    together = session.inspect.time_together()
    assert together[1, 2] == together[2, 1] == pytest.approx(overlap) != 0


@pytest.mark.parametrize(("people", "without"), [([1, 2], []), ([1], [2, 3]), ([], [1])])
def test_the_filter_gives_just_those_shots(session, people, without):
    cast, spans = session.cast, session.inspect.shots_with(people, without)[1]
    for shot in range(60):
        time = shot * SHOT_SECONDS + 0.1
        present = {cast.person_of(track.id).id for track in cast.tracks_at(1, time)}
        assert any(start <= time < end for start, end in spans) == (present >= {*people} and not present & {*without})
