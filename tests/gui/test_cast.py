import random

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QAbstractItemModelTester

import castviewer
from castviewer.gui.widgets.keyed_list import KeyedList


def test_a_name_is_typed_undone_and_redone_by_keyboard_and_stays_text(user):
    name, person = "<b>Jo</b> & [k l]", user.document.cast.people[1]
    user.press("Alt+Down", "F2")
    user.type(name)
    user.press("Return")
    user.wait(lambda: user.document.cast.person(person.id).name == name)
    people = user.cast_view.people
    assert not people.is_renaming and user.playback.speed == 0
    assert "&lt;b&gt;Jo" in people.list.index_of(person.id).data(Qt.ToolTipRole)
    assert user.cast_view.gallery.name.textFormat() == Qt.PlainText
    user.press("Ctrl+Z")
    user.wait(lambda: user.cast_view.gallery.name.text() == person.name)
    user.press("Ctrl+Shift+Z")
    user.wait(lambda: user.cast_view.gallery.name.text() == name)


def test_a_name_being_typed_outlasts_changes_to_the_cast(user):
    lead, other = user.document.cast.people[:2]
    user.press("F2")
    user.type("Eil")
    user.document.edit(lambda edit: edit.merge([other.id, lead.id], force=True))
    user.settle()
    user.type("een")
    user.press("Return")
    user.wait(lambda: user.document.cast.person_of(lead.tracks[0].id).name == "Eileen")
    assert user.cast_view.people.list.selected_keys() == [other.id]


def test_a_refused_edit_is_reported(user):
    user.document.edit(lambda edit: edit.rename(999, "Nobody"))
    user.wait(lambda: user.window.banner.texts == ["There is no person with the id 999."])


def test_search_narrows_the_list_and_enter_chooses(user):
    person = user.document.cast.people[1]
    user.press("Ctrl+F")
    user.type(person.name.upper())
    user.press("Return")
    assert user.cast_view.people.list.contents.keys == [person.id]
    assert user.document.selection.people == (person.id,)


def test_brackets_step_through_appearances(user):
    first, *_, second = user.document.cast.people[1].tracks  # those between follow the first without a gap
    user.press("Alt+Down", "]")
    assert (user.document.playhead.time, user.document.selection.tracks) == (first.start, {first.id})
    user.press("]")
    assert user.document.playhead.time == second.start
    user.press("[")
    assert user.document.playhead.time == first.start


def test_a_click_on_the_zoomed_timeline_seeks_and_chooses(user):
    timeline, track = user.cast_view.timeline, user.document.cast.people[1].tracks[0]
    middle = (track.start + track.end) / 2
    user.press("=", "=")
    assert timeline.scale.span < timeline.scale.duration / 2
    user.click(timeline.viewport(), QPoint(round(timeline.scale.x(middle)), timeline.lane_top(1) + 10))
    assert user.document.playhead.time == pytest.approx(middle, abs=0.02)
    assert user.cast_view.gallery.tiles.selected_keys() == [track.id]
    user.press("Shift+Z")
    assert timeline.scale.span == timeline.scale.duration


def test_a_tile_of_another_film_switches_player_and_timeline(user, fresh_film):
    with fresh_film.open("ab") as file:
        file.write(b"\0\0\0\x08free")  # the same pictures, but another film
    film = user.document.session.add_film(fresh_film)
    user.document.analysis.resume()
    track = next(track for track in user.settle().document.cast.tracks.values() if track.film == film)
    user.document.select(tracks=[track.id])
    user.click_item(user.cast_view.gallery.tiles, track.id)
    user.wait(lambda: user.playback.frame and user.playback.frame.film == film)
    assert user.document.film.name == "Fresh.mp4"
    assert any(track in lane.tracks for lane in user.cast_view.timeline.lanes)


def test_new_contents_keep_a_lists_selection_cursor_and_scrolling(qtbot):
    view, chance, told = KeyedList("Numbers", str), random.Random(1), []
    qtbot.addWidget(view)
    view.setGridSize(view.size() / 10)
    view.show()
    tester = QAbstractItemModelTester(view.contents, QAbstractItemModelTester.FailureReportingMode.Fatal)
    view.chosen.connect(told.append)
    view.show_items({key: key for key in range(60)}, [7])
    view.doItemsLayout()
    view.verticalScrollBar().setValue(300)
    for _ in range(20):
        keys = list(dict.fromkeys([*chance.sample(range(90), chance.randint(40, 80)), 7]))
        view.show_items({key: key for key in keys}, [7])
        view.doItemsLayout()
        assert tester.model().keys == keys
        assert (view.selected_keys(), keys[view.currentIndex().row()]) == ([7], 7)
        assert view.verticalScrollBar().value() == 300
    assert not told


def test_a_name_being_typed_is_saved_on_quitting(user, demo_project):
    user.press("F2")
    user.type("Eileen")
    user.quit()
    with castviewer.open(demo_project) as session:
        assert session.cast.people[0].name == "Eileen"


def test_the_panels_grow_with_the_window(user):
    view = user.cast_view
    before = view.people.width(), view.side.width(), view.timeline.height()
    user.window.resize(1920, 1080)
    user.wait(lambda: view.width() == 1920)
    after = view.people.width(), view.side.width(), view.timeline.height()
    assert all(now > 1.3 * then for now, then in zip(after, before, strict=True))
