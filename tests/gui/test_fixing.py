from collections import Counter

import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QAbstractItemView, QApplication, QComboBox, QLineEdit, QWidget

from benchmarks.synthetic import make_project
from castviewer.api import Job
from castviewer.engine.grouping import add_drawn_track
from castviewer.faces.found import FoundFace, FoundTrack
from castviewer.gui.cast.dragging import Cargo
from castviewer.gui.cast.tiles import tiles_of
from castviewer.gui.state.selection import Selection
from castviewer.project.records import Face, Track


@pytest.fixture
def user(launch, tmp_path):
    """With person 1, the lead, chosen. People 1 and 2 share the first shot, and 3 and 4 the second."""
    return launch().open(make_project(tmp_path / "Made.cast", tracks=60, people=8)).settle()


def ids(tracks):
    return [track.id for track in tracks]


def question(user):
    user.wait(QApplication.activeModalWidget)
    dialog = QApplication.activeModalWidget()
    dialog.activateWindow()
    user.wait(dialog.isActiveWindow)
    return dialog


def answered(user):
    user.activate()
    return user.settle().document.cast


def drop(widget, point, selection, face=0):
    cargo = Cargo(selection, face)
    for kind in (QDragEnterEvent, QDropEvent):
        QApplication.sendEvent(widget, kind(QPointF(point), Qt.MoveAction, cargo, Qt.LeftButton, Qt.NoModifier))


def drop_on_person(user, person, selection):
    people = user.cast_view.people.list
    drop(people.viewport(), people.visualRect(people.index_of(person)).center(), selection)


def test_tracks_are_weeded_one_key_at_a_time(user):
    first, second, third, fourth, fifth = ids(user.document.cast.person(1).tracks[:5])
    user.press("F6", "F6")
    for key in ("Del", "E", "S", "X", "C"):
        user.press(key)
        user.settle()
    cast = user.document.cast
    assert first not in cast.tracks and second in ids(cast.extras)
    assert third in ids(cast.person(9).tracks) and fourth not in ids(cast.person(1).tracks)
    assert cast.is_confirmed(fifth) and user.document.selection == Selection((1,), {fifth})
    assert user.cast_view.toast.text() == "Done: Confirm 1 track"


def test_what_was_not_a_face_comes_back_without_undoing_later_edits(user):
    first, second = ids(user.document.cast.person(1).tracks[:2])
    user.document.edit(lambda edit: (edit.not_a_face([first, second]), edit.rename(2, "Ada")))
    user.settle().press("Shift+R")
    dialog = question(user)
    assert ids(dialog.tiles.tracks) == [first, second] and not dialog.yes.isEnabled()
    user.click_item(dialog.tiles, second)
    user.click_button(dialog.yes.accessibleName())
    cast = answered(user)
    assert first not in cast.tracks and second in ids(cast.extras) and cast.person(2).name == "Ada"
    assert user.document.selection.tracks == {second}


def test_dropping_a_person_on_one_in_the_same_frame_shows_it_and_asks(user):
    drop_on_person(user, 1, Selection((2,)))
    question(user)
    user.press("Return")
    assert not answered(user).history.done
    drop_on_person(user, 1, Selection((2,)))
    screen = question(user).player.view
    user.wait(screen.boxes)
    assert {user.document.cast.person_of(track.id).id for track, _ in screen.boxes()} == {1, 2}
    user.click_button("They Are One Person")
    assert answered(user).find_person(2).id == 1


def test_tiles_are_dropped_on_a_person_or_on_the_portrait(user):
    cast = user.document.cast
    moved, shown = cast.person(1).tracks[:2]
    drop_on_person(user, 3, Selection((), {moved.id}))
    drop(user.cast_view.gallery.portrait, QPoint(9, 9), Selection((), {shown.id}), shown.faces[1].id)
    cast = user.settle().document.cast
    assert (cast.person_of(moved.id).id, cast.person(1).portrait) == (3, shown.faces[1])


def test_the_picker_offers_the_likeliest_and_takes_a_typed_name(user):
    user.document.edit(lambda edit: edit.move([3], 1))  # person 3's
    user.settle().document.select(tracks=[3])
    user.press("V")
    picker = question(user)
    user.wait(lambda: picker.list.selected_keys() == [3])
    user.type("son 7")
    user.press("Return")
    assert answered(user).person_of(3).id == 7


def test_a_proposed_split_changes_nothing_until_it_is_accepted(user):
    second = ids(user.document.cast.person(6).tracks)
    user.document.edit(lambda edit: edit.merge([1, 6], force=True))
    user.settle().press("Shift+S")
    proposal = question(user)
    assert ids(proposal.sides[1].tracks) == second and len(user.document.cast.history.done) == 1
    user.click_item(proposal.sides[1], second[0])
    user.press("Space", "Return")
    cast = answered(user)
    assert ids(user.document.selection.gallery(cast)) == second[1:]


def test_names_are_completed_from_a_pasted_list_and_a_repeated_one_offers_the_merge(user):
    second = user.document.people[1]
    user.press("Ctrl+Shift+V")
    question(user).text.setPlainText("Ada Byron ... Countess")
    user.click_button("Use This List")
    answered(user)
    user.press("F2")
    user.type("count")
    for key in (Qt.Key_Down, Qt.Key_Tab):
        QTest.keyClick(QApplication.activePopupWidget(), key)
    lead = answered(user).person(1)
    assert (lead.name, lead.role) == ("Ada Byron", "Countess")
    assert user.document.selection.people == (second.id,)
    user.press("F2")
    user.type("Ada Byron")
    QTest.keyClick(QApplication.activePopupWidget(), Qt.Key_Return)
    assert [side.tracks for side in question(user).sides] == [list(lead.tracks), list(second.tracks)]
    user.click_button("They Are Two People")
    assert len(answered(user).named("Ada Byron")) == 2


def test_role_notes_and_hiding_minor_people(user):
    user.press("Shift+F2")
    question(user)
    user.type("Cook")
    user.press("Return")
    assert answered(user).person(1).role == "Cook"
    major = {person.id for person in user.document.cast.people if person.screen_time >= 15}
    user.press("Shift+E")
    question(user)
    user.type("15")
    user.press("Return")
    assert {person.id for person in answered(user).people} == major


def test_a_range_is_left_out_and_counted_again(user):
    length = user.document.cast.duration
    user.document.playhead.seek(60)
    user.press("I", "Ctrl+L")
    assert user.settle().document.cast.duration == 60
    assert "left out 30.0 s" in user.cast_view.people.totals.text().replace("\xa0", " ")
    user.press("Ctrl+Shift+L")
    assert user.settle().document.cast.duration == length


def test_a_track_is_cut_at_the_playhead_and_the_history_goes_back(user):
    user.document.playhead.seek(1.0)
    user.press("Ctrl+K")
    cast = user.settle().document.cast
    assert [cast.track(track).start for track in user.document.selection.tracks] == [1.0]
    user.press("H", "Down", "Return")
    assert len(user.settle().document.cast.tracks) == len(cast.tracks) - 1
    assert user.cast_view.history.list.contents.items[1].describe() == "Cut a track (undone)"


def test_edits_do_not_reorder_the_list_until_asked(user):
    listed, last = list(user.cast_view.people.list.contents.keys), user.document.people[-1].id
    user.document.edit(lambda edit: edit.move(ids(user.document.cast.person(1).tracks[1:]), last, force=True))
    assert user.settle().cast_view.people.list.contents.keys == listed
    assert [lane.person for lane in user.cast_view.timeline.lanes] == listed
    user.click_button("Sort the Cast by Screen Time")
    assert user.cast_view.people.list.contents.keys[0] == last


def test_the_gallery_sorts_and_opens_a_track(user):
    user.document.edit(lambda edit: edit.move([7], 1, force=True))
    tiles, cast = user.settle().cast_view.gallery.tiles, user.document.cast
    user.press("Shift+G")
    confidences = [cast.confidence(track.id) for track in tiles.tracks]
    assert confidences == sorted(confidences)
    user.press("Shift+G")
    user.wait(lambda: tiles.tracks[0].id == 7)
    user.press("G", "Home", "Return", "Right", "P")
    assert len(tiles.contents.keys) == len(tiles.tracks) + 3
    assert user.settle().document.cast.person(1).portrait == cast.track(7).faces[1]


def test_comparing_two_people_and_merging_keeps_the_larger(user):
    user.document.select([2, 1])
    user.press("Shift+C")
    assert "share the screen" in question(user).advice.text()
    user.press("Return")
    question(user)
    user.click_button("They Are One Person")
    assert answered(user).find_person(2).id == 1


def test_objects_have_a_section_of_their_own(user):
    vase = user.document.cast.track(1)
    found = FoundTrack(0, 80, 1, vase.boxes, [FoundFace(0, vase.faces[0].box, 1, b"")])
    user.document.edit(lambda _: add_drawn_track(user.document.session.project, 1, "object", found, Job()))
    *people, last = user.settle().cast_view.people.list.contents.items.values()
    assert (last.person, last.heading) == (user.document.cast.objects[0], "Objects")
    assert not any(entry.heading for entry in people)
    user.press("M")
    assert last.person.id not in question(user).list.contents.keys


def test_a_long_track_has_several_tiles_that_hold_all_its_faces():
    faces = tuple(Face(second, second, None, 1) for second in range(16))
    tiles = dict(tiles_of(Track(7, 1, "scan", 0, 16, 1, None, faces), is_open=False))
    assert list(tiles) == [7, (7, 1), (7, 2)]
    assert sum((tile.faces for tile in tiles.values()), ()) == faces


def test_this_face_is_comes_first_and_names_that_track_alone(user):
    user.wait_for_frame(0)
    screen, lead = user.cast_view.player.view, user.document.cast.person(1)
    track, box = next(each for each in screen.boxes() if each[0] in lead.tracks)
    QTest.mouseClick(screen, Qt.RightButton, pos=box.center().toPoint())
    screen.customContextMenuRequested.emit(box.center().toPoint())
    menu = QApplication.activePopupWidget()
    first = next(action for action in menu.actions() if action.text())
    assert first.text() == "This Face Is…" and "Rename" not in [action.text() for action in menu.actions()]
    user.click(menu, menu.actionGeometry(first).center())
    question(user)
    user.type("Zoe Lund")
    user.press("Return")
    cast = answered(user)
    assert cast.named("Zoe Lund")[0].tracks == (track,) and cast.person(1).tracks == lead.tracks[1:]
    assert [edit.title for edit in cast.history.done] == ["Move 1 track to Zoe Lund"]
    QTest.mouseDClick(screen, Qt.LeftButton, pos=box.center().toPoint())
    question(user)
    user.type("person 1")
    user.press("Return")
    assert answered(user).person(1).tracks == lead.tracks


def test_move_takes_a_new_name_from_the_cast_list(user):
    user.document.edit(lambda edit: edit.set_cast_list("Ada Byron ... Countess"))
    tracks = user.settle().document.cast.person(1).tracks[:2]
    user.document.select(tracks=ids(tracks))
    user.press("V")
    picker = question(user)
    user.type("count")
    assert picker.list.contents.keys == ["Ada Byron", "count"]
    user.press("Return")
    [ada] = answered(user).named("Ada Byron")
    assert (ada.tracks, ada.role) == (tracks, "Countess")


def test_every_control_has_a_name_and_every_key_one_meaning(user):
    for control in user.cast_view.findChildren(QWidget):
        is_control = isinstance(control, QAbstractButton | QAbstractItemView | QComboBox | QLineEdit)
        if is_control and control.focusPolicy() & Qt.TabFocus and control.window() is user.window:
            assert control.accessibleName(), control
    keys = Counter(
        key.toString() for action in user.window.actions() if action.isVisible() for key in action.shortcuts()
    )
    assert [key for key, count in keys.items() if count > 1] == []
