import numpy as np
import pytest
from PySide6.QtCore import QPoint
from shiboken6 import isValid

from castviewer.gui.look.people import person_colour
from castviewer.gui.player.player import Player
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
