import numpy as np
import pytest
from threadpoolctl import threadpool_info, threadpool_limits

from castviewer import CastviewerError
from castviewer.methods import cp
from castviewer.people import pairs, profiles
from castviewer.people.cache import erase_cache
from tests.staging import partition


@pytest.mark.parametrize("method", ["cp-paper", "pa", "kpa"])
def test_each_method_finds_the_two_people(session, method):
    expected = partition(session.cast)
    session.choose_method(method, 2)
    cast = session.regroup()
    assert partition(cast) == expected
    assert all(0.5 < cast.confidence(track) <= 1 for track in cast.tracks)
    session.choose_method(method)
    chosen = partition(session.regroup())
    assert len(chosen) <= 3  # choosing the number tends to split a person
    assert all(any(group <= person for person in expected) for group in chosen)


def test_more_people_than_tracks_gives_each_its_own(session):
    session.choose_method("cp-paper", 100)
    assert len(session.regroup().people) == len(session.cast.tracks)


def test_edits_describe_nothing_again_and_the_cache_may_go(session, monkeypatch):
    tracks = list(session.cast.tracks.values())
    before = session.distances.matrix("cp-paper", tracks)
    erase_cache(session.path)
    assert (session.distances.matrix("cp-paper", tracks[::-1]) == before[::-1, ::-1]).all()
    monkeypatch.delattr(cp, "describe_track")
    session.choose_method("cp-paper", 2)
    session.edit.not_a_face([tracks[0].id])
    assert len(session.regroup().people) == 2


def test_the_explanation_is_of_the_distance_in_the_matrix(session):
    pair = list(session.cast.tracks.values())[:2]
    why = session.distances.explain("cp-paper", *pair).why
    assert why.distance == pytest.approx(session.distances.matrix("cp-paper", pair)[0, 1], rel=1e-3)


def test_a_face_that_clashes_moves_to_the_nearest_free_cluster():
    places = np.array([0, 0.1, 1, 3, 3.1, 9])
    labels = np.array([0, 0, 0, 1, 1, 2])
    profiles._separate_cooccurring(labels, np.abs(places - places[:, None]), np.array([[0, 2]]))
    assert labels.tolist() == [0, 0, 1, 1, 1, 2]


def test_too_many_tracks_are_refused(session, monkeypatch):
    monkeypatch.setattr(pairs, "MAX_TRACKS", 3)
    session.choose_method("cp-paper")
    with pytest.raises(CastviewerError, match="limited to 3 tracks"):
        session.regroup()


@pytest.mark.parametrize("left", [1, 2])
@pytest.mark.parametrize("people", [None, 2])
def test_a_film_of_one_or_two_tracks(session, left, people):
    session.edit.not_a_face(list(session.cast.tracks)[left:])
    session.choose_method("cp-paper", people)
    assert sum(len(person.tracks) for person in session.regroup().people) == left


def test_sums_are_made_on_one_thread_so_that_they_never_differ(session, monkeypatch):
    threads, measure = [], cp.track_distances

    def counting(*arguments):
        threads.extend(pool["num_threads"] for pool in threadpool_info() if pool["user_api"] == "blas")
        return measure(*arguments)

    monkeypatch.setattr(cp, "track_distances", counting)
    session.choose_method("cp-paper")
    with threadpool_limits(2, "blas"):
        session.regroup()
    assert set(threads) == {1}
