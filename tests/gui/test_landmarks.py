import sqlite3
from contextlib import closing

import numpy as np
import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QFileDialog, QLabel, QPushButton

from castviewer.engine.research.dealing import FacesToMark
from castviewer.engine.research.priors import Priors
from castviewer.errors import CastviewerError
from castviewer.faces.built_in_detector import BuiltInDetector
from castviewer.gui.landmarks.effect import EffectDialog
from tests.staging import owners, store_owners

FACE = [(0.39, 0.43), (0.61, 0.43), (0.5, 0.66)]


@pytest.fixture
def demo_project(demo_project, monkeypatch):
    """With no landmarks from the detector, unless a test gives some."""
    with closing(sqlite3.connect(demo_project)) as database, database:
        database.execute("UPDATE descriptions SET landmarks = NULL")
    monkeypatch.setattr(BuiltInDetector, "landmarks", lambda *_: None)
    return demo_project


def enter(user):
    user.window.page.show_workspace("Landmarks")
    view = user.window.page.workspace("Landmarks")
    user.wait(lambda: view.deck.is_ready and view.prior.fit)
    return view


def click_points(user, view, points):
    area = view.canvas.area
    for point in points:
        user.click(view.canvas, (area.topLeft() + QPointF(*point) * area.width()).toPoint())
    rest(user, view)


def rest(user, view):
    user.settle().wait(lambda: view.deck.is_ready)


def stored(user, card):
    return user.document.cast.verdicts.landmarks.get(card.mark)


def test_each_click_is_stored_and_the_third_deals_the_next_face(user):
    view = enter(user)
    card = view.deck.card
    click_points(user, view, FACE[:1])
    x, y, w, h = card.region
    assert stored(user, card).points[0] == pytest.approx([x + 0.39 * w, y + 0.43 * h], abs=1e-3)
    click_points(user, view, FACE[1:])
    assert view.deck.card.face != card.face
    user.wait(lambda: view.count.text() == "1 face marked")
    user.press("Ctrl+Z")
    rest(user, view)
    assert view.deck.card is card and len(view.deck.points) == 2


def test_extras_are_dealt_last(user):
    kept, *others = user.document.cast.tracks.values()
    user.document.edit(lambda edit: (edit.confirm([kept.id]), edit.set_aside([track.id for track in others])))
    view = enter(user.settle())
    for _ in kept.faces:
        assert view.deck.card.track.id == kept.id
        user.click_button("Skip")
        rest(user, view)
    assert view.deck.card.track.id != kept.id


def test_faces_in_profile_are_not_dealt(user, monkeypatch):
    rest_of_face = [(0.5, 0.55), (0.42, 0.66), (0.58, 0.66)]
    eyes = iter([[(0.48, 0.43), (0.52, 0.43)]] * 3)
    monkeypatch.setattr(BuiltInDetector, "landmarks", lambda *_: np.array([*next(eyes, FACE[:2]), *rest_of_face]))
    card = enter(user).deck.card
    assert (card.suggested[1][0] - card.suggested[0][0]) / card.region.w == pytest.approx(0.22)


def test_the_detectors_points_are_accepted_dragged_and_nudged(user, monkeypatch):
    five = [*FACE[:2], (0.5, 0.55), (0.42, 0.66), (0.58, 0.66)]
    monkeypatch.setattr(BuiltInDetector, "landmarks", lambda *_: np.array(five))
    view = enter(user)
    first = view.deck.card
    user.press("Return")
    rest(user, view)
    assert stored(user, first).moved == [False] * 3
    second, canvas = view.deck.card, view.canvas
    eye = canvas.position(second.suggested[1]).toPoint()
    QTest.mousePress(canvas, Qt.MouseButton.LeftButton, pos=eye)
    QTest.mouseMove(canvas, eye + QPoint(10, 0))
    QTest.mouseRelease(canvas, Qt.MouseButton.LeftButton, pos=eye + QPoint(10, 0))
    user.press("3", "Down")
    rest(user, view)
    placed = stored(user, second)
    assert placed.moved == [False, True, True] and view.deck.card is second
    assert placed.points[1][0] > second.suggested[1][0] and placed.points[2][1] > second.suggested[2][1]


def test_bad_points_are_caught(user):
    view = enter(user)
    card = view.deck.card
    click_points(user, view, [(0.3, 0.5), (0.7, 0.5), (0.5, 0.5)])
    assert view.deck.card is card and "one line" in view.remark.text()
    click_points(user, view, [(0.05, 0.7), (0.2, 0.7), (0.1, 0.95)])
    assert view.deck.card is card and "far from" in view.remark.text()
    click_points(user, view, [FACE[1], FACE[0], FACE[2]])
    assert view.deck.card is not card and "swapped" in view.remark.text()


def test_skip_back_and_not_a_face(user):
    view = enter(user)
    card = view.deck.card
    user.press("S")
    rest(user, view)
    assert view.deck.card is not card
    user.click_button("Back")
    assert view.deck.card is card
    user.press("X")
    rest(user, view)
    assert card.track.id not in user.document.cast.tracks and view.deck.card is not card
    assert not view.deck.can_go_back


def test_the_prior_follows_the_clicks_and_is_applied_exported_and_imported(user, tmp_path):
    view, session = enter(user), user.document.session
    for _ in range(3):
        click_points(user, view, FACE)
    user.wait(lambda: view.prior.fit.labelled == 3)
    assert sum(view.prior.spread.learnt) < sum(view.prior.spread.default) and len(view.prior.warps.images) == 10
    before = [person.tracks for person in user.document.cast.people]
    user.click_button("Apply the Prior")
    rest(user, view)
    assert session.method == "auto" and session.priors.applied.faces == 3
    assert [person.tracks for person in user.document.cast.people] == before
    user.wait(lambda: not view.prior.can_apply and view.prior.scores.isEnabled())
    user.click_button("Scores…")
    assert any("your deformation prior, from 3 faces" in each.text() for each in view.findChildren(QLabel))
    user.click_button("Done")
    user.click_button("Try Affine Invariant")
    user.wait(lambda: view.trial.preview)
    assert session.method == "auto" and [person.tracks for person in user.document.cast.people] == before
    user.click_button("Adopt")
    user.wait(lambda: user.window.banner.texts)
    assert session.method == "aidm"
    user.click_button("Undo")
    rest(user, view)
    assert session.method == "auto"

    def choose_file(command):
        next(each for each in user.window.commands.offered("File") if each.text().startswith(command)).trigger()
        dialog = next(each for each in user.window.findChildren(QFileDialog) if each.isVisible())
        dialog.focusWidget().setText(str(tmp_path / "prior.csv"))
        dialog.accept()
        rest(user, view)

    choose_file("Export the Prior")
    user.click_button("Use the Default")
    rest(user, view)
    assert session.priors.applied is None
    choose_file("Import a Prior")
    assert session.priors.applied.faces == 3


def test_the_keys_for_workspaces_are_not_taken_for_points(user):
    enter(user).canvas.setFocus()
    user.press("Ctrl+1")
    assert user.window.page.current == "Cast"


def test_the_priors_effect_is_shown_for_none_the_default_and_the_users(user):
    view = enter(user)
    for _ in range(2):
        click_points(user, view, FACE)
    user.click_button("What the Prior Does…")
    user.wait(lambda: view.findChild(EffectDialog))
    assert view.findChild(EffectDialog).pairs.accessibleName().count("diverge") == 3
    user.click_button("Done")


def test_a_proposal_for_a_corrected_face_is_offered_beside_it(user):
    view, document = enter(user), user.document
    track, before = view.deck.card.track.id, owners(document.cast)
    store_owners(document.session, before | {track: None})
    user.settle().wait(lambda: document.proposals.latest)
    assert not view.prior.outcome.isVisible()
    click_points(user, view, FACE)
    user.wait(lambda: view.prior.outcome.isVisible() and document.proposals.is_current)
    assert document.cast.owner(track) is None
    view.prior.outcome.findChildren(QPushButton)[1].click()
    assert owners(user.settle().document.cast) == before


def test_the_deck_and_the_prior_go_on_after_an_error(user, monkeypatch):
    def fail(*_):
        raise CastviewerError("The drive is unplugged.")

    view = enter(user)
    for kind, method in ((FacesToMark, "next"), (Priors, "learn")):
        with monkeypatch.context() as patch:
            patch.setattr(kind, method, fail)
            click_points(user, view, FACE)
            user.wait(lambda: user.window.banner.texts == ["The drive is unplugged."])
        user.click_button("Dismiss")
        user.click_button("Skip")
        rest(user, view)
    click_points(user, view, FACE)
    user.wait(lambda: view.prior.fit.labelled == 3)
