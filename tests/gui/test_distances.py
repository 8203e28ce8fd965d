import numpy as np
import pytest
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from castviewer.engine.research.distances import MEASURES, SCORED
from castviewer.errors import CastviewerError
from castviewer.gui.cast.picker import Picker
from castviewer.gui.distances import pane as pane_module
from castviewer.gui.distances.medoids import MedoidGallery
from castviewer.gui.distances.picture import Measured, Picture
from castviewer.gui.distances.scoreboard import Scoreboard
from castviewer.gui.widgets.parts import Table
from tests.staging import partition


@pytest.fixture
def view(user):
    user.window.page.show_workspace("Distances")
    view = user.window.page.workspace("Distances")
    user.wait(lambda: view.panes[0].chart.picture)
    return view


def choose(box, key):
    box.setCurrentIndex(box.findData(key))
    box.activated.emit(box.currentIndex())


def shown(user, pane, measure):
    user.wait(lambda: pane.chart.picture and pane.chart.picture.measured.measure == measure)
    return pane.chart.picture


def cell(pane, row, column):
    return pane.chart.plane.box.mapViewToScene(QPointF(column + 0.5, row + 0.5)).toPoint()


def test_the_matrix_is_ordered_by_person_or_by_time(user, view):
    pane, cast = view.panes[0], user.document.cast
    picture = pane.chart.picture
    assert [(band.name, band.stop - band.start) for band in picture.bands if band.person] == [
        (person.name, len(person.tracks)) for person in cast.people
    ]
    lead = picture.bands[0].stop
    assert picture.levels[0][:lead, :lead].mean() < picture.levels[0][:lead, lead:].mean()
    choose(view.order, "time")
    user.wait(lambda: pane.chart.picture.tracks == list(cast.tracks.values()))


def test_hovering_and_clicking_show_the_pair_and_lead_to_the_film(user, view):
    pane = view.panes[0]
    choose(pane.measures, "aidm/combined")
    tracks, surface = shown(user, pane, "aidm/combined").tracks, pane.chart.plane.viewport()
    QTest.mouseMove(surface, cell(pane, 2, 2))
    QTest.mouseMove(surface, cell(pane, 0, 5))
    user.wait(lambda: pane.chart.card.isVisible() and pane.chart.card.pair[1:3] == (tracks[0], tracks[5]))
    user.click(surface, cell(pane, 1, 6))
    user.wait(lambda: view.pair.detail)
    assert sum(value for value, _ in view.pair.detail.terms.values()) == pytest.approx(view.pair.pair.distance, 1e-4)
    assert [len(images) for images in view.pair.detail.stages] == [2, 2, 2, 1]
    user.click_button("Show the second face in the film")
    assert user.window.page.current == "Cast" and tracks[6].covers(user.document.playhead.time)


def test_dragging_over_a_block_selects_its_tracks(user, view):
    pane = view.panes[0]
    drag(pane, (1, 5), (0, 4))
    assert user.document.selection.tracks == {pane.chart.picture.tracks[row].id for row in (0, 1, 4, 5)}


def test_any_distance_stands_beside_the_first_and_zooms_with_it(user, view):
    first, second = view.panes
    user.press("C")
    for measure in MEASURES:
        choose(second.measures, measure)
        assert shown(user, second, measure).tracks == first.chart.picture.tracks
    user.press("=")
    assert second.chart.plane.box.viewRect() == first.chart.plane.box.viewRect()
    assert first.chart.plane.box.viewRect().width() < len(first.chart.picture.tracks)


def tried(user, view):
    user.settle().wait(lambda: view.trial.preview and (picture := view.panes[0].chart.picture) and picture.tried)
    return view.panes[0].chart.picture


def test_another_method_is_looked_at_beside_the_cast_until_it_is_adopted(user, view):
    session, cast = user.document.session, user.document.cast
    choose(view.controls.method, "aidm-paper")
    view.controls.people.setValue(3)
    before = tried(user, view)
    assert before.measured.measure == "aidm-paper" and len(set(before.tried) - {0}) == 3 and len(before.bands) == 2
    assert "the cast goes from 2 to 3" in view.trial.words.text()
    next(action for action in view.controls.menu.actions() if action.data() == "speed").trigger()
    assert tried(user, view).measured.matrix.sum() < before.measured.matrix.sum()
    assert user.document.cast.people == cast.people and session.method == "auto"
    preview = view.trial.preview.cast
    user.click_button("Figures…")
    assert view.trial.findChild(Table).topLevelItemCount() == 3
    user.click_button("Cancel")
    user.click_button("Adopt")
    user.wait(lambda: user.window.banner.texts)
    assert (session.method, session.people_wanted, session.priors.switches.speed) == ("aidm-paper", 3, False)
    assert partition(user.document.cast) == partition(preview) and not view.trial.isVisible()
    user.click_button("Undo")
    assert partition(user.settle().document.cast) == partition(cast) and view.controls.method.currentData() == "auto"


def test_a_discarded_trial_leaves_nothing_behind(user, view):
    choose(view.controls.method, "aidm-paper")
    next(action for action in view.controls.menu.actions() if action.data() == "speed").trigger()
    tried(user, view)
    user.click_button("Discard")
    assert not shown(user.settle(), view.panes[0], "auto").tried and view.controls.method.currentData() == "auto"
    assert user.document.session.priors.switches.speed and not user.document.cast.history.done


def test_a_merge_in_another_methods_cast_does_not_spoil_automatic(user, view):
    right = partition(user.document.cast)
    choose(view.controls.method, "euclidean")
    view.controls.people.setValue(4)
    tried(user, view)
    user.click_button("Adopt")
    user.wait(lambda: user.window.banner.texts)
    user.press("Ctrl+1")
    cast = user.document.cast
    user.document.select({cast.owner(track) for track in max(right, key=len)} - {None})
    user.press("M")
    assert user.settle().document.cast.history.done[-1].title.startswith("Merge")
    user.window.page.show_workspace("Distances")
    choose(view.controls.method, "auto")
    view.controls.people.setValue(0)
    tried(user, view)
    user.click_button("Adopt")
    user.wait(lambda: user.window.banner.texts)
    assert partition(user.document.cast) == right


def test_a_slow_distance_starts_with_the_longest_tracks(user, view, monkeypatch):
    monkeypatch.setattr(pane_module, "QUICK_TRACKS", 3)
    pane, durations = view.panes[0], sorted(track.duration for track in user.document.cast.tracks.values())
    choose(pane.measures, "tangent")
    assert sorted(track.duration for track in shown(user, pane, "tangent").tracks) == durations[-3:]
    pane.everything.click()
    assert len(shown(user, pane, "tangent").tracks) == len(durations)


def test_a_click_on_a_trace_selects_its_track(user, view):
    user.press("P")
    user.wait(lambda: view.positions.traces)
    track = user.document.cast.people[0].tracks[1]
    time = (track.start + track.end) / 2
    place = view.positions.box.mapViewToScene(QPointF(time, track.box_at(time).centre[0]))
    user.click(view.positions.viewport(), place.toPoint())
    assert user.document.selection.tracks == {track.id}


def test_one_track_makes_a_picture(user):
    cast = user.document.cast
    picture = Picture(Measured("auto", cast.people[0].tracks[:1], np.zeros((1, 1))), cast, by_person=True)
    assert picture.levels[0].tolist() == [[0]] and picture.pair(0, 0).distance == 0


def test_every_method_is_scored_against_the_cast_which_stays_as_it_is(user, view):
    session, cast = user.document.session, user.document.cast
    user.click_button("Scores")
    board = view.findChild(Scoreboard)
    user.wait(lambda: all(item.text(5) for item in board.rows.values()))
    user.click_button("Copy the Table")
    headings, *rows = (line.split("\t") for line in QGuiApplication.clipboard().text().splitlines())
    assert headings == ["Method", "Purity", "NMI", "Precision", "Recall", "F"]
    assert [row[0] for row in rows] == [listing.title for listing in SCORED.values()]
    assert rows[0][1:] == ["1.000"] * 5
    user.click_button("Done")
    assert user.settle().document.cast is cast and session.method == "auto"
    session.edit.move([cast.people[0].tracks[0].id], cast.people[1].id, force=True)
    scores = session.distances.score("cp")
    assert scores.items == sum(len(person.tracks) for person in cast.people) and scores.b_cubed.f < 1
    with pytest.raises(CastviewerError, match="two or more people"):
        session.distances.score("cp", session.cast.people[0].tracks)


def test_closing_the_scores_stops_them(user, view):
    user.click_button("Scores")
    user.click_button("Done")
    assert not user.settle().window.banner.texts and not view.findChild(Scoreboard)


def test_a_failed_score_is_explained_beside_its_method_and_the_rest_go_on(user, view, monkeypatch):
    distances = user.document.session.distances
    scores = distances.score("auto")

    def score(_distances, name, *_):
        if name == "cp":
            raise CastviewerError("The faces are too small.")
        return scores

    monkeypatch.setattr(type(distances), "score", score)
    user.click_button("Scores")
    board = view.findChild(Scoreboard)
    user.wait(lambda: [name for name, item in board.rows.items() if not item.text(5)] == ["cp"])
    assert board.failures.isVisible() and board.failures.text() == "Covariance profiles: The faces are too small."
    assert board.height() >= board.heightForWidth(board.width())
    assert board.rows["cp"].text(1) == "Failed" and not user.window.banner.texts
    user.click_button("Done")


def drag(pane, start, end):
    surface = pane.chart.plane.viewport()
    QTest.mousePress(surface, Qt.MouseButton.LeftButton, pos=cell(pane, *start))
    QTest.mouseMove(surface, cell(pane, *end))
    QTest.mouseRelease(surface, Qt.MouseButton.LeftButton, pos=cell(pane, *end))


def redrawn(user, pane, people):
    user.settle().wait(lambda: len(pane.chart.picture.bands) == people)
    return pane.chart.picture


def test_the_cast_is_fixed_from_the_matrix_by_key_button_and_menu(user, view):
    pane, before = view.panes[0], partition(user.document.cast)
    surface, leaving = pane.chart.plane.viewport(), frozenset(track.id for track in pane.chart.picture.tracks[:2])
    drag(pane, (0, 2), (1, 3))
    user.press("S")
    picture = redrawn(user, pane, 3)
    assert leaving in partition(user.document.cast)
    lead = picture.rows[min(next(each for each in before if leaving < each) - leaving)]
    user.click(surface, cell(pane, picture.rows[min(leaving)], lead))
    user.click_button("Merge")
    picture = redrawn(user, pane, 2)
    assert partition(user.document.cast) == before
    QTest.mouseClick(surface, Qt.MouseButton.RightButton, pos=cell(pane, 0, picture.bands[1].start))
    menu = QApplication.activePopupWidget()
    next(action for action in menu.actions() if "Apart" in action.text()).trigger()
    menu.close()
    assert user.settle().document.cast.history.done[-1].title.endswith("apart")
    user.click_button("Move")
    assert view.findChild(Picker).heading.text() == "Move 1 track to…"
    user.click_button("Cancel")


def test_each_distance_is_listed_once(view):
    box = view.panes[0].measures
    assert [name for place in range(box.count()) if (name := box.itemData(place))] == list(MEASURES)
    assert box.currentText() == "Automatic, in use"


def test_the_slider_sets_the_number_of_medoids(user, view):
    user.click_button("Medoids")
    gallery = view.findChild(MedoidGallery)
    user.wait(lambda: gallery.rows.clusters)
    assert len(gallery.rows.clusters) == 2
    for _ in range(3):
        QTest.keyClick(gallery.slider, Qt.Key.Key_Right)
    user.wait(lambda: len(gallery.rows.clusters) == 5)
    assert not gallery.rows.grab().isNull()
    user.click_button("Done")


def test_automatic_explains_a_pair_cue_by_cue(user, view):
    pane, totals = view.panes[0], []
    for column in (1, pane.chart.picture.bands[1].start):
        user.click(pane.chart.plane.viewport(), cell(pane, 0, column))
        user.wait(lambda: view.pair.detail and view.pair.detail.odds["Together"] not in totals)
        totals.append(view.pair.detail.odds["Together"])
        assert view.pair.pair.distance == pytest.approx(1 / (1 + np.exp(totals[-1] / 4)), abs=1e-3)
    assert len(view.pair.detail.odds) > 3 and totals[0] > 0 > totals[1]
