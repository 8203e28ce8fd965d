import sqlite3
from contextlib import closing

import pytest
from PySide6.QtWidgets import QApplication

from castviewer.api import Job
from castviewer.engine.grouping import group_so_far
from tests.staging import PLAIN, actor, actors, in_shot, owners, scan, store_owners

IDS = {"A": 1, "B": 2, "C": 3, "D": 4}
RIGHT = {1: "AAAAAA", 2: "BBBBB", 3: "CCC", 4: "DD"}


@pytest.fixture
def user(launch, staged):
    """With Eve chosen. Two of her tracks are listed as person 5, and one of person 2's is in Extras."""
    cast, wrong = staged.cast, {(4, 0): 5, (5, 0): 5, (4, 1): None}
    right = {track.id: IDS[actor(track)] for track in cast.tracks.values()}
    store_owners(staged, right | {in_shot(cast, *where).id: owner for where, owner in wrong.items()}, 0.6)
    staged.edit.rename(1, "Eve")
    user = launch().open(staged.path).settle()
    user.click_item(user.cast_view.people.list, 1)
    user.strip = user.cast_view.gallery.strip
    return advised(user)


def advised(user):
    user.settle().wait(lambda: user.document.proposals.is_current)
    return user


def titles(user):
    return [edit.title for edit in user.settle().document.cast.history.done[1:]]


def test_a_proposal_moves_nothing_until_it_is_accepted_as_one_edit(user):
    before = owners(user.document.cast)
    assert user.strip.words.text() == "2 more tracks look like Eve, +5.0 s" and not titles(user)
    assert [entry.proposed for entry in user.cast_view.people.list.contents.items.values()] == [2, 1, 0, 0, 0, 0]
    user.click_button("Accept")
    assert titles(user) == ["Accept 2 tracks for Eve"] and not advised(user).strip.isVisible()
    assert actors(user.document.cast) == RIGHT | {2: "BBBB"}
    user.press("Ctrl+Z")
    assert advised(user).strip.isVisible() and owners(user.document.cast) == before


def test_a_declined_proposal_moves_nothing_and_stays_away(user):
    before = owners(user.document.cast)
    user.click_button("Decline")
    assert not advised(user).strip.isVisible() and owners(user.document.cast) == before
    user.click_item(user.cast_view.people.list, 2)
    assert user.strip.words.text() == "1 more track looks like Person 2, +2.5 s"


def test_a_proposal_is_shown_beside_the_person_and_can_be_accepted_in_part(user):
    first, second = user.document.cast.person(5).tracks
    user.click_button("Show")
    dialog = QApplication.activeModalWidget()
    assert [side.tracks for side in dialog.sides] == [list(user.document.cast.person(1).tracks), [first, second]]
    user.click_item(dialog.sides[1], second.id)
    assert dialog.yes.text() == "Accept 1 Track"
    user.click(dialog.yes, dialog.yes.rect().center())
    assert [user.settle().document.cast.owner(track.id) for track in (first, second)] == [5, 1]


def test_regrouping_says_what_changed_and_can_be_undone(user):
    before = owners(user.document.cast)
    user.press("Ctrl+G")
    user.wait(lambda: user.window.banner.texts)
    [text] = user.window.banner.texts
    assert text.startswith("Regrouped. 3 tracks change hands, and the cast goes from 5 to 4:") and "Eve +5.0 s" in text
    assert actors(user.document.cast) == RIGHT
    user.click_button("Undo")
    assert owners(user.settle().document.cast) == before
    user.press("Ctrl+Shift+Z", "Ctrl+G")
    user.wait(lambda: user.window.banner.texts == ["Regrouping would change nothing."])
    user.click_button("Confirm")
    assert titles(user) == ["Regroup", "Confirm 6 tracks"] and not user.window.banner.texts


def test_the_list_is_provisional_until_the_scan_ends(user):
    label, session = user.cast_view.people.provisional, user.document.session
    assert not label.isVisible()
    user.document.edit(lambda _: (scan(session, PLAIN), group_so_far(session.project, Job())))
    assert advised(user).document.cast.people and label.isVisible() and not user.document.proposals.latest
    user.document.edit(lambda _: session.regroup())
    assert not user.settle().cast_view.people.provisional.isVisible()


def test_whatever_needs_retired_models_offers_to_analyse_again(launch, demo_project):
    with closing(sqlite3.connect(demo_project)) as database, database:
        database.execute("UPDATE films SET detector = 'retired-1', embedder = 'retired-1'")
    user = advised(launch().open(demo_project))
    user.wait_for_frame(0)
    for keys in (["Ctrl+G"], ["Shift+D", "Right", "Return"], ["Ctrl+2"]):
        user.click_button("Dismiss")
        user.press(*keys)
        user.wait(lambda: user.window.banner.texts)
        assert ["are retired" in text for text in user.window.banner.texts] == [True]
    questions = user.window.page.workspace("Review").questions
    assert questions.empty.title == "No questions can be asked"
    user.click_button("Analyse Again")
    assert "retired" not in user.settle().document.film.detector
    user.wait(lambda: questions.asking.queue)
    assert not any("retired" in text for text in user.window.banner.texts)
