import pytest

from castviewer.project import decisions as d
from castviewer.project.records import Mark
from tests.staging import SCANNERS, box_at, in_shot, person_playing, scan, track_at

_, HALVING, MISSING = SCANNERS


def test_a_decision_never_crosses_a_cut_to_another_face_in_the_same_place(staged):
    just_after_the_cut = Mark.at(1, 2.55, box_at(1))
    staged.project.record("Not a face", [d.NotFace((just_after_the_cut,))])

    def the_face_before_the_cut_stays():
        assert in_shot(staged.cast, 0, 1).id in staged.cast.tracks

    scan(staged, MISSING, the_face_before_the_cut_stays)


def test_two_edits_of_a_face_that_a_new_scan_misses_wait_for_one_that_finds_it(staged):
    track, box = in_shot(staged.cast, 1, 0), box_at(0)._replace(y=0.1)
    staged.edit.adjust_box(track.id, 3.0, box_at(0))
    staged.edit.adjust_box(track.id, 3.0, box)
    scan(staged, MISSING)
    assert in_shot(staged.cast, 1, 0) is None
    scan(staged, HALVING)
    assert track_at(staged.cast, 0, 3.0).box_at(3.0) == pytest.approx(box)


def test_when_a_new_scan_joins_two_tracks_what_was_looked_at_outranks_what_was_held(staged):
    scan(staged, HALVING)
    staged.edit.not_a_face([in_shot(staged.regroup(), 0, 0).id])
    staged.edit.rename(person_playing(staged.cast, "A").id, "Ann")
    scan(staged, MISSING)
    assert in_shot(staged.cast, 0, 0).id not in staged.cast.tracks
