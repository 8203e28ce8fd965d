import csv
import shutil

import pytest
from PySide6.QtCore import QPointF, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QFileDialog

from tests import staging


@pytest.fixture
def user(launch, staged, demo_film, tmp_path):
    """Two films of the staged cast, the second without D's shots."""
    people = {who: staging.person_playing(staged.cast, who).id for who in "ABCD"}
    second = shutil.copy(demo_film, tmp_path / "Second.mp4")
    with second.open("ab") as file:
        file.write(b"\0\0\0\x08free")
    staging.scan(staged, staging.PLAIN._replace(missed_shots=(3, 6)), film=staged.add_film(second))
    staging.store_owners(staged, {id: people[staging.actor(track)] for id, track in staged.cast.tracks.items()})
    staged.edit.tag([people["C"], people["D"]], {"side": "guests"})
    user = launch().open(staged.path).settle()
    user.ids = people
    return user


def choose_second_film(user):
    QTest.keyClick(user.window.page.films, Qt.Key_End)
    user.wait(lambda: user.document.scope == (2,))


def drawn(user, chart):
    view = user.window.page.workspace("Figures")
    user.wait(
        lambda: view.drawn and (view.drawn.choices.chart, view.drawn.choices.films) == (chart, user.document.scope)
    )
    return view


def shots_shown(user):
    user.wait(lambda: user.window.page.current == "Shots")
    results = user.window.page.workspace("Shots").results
    user.wait(lambda: not results.is_searching)
    return [(each.film, round(each.start / staging.SHOT)) for each in results.shots]


def test_lists_edits_shots_and_exports_follow_the_scope(user, tmp_path):
    document, view, b = user.document, user.cast_view, user.ids["B"]
    document.select([b])
    choose_second_film(user)
    assert {entry.person.id: entry.seconds for entry in view.people.list.contents.items.values()} == {
        user.ids["A"]: 12.5,
        b: 10,
        user.ids["C"]: 7.5,
    }
    assert ([track.film for track in view.gallery.tiles.tracks], document.playhead.film) == ([2] * 4, 2)
    user.press("C")
    assert {document.cast.track(id).film for id in user.settle().document.cast.verdicts.confirmed} == {2}
    user.press("F")
    assert shots_shown(user) == [(2, 0), (2, 2), (2, 4), (2, 7)]
    user.press("Ctrl+E")
    dialog = QApplication.activeModalWidget()
    user.choose_format(dialog, "A table", "groups")
    user.wait(lambda: dialog.preview.words.text() == "Rows: 2")
    assert dialog.preview.table.topLevelItem(0).text(0) == "guests"
    user.click(dialog.yes, dialog.yes.rect().center())
    next(each for each in user.window.findChildren(QFileDialog) if each.isVisible()).accept()
    user.wait((path := tmp_path / "Second - Screen time by a field - side.csv").exists)
    with path.open(encoding="utf-8-sig") as file:
        assert [row["screen_time"] for row in csv.DictReader(file)] == ["7.5", "15.0"]
    document.select([user.ids["D"]])  # who is not in this film
    user.wait(lambda: document.scope == () and view.gallery.tiles.tracks)


def test_a_click_on_a_chart_or_its_table_leads_to_the_shots(user):
    user.press("Ctrl+4")
    view = drawn(user, "groups")
    assert [view.table.rows.index(0, place).data() for place in range(3)] == ["guests", "2", "0:20.0"]
    assert view.table.rows.headerData(0, Qt.Horizontal) == "side"
    choose_second_film(user)
    view = drawn(user, "groups")
    view.table.setFocus()
    view.table.selectRow(0)
    user.press("Return")
    assert shots_shown(user) == [(2, 1), (2, 2), (2, 5)]
    user.press("Ctrl+1", "W")
    user.click_button("Network")
    view = drawn(user, "network")
    tie = [spot for spot in view.chart.hotspots if spot.is_line and spot.words.endswith("2.5 s")][1]
    area, (x, y) = view.chart.area, tie.corners[:2]
    user.click(view.chart.viewport(), (area.topLeft() + QPointF(x * area.width(), y * area.height())).toPoint())
    assert shots_shown(user) == [(2, 2)]


def test_some_films_are_chosen_in_a_dialog(user, demo_film, tmp_path):
    (third := tmp_path / "Third.mp4").write_bytes(demo_film.read_bytes() + b"\0\0\0\x08skip")
    user.document.edit(lambda _: user.document.session.add_film(third))
    user.wait(lambda: len(user.document.cast.films) == 3)
    QTest.keyClick(user.window.page.films, Qt.Key_End)
    dialog = QApplication.activeModalWidget()
    for row in (1, 2):
        user.click(
            dialog.films.viewport(), dialog.films.visualItemRect(dialog.films.item(row)).center(), Qt.ControlModifier
        )
    user.click(dialog.yes, dialog.yes.rect().center())
    user.wait(lambda: user.window.page.films.currentText() == "2 of 3 films")
    assert (user.document.scope, len(user.document.people)) == ((2, 3), 3)


def test_scenes_are_split_and_joined_on_the_timeline(user):
    timeline = user.cast_view.timeline
    user.wait(lambda: timeline.scenes)
    user.document.playhead.seek(6)
    user.press("Ctrl+Shift+K")
    user.wait(lambda: [start for start, _ in timeline.scenes] == [0, 5])
    QTest.mouseDClick(timeline.viewport(), Qt.LeftButton, pos=QPointF(timeline.scale.x(9), 34).toPoint())
    assert user.cast_view.ranges.marked == timeline.scenes[1]
    user.press("Ctrl+Shift+J")
    user.wait(lambda: len(timeline.scenes) == 1)
