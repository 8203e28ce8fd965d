import random
import sqlite3
from contextlib import closing

import numpy as np
import pytest
from PySide6.QtCore import QPoint, QRectF, QSizeF
from shiboken6 import isValid

from castviewer.gui.look.people import person_colour
from castviewer.gui.player.player import Player
from castviewer.gui.player.screen import label_area
from castviewer.video.reader import Reader


def watch(playback):
    seen = []
    playback.frame_changed.connect(lambda: playback.frame and seen.append(playback.frame))
    return seen


def test_keys_step_by_frame_second_and_cut_to_the_exact_picture(user):
    video, cuts = user.playback.video, user.document.film.cuts
    user.press("Right", "Right", "Left", "Shift+Right")
    user.wait_for_frame(25)
    user.press("End")
    user.wait_for_frame(video.frame_count - 1)
    user.press("Home", "Down", "Down", "Down", "Up", "Left")
    user.wait_for_frame(number := video.frame_at(cuts[1]) - 1)
    image = user.playback.frame.image
    with Reader(video) as reader:
        expected = reader.picture(number).display(image.width(), image.height())
    assert np.array_equal(np.frombuffer(image.constBits(), np.uint8), expected.ravel())


def test_j_k_and_l_shuttle(user):
    user.document.playhead.seek(10.0)
    user.wait_for_frame(240)
    seen = watch(user.playback)
    user.press("J", "J")
    assert user.playback.speed == -2
    user.wait(lambda: seen and seen[-1].number < 215)
    user.press("K")
    numbers = [frame.number for frame in seen]
    assert numbers == sorted(numbers, reverse=True) and user.playback.speed == 0
    user.press("L")
    user.wait(lambda: seen[-1].number > numbers[-1] + 3)
    assert user.document.playhead.time == seen[-1].time


def test_playing_stops_at_the_end_and_starts_over(user):
    user.document.playhead.seek(19.7)
    user.press("Space")
    user.wait(lambda: not user.playback.speed)
    assert user.playback.frame.number == user.playback.video.frame_count - 1
    user.press("Space")
    assert (user.document.playhead.time, user.playback.speed) == (0.0, 1)


def test_the_scrubber_seeks(user):
    [bar] = [each for each in user.cast_view.player.children() if type(each).__name__ == "Scrubber"]
    user.click(bar, bar.rect().center())
    assert user.document.playhead.time == pytest.approx(10, abs=0.1)


@pytest.mark.parametrize("size", [(1000, 900), (1700, 600)])
def test_a_box_is_painted_on_its_face_and_a_click_chooses_the_person(user, size):
    user.window.resize(*size)
    person, view = user.document.cast.people[1], user.cast_view.player.view
    track = person.tracks[0]
    user.document.show_track(track)
    user.wait_for_frame(user.playback.video.frame_at(track.best_face.time))
    width = min(view.width(), view.height() * 16 / 9)
    box = track.box_at(user.playback.frame.time)
    left = (view.width() - width) / 2 + box.x * width
    middle = view.height() / 2 + (box.centre[1] - 0.5) * width * 9 / 16

    user.click(view, QPoint(round(left) + 10, round(middle)))

    assert user.document.selection == ((person.id,), {track.id})
    assert user.cast_view.people.list.selected_keys() == [person.id]
    edge = (QPoint(int(left), round(middle))) * view.devicePixelRatioF()
    assert view.grab().toImage().pixelColor(edge).name() == person_colour(person.id).name()
    user.press("B")
    assert view.grab().toImage().pixelColor(edge).name() != person_colour(person.id).name()


def test_a_second_player_loops_without_moving_the_first(user):
    second = Player(user.document)
    user.window.page.layout().addWidget(second)
    seen = watch(second.playback)
    second.playback.loop(1, 7.0, 7.25)
    user.wait(lambda: [frame.number for frame in seen].count(168) >= 3)
    assert all(7.0 <= frame.time < 7.25 for frame in seen)
    track = user.document.cast.tracks_at(1, 7.0)[0]
    second.loop_track(track)
    assert [each for each, _ in second.view.boxes()] == [track]
    assert user.document.playhead.time == 0.0
    second.deleteLater()  # while it plays: its threads must still end
    user.wait(lambda: not isValid(second))


def test_the_source_timecode_shows_and_a_typed_one_is_gone_to(launch, demo_project):
    with closing(sqlite3.connect(demo_project)) as database, database:
        database.execute("UPDATE films SET clip = json_set(clip, '$.timecode', '23:59:50:00')")
    user = launch().open(demo_project).settle()
    user.wait_for_frame(0)
    field = user.cast_view.player.timecode
    assert field.text() == "23:59:50:00"
    for typed, frame, shown in (
        ("23:59:52:03", 51, "23:59:52:03"),
        ("5410", 106, "23:59:54:10"),
        ("-6", 100, "23:59:54:04"),
        ("00.00.01.00", 264, "00:00:01:00"),
        ("0:07", 168, "23:59:57:00"),
    ):
        user.press("Ctrl+J")
        user.type(typed)
        user.press("Return")
        user.wait_for_frame(frame)
        assert field.text() == shown
    for typed in ("01:00:00:00", "23:59:52:24", "soon"):
        user.press("Ctrl+J")
        user.type(typed)
        user.press("Return", "Escape")
        assert user.window.banner.texts == ["Type a timecode from 23:59:50:00 to 00:00:09:23."]
        assert field.text() == "23:59:57:00"


def test_choosing_a_person_shows_their_best_moment_only_if_the_picture_is_on_nobody(user):
    document, people = user.document, user.cast_view.people.list
    lead, other = document.cast.people
    user.click_item(people, other.id)
    assert document.playhead.time == 0
    document.edit(lambda edit: edit.not_a_face([track.id for track in document.cast.tracks_at(1, 0)]))
    for person in (lead, other):
        user.settle().click_item(people, person.id)
        assert document.playhead.time == document.cast.person(person.id).portrait.time


def test_a_label_never_covers_another_face_or_label():
    chance, bounds, placed = random.Random(0), QRectF(0, 0, 640, 360), 0
    for _ in range(100):
        taken = [QRectF(chance.uniform(0, 590), chance.uniform(0, 300), 50, 60) for _ in range(8)]
        for box in taken[:]:
            others = [each for each in taken if each is not box]
            if area := label_area(QSizeF(150, 20), box, others, bounds):
                assert bounds.contains(area) and not any(area.adjusted(2, 2, -2, -2).intersects(o) for o in others)
                taken.append(area)
                placed += 1
    assert placed > 700
