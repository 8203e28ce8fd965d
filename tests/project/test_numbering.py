import pytest

from castviewer.api import Session
from castviewer.project.records import Placement
from tests.staging import actor

IDS = {"A": 4, "B": 6, "C": 2, "D": 9}  # by screen time


@pytest.fixture
def gappy(staged):
    staged.project.set_grouping({id: Placement(IDS[actor(track)], 0.9) for id, track in staged.cast.tracks.items()})
    return staged


def names(cast):
    return {person.id: person.name for person in cast.people}


def test_numbers_follow_screen_time_and_then_stay_put(gappy):
    gappy.project.renumber([1])
    numbered = {4: "Person 1", 6: "Person 2", 2: "Person 3", 9: "Person 4"}
    assert gappy.cast.is_grouped and names(gappy.cast) == numbered
    newcomer = gappy.edit.move([track.id for track in gappy.cast.person(4).tracks[:5]])
    assert names(gappy.regroup()) == numbered | {newcomer: "Person 5"}
    gappy.edit.undo()
    with Session(gappy.path) as reopened:
        assert names(reopened.cast) == numbered


def test_those_whom_the_user_has_touched_keep_their_names(gappy):
    gappy.edit.rename(4, "Ann")
    gappy.edit.describe(2, notes="Left-handed")
    gappy.project.renumber([1])
    assert names(gappy.cast) == {4: "Ann", 6: "Person 1", 2: "Person 2", 9: "Person 3"}
    assert sorted(map(gappy.cast.number, range(1, 20))) == list(range(1, 20))


def test_the_people_of_earlier_films_keep_their_names(gappy):
    before = names(gappy.cast)
    gappy.project.renumber([2])
    assert names(gappy.cast) == before
