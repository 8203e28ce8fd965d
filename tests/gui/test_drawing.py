import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest

import castviewer


def drag(view, start, end):
    QTest.mousePress(view, Qt.MouseButton.LeftButton, pos=start)
    QTest.mouseMove(view, end)
    QTest.mouseRelease(view, Qt.MouseButton.LeftButton, pos=end)


def titles(user):
    return [edit.title for edit in user.settle().document.cast.history.done]


def test_a_missed_face_is_drawn_suggested_and_confirmed(launch, demo_project):
    with castviewer.open(demo_project) as session:
        track = list(session.cast.tracks.values())[-1]
        person = session.cast.person_of(track.id).id
        session.project.database.write("DELETE FROM tracks WHERE id = ?", [track.id])
    user = launch().open(demo_project).settle()
    user.document.playhead.seek(19)
    user.wait_for_frame(19 * 24)
    view = user.cast_view.player.view
    area = view.to_widget(track.box_at(19)).toRect()
    user.click_button("Draw a Missed Face")
    drag(view, area.bottomRight(), area.topLeft())
    user.wait(lambda: user.document.selection.tracks)
    assert user.document.selection.people == (person,)
    user.click_button("Confirm", inside=user.window.banner)
    assert titles(user) == ["Draw a face", "Mark 1 track as Person 1"]


def test_an_object_by_keyboard_alone(user):
    user.press("Shift+O", "Right", "Escape")
    assert titles(user) == []
    user.press("Shift+O", "Left", "Left", "Shift+Down", "Return")
    user.wait(lambda: user.document.cast.objects)
    box = user.document.cast.objects[0].tracks[0].box_at(0)
    assert box.centre == pytest.approx((0.5 - 0.04 * 9 / 16, 0.5), abs=1e-3)
    assert box.h == pytest.approx(0.12 * 16 / 9 + 0.02, abs=1e-3)
    assert user.playback.frame.number == 0


def test_a_corner_of_the_chosen_box_can_be_dragged(user):
    view = user.cast_view.player.view
    track, area = view.boxes()[0]
    corner = area.bottomRight().toPoint()
    user.click(view, area.center().toPoint())
    user.click(view, corner)
    assert titles(user) == []
    user.press("Right")
    user.wait_for_frame(1)
    user.press("Left")
    user.wait_for_frame(0)
    drag(view, corner, corner + QPoint(20, 10))
    assert titles(user) == ["Adjust a box"]
    moved = view.to_widget(user.document.cast.track(track.id).box_at(0))
    assert moved.getCoords() == pytest.approx(area.adjusted(0, 0, 20, 10).getCoords(), abs=1)


def test_a_new_object_and_the_toast_are_in_view_and_the_notice_moves_nothing(launch, staged):
    user = launch().open(staged.path).settle()
    user.window.resize(1280, 540)
    user.wait_for_frame(0)
    before = user.window.page.mapTo(user.window, QPoint()), user.window.page.size()
    user.press("Shift+O", "Left", "Left", "Shift+Down", "Return")
    user.wait(lambda: user.window.banner.texts)
    user.settle()
    assert (user.window.page.mapTo(user.window, QPoint()), user.window.page.size()) == before
    assert user.window.banner.isVisible() and user.window.rect().contains(user.window.banner.geometry())
    people, toast = user.cast_view.people.list, user.cast_view.toast
    assert people.verticalScrollBar().value() > 0
    assert people.viewport().rect().contains(people.visualRect(people.index_of(user.document.cast.objects[0].id)))
    assert toast.parentWidget().rect().contains(toast.geometry())
