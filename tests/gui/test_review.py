import pytest
from PySide6.QtTest import QTest

from castviewer.gui.review.questions import progress_text
from tests.staging import SHOT, SHOTS, actor, actors, in_shot, store_owners

IDS = {"A": 1, "B": 2, "C": 3, "D": 4}
IN_PIECES = {(4, 0): 5, (5, 0): 5, (7, 0): 6, (5, 1): 7}


@pytest.fixture
def reviewer(launch, staged):
    """In Review, where one person is in three pieces and another in two."""
    owners = {track.id: IDS[actor(track)] for track in staged.cast.tracks.values()}
    owners |= {in_shot(staged.cast, *where).id: owner for where, owner in IN_PIECES.items()}
    store_owners(staged, owners)
    user = launch().open(staged.path).settle()
    user.press("Ctrl+2")
    user.view = user.window.page.workspace("Review")
    user.page, user.asking = user.view.questions, user.view.questions.asking
    user.wait(lambda: user.asking.question)
    return user


def owners(question):
    return [candidate.owner.id for candidate in question.candidates]


def titles(user):
    return [edit.title for edit in user.settle().document.cast.history.done]


def test_yes_merges_a_batch_and_the_next_question_shows_before_anything_is_saved(reviewer):
    assert (reviewer.page.title.text(), owners(reviewer.asking.question)) == ("Which of these are Person 1?", [5, 6])
    with reviewer.document.session.project.database.lock:
        reviewer.press("Y")
        assert reviewer.page.title.text() == "Are these the same person?"
    following = reviewer.asking.question
    assert actors(reviewer.settle().document.cast)[1] == "A" * 6
    assert reviewer.asking.question is following


@pytest.mark.parametrize(
    ("keys", "joined"), [(["2", "Y"], [6]), (["2", "N"], [5]), (["N"], []), (["1", "1", "Y"], [5, 6])]
)
def test_an_answer_is_said_of_the_picked_and_the_opposite_of_the_rest(reviewer, keys, joined):
    reviewer.press(*keys)
    verdicts = reviewer.settle().document.cast.verdicts
    assert [person for person in (5, 6) if verdicts.survivor(person) == 1] == joined


@pytest.mark.parametrize(("words", "people"), [("Two People", ["CCC", "DD"]), ("One Person", ["CCDCD"])])
def test_two_people_in_one_are_shown_as_halves(launch, staged, words, people):
    store_owners(staged, {track.id: min(IDS[actor(track)], 3) for track in staged.cast.tracks.values()})
    user = launch().open(staged.path).settle()
    user.press("Ctrl+2")
    page = user.window.page.workspace("Review").questions
    user.wait(lambda: page.asking.question)
    assert page.title.text() == "Is Person 3 two people?"
    user.click_button(words)
    assert sorted(actors(user.settle().document.cast).values()) == ["AAAAAA", "BBBBB", *people]


def test_the_mouse_picks_and_answers(reviewer):
    card = reviewer.page.asked.cards[1]
    QTest.mouseMove(card, card.face_areas()[1].center().toPoint())
    assert reviewer.page.asked.player.playhead.time == card.sightings[1].time
    reviewer.click_button("Candidate 2")
    reviewer.click_button("Only This One")
    assert titles(reviewer) == ["Review Person 1: 1 yes, 1 no"]


def test_it_says_what_each_answer_would_change(reviewer):
    yes, no = reviewer.page.outcomes
    reviewer.wait(yes.text)
    assert yes.text().startswith("All of Them  →  3 tracks change hands") and "Person 1 +7.5 s" in yes.text()
    assert no.text() == "None of Them  →  No figure changes."
    reviewer.click_button("Candidate 2")
    reviewer.wait(lambda: no.text().startswith("Only the Other One  →  2 tracks change hands"))
    before = reviewer.document.cast.person(1).screen_time
    assert "Person 1 +2.5 s" in yes.text() and "Person 1 +5.0 s" in no.text()
    reviewer.click_button("Only the Other One")
    assert reviewer.settle().document.cast.person(1).screen_time == before + 5


@pytest.mark.parametrize("key", ["U", "Ctrl+Z"])
def test_undo_brings_the_question_back(reviewer, key):
    first, before = reviewer.asking.question, actors(reviewer.document.cast)
    reviewer.press("Y")
    reviewer.settle().press(key)
    assert titles(reviewer) == []
    assert reviewer.asking.question is first
    assert actors(reviewer.document.cast) == before


def test_taking_back_never_undoes_an_edit_made_elsewhere(reviewer):
    reviewer.press("Y")
    reviewer.document.edit(lambda edit: edit.rename(2, "Bo"))
    reviewer.press("U")
    assert titles(reviewer)[-1] == "Rename Person 2 to Bo"


def test_skipped_questions_decide_nothing_and_can_be_asked_again(reviewer):
    first = reviewer.asking.question
    reviewer.press("S", "U")
    assert reviewer.asking.question is first
    while reviewer.asking.question:
        reviewer.press("S")
        reviewer.wait(lambda: reviewer.asking.question or reviewer.asking.queue)
    assert reviewer.page.empty.title == "Nothing else to ask"
    assert titles(reviewer) == []
    reviewer.click_button("Ask the Skipped Again")
    reviewer.wait(lambda: reviewer.asking.question)
    assert owners(reviewer.asking.question) == [5, 6]


def test_it_says_when_little_is_left(reviewer):
    assert "Little" not in reviewer.page.progress.text()
    reviewer.press("Y", "Y")
    reviewer.settle().wait(lambda: reviewer.asking.queue and reviewer.asking.queue.is_little_left)
    queue = reviewer.asking.queue._replace(questions=[None])
    assert progress_text(queue, reviewer.asking.answered).startswith("2 answered  ·  Little is left to gain")


def test_a_name_given_meanwhile_shows_as_plain_text(reviewer):
    reviewer.document.edit(lambda edit: edit.rename(1, "<b>Ann"))
    reviewer.wait(lambda: reviewer.page.title.text() == "Which of these are <b>Ann?")


def test_both_sides_play_their_own_track(reviewer):
    sides = reviewer.page.known, reviewer.page.asked
    reviewer.press("Right", "Space")
    tracks = [sides[0].cards[0].sightings[0].track, sides[1].cards[1].sightings[0].track]
    for side, track in zip(sides, tracks, strict=True):
        reviewer.wait(lambda: track.start < side.player.playhead.time < track.end)  # noqa: B023
        assert side.is_playing
        assert side.player.view.only == {track.id}
    reviewer.press("Space")
    assert not any(side.is_playing for side in sides)


def test_an_audit_by_keyboard_hides_the_boxes_and_fills_the_table(reviewer):
    reviewer.press("Y", "Y", "A")
    page = reviewer.view.audit
    reviewer.settle()
    for frame in (1, 2):
        title = f"Who is visible in random frame {frame}?"
        reviewer.wait(lambda title=title: page.title.text() == title and page.player.playback.frame)
        assert page.player.playback.frame.time == pytest.approx(page.moment.time, abs=1 / 24)
        assert page.player.view.boxes() == []
        left, right = (IDS[who] for who in SHOTS[int(page.moment.time / SHOT)])
        reviewer.press(str(page.ticks.contents.rows[left] + 1), "Ctrl+F")
        reviewer.type(f"son {right}")
        reviewer.press("Return")
        assert page.ticks.ticked == {left, right}
        reviewer.press("Return")
    reviewer.wait(lambda: "frame 3" in page.title.text())
    rows = [page.findings.topLevelItem(row) for row in range(4)]
    assert sum(int(row.text(4)[0]) for row in rows) == 4
    assert {(row.text(5), row.text(6)) for row in rows} == {("0", "0")}
    reviewer.press("Ctrl+Z")
    reviewer.wait(lambda: "frame 2" in page.title.text())
