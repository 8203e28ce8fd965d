import numpy as np
import pytest

import castviewer
from castviewer.engine.research.distances import PARTS
from castviewer.methods import aidm
from castviewer.people.aidm.priors import default_prior
from castviewer.people.cache import erase_cache
from tests.staging import partition
from tests.two_people import PORTRAITS, SHOTS

ON_PIXELS = ("aidm-paper", "tangent", "euclidean")


def truth(cast):
    """The tracks of each of the demo's portraits."""

    def portrait(track):
        moves = SHOTS[cast.films[track.film].shot_at(track.start)].moves
        return min(moves, key=lambda move: abs(move.start[0] - track.box_at(track.start).centre[0])).portrait

    return [frozenset(id for id, track in cast.tracks.items() if portrait(track) == each) for each in PORTRAITS]


@pytest.mark.parametrize("method", ON_PIXELS)
def test_each_method_finds_the_demos_two_people(session, method):
    expected = set(truth(session.cast))
    session.choose_method(method, 2)
    cast = session.regroup()
    assert partition(cast) == expected
    assert all(0.5 < cast.confidence(track) <= 1 for track in cast.tracks)


def test_edits_and_another_k_align_nothing_again_but_a_switch_does(session, monkeypatch):
    aligned, find = [], aidm.find_neighbours
    monkeypatch.setattr(aidm, "find_neighbours", lambda *arguments: aligned.append(1) or find(*arguments))
    session.choose_method("aidm-paper")
    first, second, *_ = session.regroup().tracks.values()
    session.edit.not_a_face([first.id])
    session.edit.set_aside([second.id])
    session.choose_method("aidm-paper", 2)
    session.regroup()
    assert len(aligned) == 1
    session.priors.switch(speed=False)
    session.regroup()
    session.priors.apply(aidm.GENERIC_PRIOR)
    before = partition(session.regroup())
    erase_cache(session.path)
    session.edit.remember("Nothing", "nothing", 1)
    assert partition(session.regroup()) == before
    assert len(aligned) == 4


def test_both_pieces_of_a_cut_track_are_grouped(session):
    track = next(iter(session.cast.tracks.values()))
    session.edit.cut_track(track.id, track.end - 0.1)
    session.choose_method("aidm-paper", 2)
    assert partition(session.regroup()) == set(truth(session.cast))


def test_a_dropped_track_takes_no_place_in_the_cast(session):
    lead, other = truth(session.cast)
    session.edit.not_a_face(lead)
    session.choose_method("aidm-paper", 1)
    assert partition(session.regroup()) == {other}


@pytest.mark.parametrize("measure", [*ON_PIXELS, "aidm", "tangent/maps", "aidm/bare", "aidm/deformation"])
def test_a_pairs_terms_add_up_to_its_cell(session, measure):
    tracks = list(session.cast.tracks.values())
    matrix = session.distances.matrix(measure, tracks)
    assert np.array_equal(matrix, matrix.T) and not matrix.diagonal().any()
    terms = session.distances.explain(measure, tracks[1], tracks[4]).why.terms
    assert sum(terms.values()) == pytest.approx(matrix[1, 4], rel=1e-4)
    assert session.distances.matrix(measure, [tracks[1], tracks[4]])[0, 1] == pytest.approx(matrix[1, 4])


def test_the_combined_matrix_is_the_sum_of_its_parts_and_switches_act(session):
    tracks = list(session.cast.tracks.values())
    bare, deformation, speed, combined = (session.distances.matrix(part, tracks) for part in PARTS)
    assert speed.any() and not np.allclose(bare, deformation)
    assert combined == pytest.approx(deformation + speed, abs=1e-5)
    session.priors.switch(deformation=False, speed=False)
    assert np.array_equal(session.distances.matrix("aidm-paper", tracks), bare)


@pytest.mark.parametrize("family", ["yunet", "builtin"])
def test_each_detector_has_a_fitted_prior(family):
    assert default_prior(family).faces > 250
    assert np.abs(default_prior(family).shape - aidm.GENERIC_PRIOR.shape).max() < 8


@pytest.mark.parametrize("change", [{"colour": True}, {"speed": "no"}, {"exemplars": 0}, {"exemplars": 3001}])
def test_a_bad_switch_is_refused(session, change):
    with pytest.raises(castviewer.CastviewerError, match=next(iter(change))):
        session.priors.switch(**change)
