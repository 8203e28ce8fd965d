import pytest

from castviewer.api import Session
from castviewer.errors import CastviewerError
from castviewer.people.methods import DEFAULT_METHOD, PIXEL_METHODS
from tests.staging import SCANNERS, actor, actors, in_shot, scan, store_owners

IDS = {"A": 1, "B": 2, "C": 3, "D": 4}


def misgroup(session, wrong):
    """`wrong` gives the owners of some faces, by shot and place."""
    cast = session.cast
    owners = {track.id: IDS[actor(track)] for track in cast.tracks.values()}
    owners |= {in_shot(cast, *where).id: owner for where, owner in wrong.items()}
    store_owners(session, owners)


def answer_rightly(session, question):
    who = actor(question.examples[0])
    same = [place for place, candidate in enumerate(question.candidates) if actor(candidate.tracks[0]) == who]
    session.review.answer(question, same)


def asked(session, skipped=()):
    questions = session.review.queue(skipped).questions
    return [
        (question.person.id, actor(track), track.start // 2.5)
        for question in questions
        for candidate in question.candidates
        for track in candidate.tracks
    ]


def test_a_right_cast_leaves_little_to_gain(staged):
    assert staged.review.queue().is_little_left


def test_an_empty_project_asks_nothing(tmp_path):
    with Session(tmp_path / "Empty.cast", create=True) as session:
        assert session.review.queue().questions == ()


def test_most_screen_time_comes_first_and_yes_merges(staged):
    misgroup(staged, {(4, 0): 5, (5, 0): 5, (5, 1): 6})
    queue = staged.review.queue()
    assert not queue.is_little_left
    first, second = queue.questions[:2]
    assert first.is_pair
    assert [(each.person.id, each.candidates[0].owner.id) for each in (first, second)] == [(1, 5), (3, 6)]
    assert first.stake == pytest.approx(5, abs=0.3)
    staged.review.answer(first, [0])
    assert actors(staged.cast)[1] == "A" * 6
    assert staged.cast.find_person(5).id == 1


def test_what_the_user_has_merged_is_not_asked_about_again(staged):
    misgroup(staged, {})
    staged.edit.merge([3, 4], force=True)
    merged, questions = actors(staged.cast), asked(staged)
    staged.edit.undo()
    store_owners(staged, {track.id: min(IDS[actor(track)], 3) for track in staged.cast.tracks.values()})
    assert actors(staged.cast) == merged and any(who == "D" for _, who, _ in asked(staged))
    assert not any(who == "D" for _, who, _ in questions)


def test_one_batch_settles_a_small_group_an_extra_and_anothers_track_as_one_edit(staged):
    misgroup(staged, {(4, 0): 5, (5, 0): None, (3, 0): 3})
    before = actors(staged.cast)
    question = next(each for each in staged.review.queue().questions if each.person.id == 1)
    assert {candidate.owner and candidate.owner.id for candidate in question.candidates} >= {3, 5, None}
    answer_rightly(staged, question)
    assert actors(staged.cast)[1] == "AAAAAA"
    assert actors(staged.regroup())[3] == "CCC"
    staged.edit.undo()
    assert actors(staged.cast) == before


def test_a_face_that_is_nobody_elses_is_doubted_and_no_sets_it_free(staged):
    misgroup(staged, {(6, 1): 3, (3, 1): None})
    stray = in_shot(staged.cast, 6, 1)
    question = next(q for q in staged.review.queue().questions if q.person.id == 3 and stray.id in q.asked_tracks)
    assert stray not in question.examples
    answer_rightly(staged, question)
    assert sorted(actors(staged.regroup()).values()) == ["AAAAAA", "BBBBB", "CCC", "DD"]


def test_two_people_listed_as_one_are_asked_about_in_halves_and_no_parts_them(staged):
    misgroup(staged, {(1, 1): 4, (2, 1): 4, (5, 1): 4})
    question = staged.review.queue().questions[0]
    assert question.is_split and question.person.id == 4
    halves = question.examples, question.candidates[0].tracks
    assert sorted("".join(map(actor, half)) for half in halves) == ["CCC", "DD"]
    assert staged.review.queue().stake == pytest.approx(5, abs=1)
    assert "somebody new +5" in question.change(staged.cast, []).summary
    staged.review.answer(question, [])
    assert sorted(actors(staged.cast).values()) == ["AAAAAA", "BBBBB", "CCC", "DD"]
    assert not staged.review.queue().questions
    staged.edit.undo()
    staged.review.answer(question, [0])
    assert len(staged.cast.people) == 3
    assert not any(each.is_split for each in staged.review.queue().questions)


def test_a_confirmed_track_is_in_no_half(staged):
    misgroup(staged, {(1, 1): 4, (2, 1): 4, (5, 1): 4})
    staged.edit.confirm([in_shot(staged.cast, 3, 1).id])
    assert (4, "D", 3) not in asked(staged) != []


def test_a_name_survives_and_two_names_are_never_questioned(staged):
    misgroup(staged, {(4, 0): 5})
    staged.edit.rename(5, "Ann")
    question = staged.review.queue().questions[0]
    assert (question.person.name, question.candidates[0].owner.id) == ("Ann", 1)
    staged.edit.rename(1, "Her twin")
    assert "A" not in [who for _, who, _ in asked(staged)]


def test_a_frame_that_the_two_share_is_pointed_out(staged):
    misgroup(staged, {(1, 0): 5, (3, 0): 5, (0, 1): 5})
    staged.edit.keep_in_place(track.id for track in staged.cast.person(5).tracks)  # or B would be proposed apart
    (candidate,) = (
        c for q in staged.review.queue().questions for c in q.candidates if (q.person.id, c.owner.id) == (1, 5)
    )
    assert candidate.shared.time == 1.25
    assert candidate.shared.tracks == (in_shot(staged.cast, 0, 1), in_shot(staged.cast, 0, 0))


@pytest.mark.parametrize("wrong", [{(4, 0): 5, (5, 0): 5}, {(4, 0): 5}, {(4, 0): None}], ids=["two", "one", "extra"])
def test_no_is_never_asked_again_after_reopening_or_a_new_scan(staged, wrong):
    misgroup(staged, wrong)
    assert (1, "A", 4) in asked(staged)
    staged.review.answer(staged.review.queue().questions[0], [])
    assert (1, "A", 4) not in asked(staged)
    with Session(staged.path) as session:
        for scanner in (SCANNERS[2], SCANNERS[0]):
            scan(session, scanner)
            session.regroup()
            assert (1, "A", 4) not in asked(session)
        assert session.cast.person_of(in_shot(session.cast, 4, 0).id).id != 1


def test_a_skipped_question_waits_and_decides_nothing(staged):
    misgroup(staged, {(4, 0): 5})
    question = staged.review.queue().questions[0]
    assert (1, "A", 4) not in asked(staged, [question])
    assert (1, "A", 4) in asked(staged)


def test_faces_that_the_user_set_aside_are_left_alone(staged):
    staged.edit.set_aside([in_shot(staged.cast, 4, 0).id])
    assert asked(staged) == []


def test_an_answer_means_the_faces_shown_even_if_ids_have_changed(staged):
    misgroup(staged, {(4, 0): 5})
    question = staged.review.queue().questions[0]
    misgroup(staged, {(shot, 0): 8 for shot in (0, 1, 3, 5, 7)} | {(4, 0): 1})
    staged.review.answer(question, [0])
    assert actors(staged.cast)[8] == "A" * 6


def test_a_bad_or_outdated_answer_changes_nothing(staged):
    misgroup(staged, {(4, 0): 5})
    question = staged.review.queue().questions[0]
    with pytest.raises(CastviewerError, match="candidates 0 to 0"):
        staged.review.answer(question, [1])
    scan(staged, SCANNERS[1])
    with pytest.raises(CastviewerError, match="has changed"):
        staged.review.answer(question, [0])
    assert not staged.cast.history.done


@pytest.mark.parametrize("method", [DEFAULT_METHOD, *PIXEL_METHODS])  # the staged faces have no network behind them
def test_answers_lead_to_the_right_cast_after_any_method(staged, method):
    staged.choose_method(method, people=7)
    staged.regroup()
    for _ in range(20):
        if questions := staged.review.queue().questions:
            answer_rightly(staged, questions[0])
            staged.regroup()
    assert staged.review.queue().questions == ()
    assert sorted(actors(staged.cast).values()) == ["AAAAAA", "BBBBB", "CCC", "DD"]


def test_a_stray_that_fits_another_is_put_to_that_one_first_and_then_to_its_own(staged):
    misgroup(staged, {(2, 1): 1})
    question = staged.review.queue().questions[0]
    assert asked(staged)[0] == (3, "C", 2)
    assert not question.is_pair
    staged.review.answer(question, [])
    assert (1, "C", 2) in asked(staged)
    assert (3, "C", 2) not in asked(staged)
