import csv
import shutil
from threading import Event

import pytest
from PySide6.QtCore import QPoint, QRectF, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QFileDialog

from castviewer.gui.shots.grid import scrub_moments, tick_area, timecodes
from castviewer.gui.shots.search_panel import WITH, WITHOUT, pill_area
from castviewer.video.subtitles import FilmSubtitles
from tests import staging
from tests.staging import SHOT, person_playing

SRT = "1\n00:00:00,000 --> 00:00:01,000\n<i>Un café,</i>\nplease\n\n2\n00:00:11,000 --> 00:00:12,000\nNo tea\n"


@pytest.fixture
def user(launch, demo_film, tmp_path):
    """In Shots. The eight shots hold AB, AC, BC, AD, AB, AC, BD and AB."""
    film = shutil.copy(demo_film, tmp_path / "Film.mp4")
    film.with_suffix(".srt").write_text(SRT, encoding="cp1252")
    with staging.staged(tmp_path / "Film.cast", film) as session:
        ids = {who: person_playing(session.cast, who).id for who in "ABCD"}
    user = launch().open(tmp_path / "Film.cast").settle()
    user.press("Ctrl+3")
    user.view, user.ids = user.window.page.workspace("Shots"), ids
    assert listed(user) == list(range(8))
    user.wait(lambda: user.view.player.playback.frame)
    return user


def listed(user):
    user.settle().wait(lambda: not user.view.results.is_searching)
    return numbers(user.view.grid.contents.keys)


def numbers(excerpts):
    return [int(each.start / SHOT) for each in excerpts]


def ask(user, who, rule):
    people = user.view.search.people
    cell = QRectF(people.visualRect(people.index_of(user.ids[who])))
    user.click(people.viewport(), pill_area(cell, rule).center().toPoint())


def card(user, place):
    grid = user.view.grid
    return grid.visualRect(grid.contents.index(place))


def untick(user, place):
    user.click(user.view.grid.viewport(), tick_area(QRectF(card(user, place))).center().toPoint())


def drag(widget, start, end):
    QTest.mousePress(widget, Qt.LeftButton, pos=start)
    for share in (0.3, 0.6, 1):
        QTest.mouseMove(widget, start + (end - start) * share)
    QTest.mouseRelease(widget, Qt.LeftButton, pos=end)


def test_people_words_and_size_narrow_one_search(user):
    ask(user, "A", WITH)
    ask(user, "C", WITHOUT)
    assert listed(user) == [0, 3, 4, 7] and user.view.title.text() == "4 shots"
    assert timecodes(user.view.results.shots[user.view.grid.contents.keys[1]]) == "00:00:07:12 – 00:00:10:00"
    user.press("Ctrl+F")
    user.type("CAFE ple")
    assert listed(user) == [0] and user.view.words.text() == "Un café, please"
    captions = user.view.player.captions
    user.wait(lambda: captions.text == "Un café,\nplease")
    user.click_button("Subtitles")
    assert not captions.text
    QTest.keyClick(user.view.search.sizes, Qt.Key_End)
    assert listed(user) == [] and user.view.grid.empty.title == "No such shot"
    user.click_button("Clear")
    assert len(listed(user)) == 8 and not user.view.search.words.text()
    ask(user, "D", WITH)
    user.document.edit(lambda edit: edit.merge([user.ids["C"], user.ids["D"]]))
    assert listed(user) == [1, 2, 3, 5, 6]


def test_unticking_trimming_and_reordering_are_undone_before_any_edit(user):
    user.document.edit(lambda edit: edit.rename(1, "Ann"))
    ask(user, "C", WITH)
    results, bar = user.view.results, user.view.trim_bar
    assert listed(user) == [1, 2, 5]
    untick(user, 1)
    drag(user.view.grid.viewport(), card(user, 2).center(), card(user, 0).topLeft() + QPoint(5, 60))
    assert listed(user) == [5, 1, 2] and numbers(results.ticked) == [5, 1]
    drag(bar, QPoint(round(bar.x_of(12.5)) - 4, 15), QPoint(round(bar.x_of(13.02)), 15))
    user.view.player.playhead.seek(14.0)
    user.press("O")
    assert listed(user) == [5, 1, 2] and results.ticked[0] == pytest.approx((1, 13, 14 + 1 / 24))
    user.click_button("Clear")
    assert len(listed(user)) == 8
    for expected in ([5, 1], [5, 1], [5, 1], [1, 5], [1, 2, 5]):
        user.press("Ctrl+Z")
        assert listed(user) and numbers(results.ticked) == expected
    assert user.document.cast.named("Ann")
    user.press("Ctrl+Shift+Z")
    assert numbers(results.ticked) == [1, 5]


def test_a_bin_is_saved_as_it_changes_and_each_change_can_be_undone(user):
    def kept():
        listed(user)
        return {name: numbers(excerpts) for name, excerpts in user.document.cast.bins.items()}

    def keep(name):
        user.click_button("Keep as a Bin")
        dialog = QApplication.activeModalWidget()
        dialog.name.setText(name)
        user.click(dialog.yes, dialog.yes.rect().center())
        user.activate()

    ask(user, "C", WITH)
    listed(user)
    untick(user, 0)
    keep("<b>Act 1")
    assert kept() == {"<b>Act 1": [2, 5]} and user.view.title.text() == "<b>Act 1"
    user.click(user.view.grid.viewport(), card(user, 0).center())
    user.press("Alt+Right")
    assert kept() == {"<b>Act 1": [5, 2]}
    user.press("X")
    assert kept() == {"<b>Act 1": [5]} and listed(user) == [5, 2]
    for expected in ([5, 2], [2, 5]):
        user.press("Ctrl+Z")
        assert kept() == {"<b>Act 1": expected} and listed(user) == expected
    user.press("Ctrl+Z")
    assert kept() == {} and numbers(user.view.results.ticked) == [2, 5]
    user.document.edit(lambda edit: edit.redo())
    user.settle().click_item(user.view.search.bins, "<b>Act 1")
    ask(user, "D", WITH)
    listed(user)
    keep("<B>act 1")
    assert kept() == {"<b>Act 1": [2, 5, 3, 6]}


def test_the_ticked_shots_play_one_after_another_also_full_screen(user):
    results, playback, frames = user.view.results, user.view.player.playback, []
    ask(user, "C", WITH)
    listed(user)
    for old in list(results.shots):
        results.trim(old, old._replace(end=old.start + 0.25))
    results.move(results.ticked[2:], 0)
    listed(user)
    untick(user, 1)
    playback.frame_changed.connect(lambda: playback.frame and frames.append(playback.frame.number))
    user.click(user.view.grid.viewport(), card(user, 0).center())
    user.wait(lambda: playback.frame.number == 300)
    frames.clear()
    user.press("F")
    cinema = QApplication.activeModalWidget()
    assert cinema.isFullScreen() and user.view.player.view.window() is cinema
    user.wait(lambda: not playback.speed and frames[-1:] == [125])
    assert set(frames) <= {*range(300, 306), *range(120, 126)}
    assert sorted(frames, key=lambda frame: frame < 300) == frames and numbers(user.view.grid.selected_keys()) == [2]
    QTest.keyClick(cinema, Qt.Key_Escape)
    assert user.view.player.view.window() is user.window and user.view.player.view.isVisible()


def test_a_card_shows_a_whole_frame_and_scrubs_under_the_mouse(user):
    grid, area = user.view.grid, card(user, 1)
    shot = grid.contents.item(grid.contents.index(1))
    user.wait(lambda: grid.stills.get(grid.poster(shot)[0]))
    assert grid.stills.get(grid.poster(shot)[0]).size().toTuple() == (400, 225)
    looks = []
    for x in (area.left() + 40, area.right() - 10):
        QTest.mouseMove(user.window.windowHandle(), grid.viewport().mapTo(user.window, QPoint(x, area.top() + 60)))
        user.wait(lambda: all(map(grid.stills.get, scrub_moments(shot))))
        looks.append(grid.viewport().grab(area.adjusted(30, 30, -30, -110)).toImage())
    assert looks[0] != looks[1]


def test_a_person_a_pair_and_a_range_each_lead_here_in_one_click(user):
    cast_view, page = user.cast_view, user.window.page
    user.press("Ctrl+1")
    user.click_item(cast_view.people.list, user.ids["D"])
    user.click_button("Find Their Shots")
    assert (page.current, listed(user)) == ("Shots", [3, 6])
    user.press("Ctrl+1", "W")
    user.document.select([user.ids["A"]])
    pair = user.ids["A"], user.ids["B"]
    user.wait(lambda: pair in cast_view.together.list.contents.keys)
    user.click_item(cast_view.together.list, pair)
    user.wait(lambda: page.current == "Shots")
    assert (page.current, listed(user)) == ("Shots", [0, 4, 7])
    user.press("Ctrl+1")
    for time, key in ((4, "I"), (8, "O")):
        user.document.playhead.seek(time)
        user.press(key)
    user.click_button("Shots in the Range")
    assert (page.current, listed(user)) == ("Shots", [1, 2, 3])


def test_what_is_ticked_is_exported_in_its_order(user, tmp_path):
    ask(user, "C", WITH)
    listed(user)
    untick(user, 1)
    user.click(user.view.grid.viewport(), card(user, 2).center())
    user.press("Alt+Left", "Alt+Left")
    user.click_button("Export These")
    dialog = QApplication.activeModalWidget()
    user.choose_format(dialog, "A table", "shots")
    user.click(dialog.yes, dialog.yes.rect().center())
    next(each for each in user.window.findChildren(QFileDialog) if each.isVisible()).accept()
    user.wait(lambda: any(text.startswith("Exported") for text in user.window.banner.texts))
    with next(tmp_path.glob("*.csv")).open(encoding="utf-8-sig") as file:
        assert [float(row["start"]) for row in csv.DictReader(file)] == [12.5, 2.5]


def test_shots_show_before_slow_subtitles_have_been_read(launch, demo_project, monkeypatch):
    is_read = Event()
    monkeypatch.setattr("castviewer.engine.shots.read_subtitles", lambda *_: is_read.wait(60) and FilmSubtitles((), ()))
    user = launch().open(demo_project)
    user.window.page.show_workspace("Shots")
    results = user.window.page.workspace("Shots").results
    try:
        user.wait(lambda: results.shots)
        assert results.is_searching
    finally:
        is_read.set()
    user.wait(lambda: not results.is_searching)


def test_playing_goes_on_into_another_film(user, demo_film, tmp_path):
    with (second := shutil.copy(demo_film, tmp_path / "Second.mp4")).open("ab") as file:
        file.write(b"\0\0\0\x08free")  # the same pictures, but another film
    session, seen, playback = user.document.session, [], user.view.player.playback
    user.document.edit(lambda edit: edit.keep_bin("Both", [(session.add_film(second), 3, 3.25), (1, 6, 6.25)]))
    user.settle().click_item(user.view.search.bins, "Both")
    assert listed(user) == [1, 2]
    playback.frame_changed.connect(lambda: playback.frame and playback.speed and seen.append(playback.frame[:2]))
    user.click_button("Play All")
    user.wait(lambda: not playback.speed)
    assert seen[0] == (2, 72) and seen[-1][0] == 1 and 144 <= seen[-1][1] < 150
