from functools import partial

import numpy as np
import pytest

from castviewer.methods.aidm import METHODS, SET_ASIDE, Settings, Sightings, list_cast
from castviewer.methods.aidm._graph import join_duplicates
from castviewer.methods.scores import b_cubed

PEOPLE = np.repeat([0, 1, 2], [36, 24, 12])


def in_tracks(count, length=3):
    """One track after another, each in a shot of its own."""
    tracks = np.arange(count) // length
    return Sightings(np.zeros(count), np.arange(count), np.full((count, 2), 0.5), tracks, tracks)


@pytest.mark.parametrize("people", [None, 3])
@pytest.mark.parametrize("exemplars", [30, 600])
@pytest.mark.parametrize("suppress_duplicates", [True, False])
def test_the_cast_is_found_and_ranked(views, people, exemplars, suppress_duplicates):
    cast = list_cast(
        views(PEOPLE), in_tracks(72), people=people, exemplars=exemplars, suppress_duplicates=suppress_duplicates
    )
    assert cast.labels.tolist() == PEOPLE.tolist()
    assert PEOPLE[cast.medoids].tolist() == [0, 1, 2]
    assert len(cast.exemplars) == min(exemplars, 72)


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("people", [1, 2, 7, 500])
def test_k_is_kept_and_tracks_stay_whole(views, method, people):
    cast = list_cast(views(PEOPLE), in_tracks(72), Settings(method), people=people)
    assert cast.labels[cast.medoids].tolist() == list(range(min(people, 24)))
    assert not np.ptp(cast.labels.reshape(-1, 3), axis=1).any()


def test_invariance_finds_people_that_euclidean_distance_loses(views):
    crops = views(PEOPLE, warp=0.25)
    aidm, euclidean = (list_cast(crops, None, Settings(m), people=3).labels for m in ("aidm", "euclidean"))
    assert b_cubed(PEOPLE, aidm).f > 0.9 > b_cubed(PEOPLE, euclidean).f


def test_a_turning_head_joins_two_poses_of_one_actor(views):
    poses = [0] * 9 + [1] * 9 + [0, 0, 1] * 3 + [2] * 15
    assert list_cast(views(poses), in_tracks(42)).labels.tolist() == [0] * 27 + [1] * 15


@pytest.mark.parametrize(("people", "expected"), [([0], 1), ([0, 1], 2), ([0, 0], 1), ([0] * 12, 1)])
def test_the_smallest_casts(views, people, expected):
    assert len(list_cast(views(people)).medoids) == expected


def test_scenery_is_set_aside_unless_the_whole_film_is_still(views):
    scenery = views([9] * 6, noise=0.02)
    film = np.vstack([views(PEOPLE, noise=0.6), scenery])
    still_film = np.vstack([views(PEOPLE, noise=0.02), scenery])
    dropping = partial(list_cast, sightings=in_tracks(78), drop_false_detections=True)
    assert (dropping(film).labels == SET_ASIDE).tolist() == [False] * 72 + [True] * 6
    assert dropping(still_film).labels.min() == 0
    assert list_cast(film, in_tracks(78)).labels.min() == 0


def test_flat_tracks_are_set_aside(views):
    crops = views([0] * 9)
    crops[2:6] = 5
    assert list_cast(crops, in_tracks(9)).labels.tolist() == [0, 0, 0, -1, -1, -1, 0, 0, 0]
    assert list_cast(crops[2:6]).labels.tolist() == [SET_ASIDE] * 4
    assert not len(list_cast(crops[:0], in_tracks(0)).medoids)


def test_progress_rises_to_one_and_can_cancel(views):
    shares = []
    list_cast(views(PEOPLE), exemplars=30, progress=shares.append)
    assert shares == sorted(shares)
    assert shares[-1] == pytest.approx(1)

    def cancel(share):
        raise InterruptedError

    with pytest.raises(InterruptedError):
        list_cast(views(PEOPLE), progress=cancel)


def test_joining_counts_the_links_of_everything_joined():
    links = np.array([[9, 8, 0, 0], [8, 9, 3, 0], [0, 3, 1, 0], [0, 0, 0, 30.0]])
    assert join_duplicates(links, None).tolist() == [0, 0, 0, 3]


def test_a_small_k_costs_the_smallest_part_and_not_a_lead():
    links = np.array([[90, 2, 0], [2, 80, 0.01], [0, 0.01, 5]])
    assert join_duplicates(links, 2).tolist() == [0, 1, 1]


@pytest.mark.parametrize("option", [{"people": 0}, {"people": 2.5}, {"exemplars": 0}])
def test_bad_counts_are_refused(views, option):
    with pytest.raises(ValueError, match="whole number of at least 1"):
        list_cast(views([0]), **option)
