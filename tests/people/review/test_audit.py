import shutil

import pytest

from benchmarks.audit import coverage
from castviewer.api import Session
from castviewer.errors import CastviewerError
from castviewer.people.review.interval import Tally, estimate
from tests.staging import SCANNERS, SHOT, SHOTS, person_playing, scan


def tick_rightly(session, frames):
    session.project.database.rows("PRAGMA synchronous = OFF")
    dealt = []
    for _ in range(frames):
        dealt.append(moment := session.audit.next_frame())
        session.audit.tick(moment, [person_playing(session.cast, who).id for who in SHOTS[int(moment.time / SHOT)]])
    return dealt


def finding(session, who):
    return next(each for each in session.audit.report().findings if each.person is person_playing(session.cast, who))


def test_the_frames_follow_from_the_seed_and_going_back_brings_the_ticks_back(staged, tmp_path):
    with Session(shutil.copy(staged.path, tmp_path / "Twin.cast")) as twin:
        assert tick_rightly(twin, 5) == (dealt := tick_rightly(staged, 5))
    staged.audit.restart(1)
    assert staged.audit.report().frames == 0
    assert staged.audit.next_frame() not in dealt
    staged.audit.restart(0)
    assert staged.audit.report().frames == 5


def test_a_tick_is_saved_and_can_be_undone(staged):
    dealt = tick_rightly(staged, 3)
    with Session(staged.path) as reopened:
        assert reopened.audit.report().frames == 3
        reopened.edit.undo()
        assert (reopened.audit.report().frames, reopened.audit.next_frame()) == (2, dealt[-1])


def test_misses_are_reported_and_the_interval_holds_the_true_time(staged):
    dealt = tick_rightly(staged, 120)
    assert finding(staged, "A").screen_time.seconds == pytest.approx(15)
    scan(staged, SCANNERS[2])  # it misses two of her six shots
    staged.regroup()
    a = finding(staged, "A")
    assert a.person.screen_time == pytest.approx(10)
    assert a.missed == tuple(moment for moment in dealt if moment.time // SHOT in (1, 4))
    assert a.mistaken == ()
    assert 10 < a.screen_time.low < 15 < a.screen_time.high < 18


def test_another_persons_track_counts_as_mistaken(staged):
    dealt = tick_rightly(staged, 40)
    d, c = person_playing(staged.cast, "D"), person_playing(staged.cast, "C")
    staged.edit.move([d.tracks[1].id], c.id)
    in_that_shot = tuple(moment for moment in dealt if moment.time // SHOT == 6)
    assert finding(staged, "C").mistaken == finding(staged, "D").missed == in_that_shot != ()
    assert finding(staged, "C").screen_time.seconds < finding(staged, "C").person.screen_time


def test_ticks_follow_a_merge(staged):
    tick_rightly(staged, 30)
    seen = finding(staged, "C").seen + finding(staged, "D").seen
    staged.edit.merge([person_playing(staged.cast, who).id for who in "CD"])
    merged = finding(staged, "C")
    assert (merged.seen, merged.missed, merged.mistaken) == (seen, (), ())


def test_a_range_left_out_is_neither_dealt_nor_counted(staged):
    dealt = tick_rightly(staged, 20)
    staged.edit.leave_out(1, 0, 10)
    assert staged.audit.report().frames == sum(moment.time >= 10 for moment in dealt)
    assert all(moment.time >= 10 for moment in tick_rightly(staged, 10))
    staged.edit.leave_out(1, 0, 30)
    with pytest.raises(CastviewerError, match="nothing to audit"):
        staged.audit.next_frame()


def test_an_unfinished_scan_is_not_audited(staged):
    staged.project.start_scan(1, "yunet-other", "onnx-other")
    with pytest.raises(CastviewerError, match="analysis has finished"):
        staged.audit.next_frame()


def test_no_frames_say_nothing_and_no_errors_give_the_rule_of_three():
    assert estimate(Tally(30, 0, 0), Tally(70, 0, 0)) == (30, 0, 100)
    assert estimate(Tally(30, 100, 0), Tally(70, 100, 0)).high == pytest.approx(30 + 70 * (1 - 0.025**0.01))


@pytest.mark.parametrize("frames", [20, 200])
@pytest.mark.parametrize(("share", "mistaken", "missed"), [(0.5, 0.1, 0.1), (0.05, 0.02, 0.01), (0.3, 0.4, 0.3)])
def test_the_interval_covers_the_truth_in_simulated_audits(frames, share, mistaken, missed):
    assert coverage(frames, share, mistaken, missed, runs=1500).covered >= 0.95
