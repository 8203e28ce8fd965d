import csv
import shutil
from pathlib import Path
from xml.etree import ElementTree

import pytest
from PySide6.QtCore import QMimeData, QObject, QPoint, Qt, QUrl, Slot
from PySide6.QtGui import QDesktopServices, QDragEnterEvent, QDropEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QFileDialog

import castviewer
from benchmarks.archive import write_clips
from castviewer.export.formats import FORMATS
from castviewer.gui.exporting import ExportDialog
from castviewer.gui.widgets.parts import Dialog


def shown(user, kind):
    user.wait(lambda: any(each.isVisible() for each in user.window.findChildren(kind)))
    return next(each for each in user.window.findChildren(kind) if each.isVisible())


def open_films(user):
    user.window.page.show_workspace("Films")
    workspace = user.window.page.workspace("Films")
    user.wait(lambda: workspace.table.contents.rows)
    return workspace


def states(workspace):
    return {row.label: row.state for row in workspace.table.contents.rows}


def cell(table, row, column):
    return table.visualRect(table.contents.index(row, column)).center()


def drop(widget, *paths):
    data = QMimeData()
    data.setUrls([QUrl.fromLocalFile(path) for path in paths])
    for kind in (QDragEnterEvent, QDropEvent):
        hands = (Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier)
        QApplication.sendEvent(widget, kind(QPoint(50, 200), Qt.DropAction.CopyAction, data, *hands))


def test_a_dropped_folder_is_scanned_and_its_bad_file_named(user, tmp_path):
    write_clips(tmp_path / "drive", 2)
    (tmp_path / "drive" / "<b>bad.mov").touch()
    workspace = open_films(user)
    drop(workspace, tmp_path / "drive")
    user.wait(lambda: states(workspace) == {"Demo.mp4": "Done", "C0001.MP4": "Done", "C0002.MP4": "Done"})
    assert user.window.banner.texts == ["<b>bad.mov is empty."]
    people = user.settle().document.cast.people
    assert workspace.table.contents.rows[0].seconds == {person.id: person.screen_time for person in people}


def test_a_folder_opens_as_one_project(launch, tmp_path):
    write_clips(tmp_path / "Shoot", 3)
    user = launch().open(tmp_path / "Shoot").settle()
    assert (user.document.title, list(states(open_films(user)).values())) == ("Shoot", ["Done"] * 3)


def test_a_film_is_locked_unlocked_and_removed(user):
    workspace = open_films(user)
    user.click(workspace.table.viewport(), cell(workspace.table, 0, 0))
    for state in ("Locked", "Done"):
        user.press("L")
        user.wait(lambda state=state: states(workspace) == {"Demo.mp4": state})
        assert user.window.page.facts.text().endswith("Locked") == (state == "Locked")
    film = user.document.cast.films[1].path
    user.press("Delete")
    QTest.mouseClick(shown(user, Dialog).yes, Qt.MouseButton.LeftButton)
    user.wait(lambda: not states(workspace))
    assert not user.settle().document.cast.tracks
    assert film.exists()


def test_a_double_click_shows_that_person_in_that_film(user):
    table = open_films(user).table
    user.click(table.viewport(), cell(table, 0, 2))
    QTest.mouseDClick(table.viewport(), Qt.MouseButton.LeftButton, pos=cell(table, 0, 2))
    second = user.document.cast.people[1]
    assert (user.window.page.current, user.document.selection.people) == ("Cast", (second.id,))
    assert second.tracks[0].covers(user.document.playhead.time)


def test_choosing_a_folder_brings_a_missing_film_back(launch, demo_project, demo_film, tmp_path_factory, monkeypatch):
    drive = tmp_path_factory.mktemp("drive") / "day" / "card"
    drive.mkdir(parents=True)
    castviewer.api.open_films([shutil.copy(demo_film, drive)], demo_project).close()
    elsewhere = drive.parent.rename(tmp_path_factory.mktemp("elsewhere") / "day")
    user = launch().open(demo_project)
    user.wait(lambda: any("Demo.mp4 cannot be found" in text for text in user.window.banner.texts))
    monkeypatch.setattr(QFileDialog, "getExistingDirectory", lambda *_: str(elsewhere))
    user.click_button("Find in a Folder…")
    user.wait_for_frame(0)
    user.wait(lambda: user.window.banner.texts == ["Found 1 film."])


def test_a_film_plays_again_once_its_drive_is_back(launch, demo_project, demo_film, tmp_path_factory):
    drive = tmp_path_factory.mktemp("volumes") / "drive"
    drive.mkdir()
    castviewer.api.open_films([shutil.copy(demo_film, drive)], demo_project).close()
    unplugged = drive.rename(drive.with_name(".unplugged"))
    user = launch().open(demo_project)
    user.wait(lambda: user.playback.problem)
    unplugged.rename(drive)
    user.document.playhead.seek(1.0)
    user.wait_for_frame(24)


class FileManager(QObject):
    shown = None

    @Slot(QUrl)
    def show(self, url):
        self.shown = url.toLocalFile()


@pytest.fixture
def file_manager():
    QDesktopServices.setUrlHandler("file", manager := FileManager(), "show")
    yield manager
    QDesktopServices.unsetUrlHandler("file")


def choose_format(user, dialog, name):
    [item] = dialog.formats.findItems(FORMATS[name].title, Qt.MatchFlag.MatchExactly)
    user.click(dialog.formats.viewport(), dialog.formats.visualItemRect(item).center())


def test_one_person_is_exported_and_shown_in_the_folder(user, tmp_path, file_manager):
    person = user.document.cast.people[1]
    user.document.select([person.id])
    user.press("Ctrl+E")
    dialog = shown(user, ExportDialog)
    choose_format(user, dialog, "csv")
    QTest.keyClick(dialog.people, Qt.Key.Key_Down)
    QTest.mouseClick(dialog.yes, Qt.MouseButton.LeftButton)
    shown(user, QFileDialog).accept()
    name = f"Demo - {person.name} - Appearances.csv"
    user.wait(lambda: user.window.banner.texts == [f"Exported {name}."])
    with (tmp_path / name).open(encoding="utf-8-sig") as file:
        rows = list(csv.reader(file))[1:]
    assert len(rows) == len(user.document.cast.appearances(person.tracks, 1.0)[1])
    assert all(person.name in row for row in rows)
    user.click_button("Show in Folder")
    assert file_manager.shown == str(tmp_path)


def test_a_persons_shots_become_a_timeline_with_no_choice_to_make(user, tmp_path):
    person = user.document.cast.people[1]
    user.document.select([person.id])
    user.press("Ctrl+Shift+E")
    QTest.mouseClick(shown(user, ExportDialog).yes, Qt.MouseButton.LeftButton)
    shown(user, QFileDialog).accept()
    path = tmp_path / f"Demo - {person.name} - Selects.xml"
    user.wait(path.exists)
    clips = ElementTree.parse(path).findall(".//video/track/clipitem")
    frames = sum(int(clip.findtext("out")) - int(clip.findtext("in")) for clip in clips)
    assert frames == round(person.shot_time * user.document.film.rate)


def test_every_format_is_offered_with_its_own_options(user):
    user.press("Ctrl+E")
    dialog = shown(user, ExportDialog)
    for name, format in FORMATS.items():
        choose_format(user, dialog, name)
        options = ("whole_shots", "gap", "handles", "timeline_start", "method", "burn_in")
        assert (dialog.format, tuple(each for each in options if getattr(dialog, each).isVisible())) == (
            name,
            tuple(each for each in format.choices if each != "shots"),
        )
    dialog.reject()


def test_films_opened_together_join_the_first_ones_project(launch, demo_project, demo_film, tmp_path):
    first = Path(shutil.copy(demo_film, tmp_path))
    write_clips(tmp_path / "more", 2)
    second, third = sorted(path.rename(tmp_path / f"E{path.name}") for path in (tmp_path / "more").rglob("*.MP4"))
    user = launch()

    def dropped(*films):
        before = user.window.page
        drop(user.window, *films)
        user.wait(lambda: user.window.page not in (before, None))
        user.settle().activate()
        return user.document.session.path.stem, len(user.document.cast.films)

    def rename(name):
        user.press("F2")
        user.type(name)
        user.press("Return")
        user.wait(lambda: user.document.cast.named(name))

    assert dropped(first) == ("Demo", 1)
    rename("Ada")
    assert dropped(second, first) == ("Demo", 2) and user.document.cast.named("Ada")
    assert not user.window.banner.texts
    rename("Mary")
    assert dropped(second) == (second.stem, 1)
    pointer = f"Demo.cast holds edits to this footage that are not in {second.stem}.cast."
    user.wait(lambda: pointer in user.window.banner.texts)
    user.click_button("Open It")
    user.wait(lambda: user.window.page and user.document.cast.named("Mary"))
    assert dropped(first, second, third) == ("Demo", 3) and user.document.cast.named("Mary")
    (tmp_path / "Bad.mp4").write_text("no film")
    assert dropped(tmp_path / "Bad.mp4", first) == ("Demo", 3)


def test_a_series_in_its_first_films_project_is_found_again(launch, demo_project, demo_film, tmp_path):
    write_clips(tmp_path / "more", 1)
    films = [Path(shutil.copy(demo_film, tmp_path)), next((tmp_path / "more").rglob("*.MP4"))]
    castviewer.api.open_films(films).close()
    user = launch()
    drop(user.window, *films)
    user.wait(lambda: user.window.page)
    assert user.settle().document.session.path == demo_project
