import csv
import shutil
from pathlib import Path
from xml.etree import ElementTree

import pytest
from PySide6.QtCore import QMimeData, QObject, QPoint, QRectF, Qt, QUrl, Slot
from PySide6.QtGui import QDesktopServices, QDragEnterEvent, QDropEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QFileDialog

import castviewer
from benchmarks.archive import write_clips
from castviewer.export.formats import CHARTS, FORMATS, find_format
from castviewer.gui.exporting.dialog import PURPOSES, ExportDialog
from castviewer.gui.finding import SuggestedNames
from castviewer.gui.preferences_dialog import PreferencesDialog
from castviewer.gui.widgets.dialog import Dialog
from tests import staging


def shown(user, kind):
    user.wait(lambda: any(each.isVisible() for each in user.window.findChildren(kind)))
    return next(each for each in user.window.findChildren(kind) if each.isVisible())


def open_films(user):
    user.window.page.show_workspace("Films")
    workspace = user.window.page.workspace("Films")
    user.wait(lambda: workspace.films.summaries)
    return workspace


def states(workspace):
    return {row.film.name: row.state for row in workspace.films.summaries}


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
    user.wait(lambda: list(workspace.films.summaries[0].seconds.values()) == [each.screen_time for each in people])


def test_a_folder_opens_as_one_project(launch, tmp_path):
    write_clips(tmp_path / "Shoot", 3)
    user = launch().open(tmp_path / "Shoot").settle()
    assert (user.document.title, list(states(open_films(user)).values())) == ("Shoot", ["Done"] * 3)


def test_a_film_is_locked_unlocked_and_removed(user):
    workspace = open_films(user)
    user.click_item(workspace.films, 1)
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


def test_a_double_click_on_a_face_shows_that_person_in_that_film(user):
    films = open_films(user).films
    area, (second, track) = films.placed(films.summaries[0], QRectF(films.visualRect(films.index_of(1))))[1]
    user.click(films.viewport(), area.center().toPoint())
    QTest.mouseDClick(films.viewport(), Qt.MouseButton.LeftButton, pos=area.center().toPoint())
    assert second is user.document.cast.people[1] and track.covers(user.document.playhead.time)
    assert (user.window.page.current, user.document.selection.people) == ("Cast", (second.id,))


def test_a_dropped_project_is_taken_in_and_films_are_searched_sorted_and_filtered(user, demo_film, tmp_path):
    (film := tmp_path / "Another 2.mp4").write_bytes(demo_film.read_bytes() + b"\0")
    with staging.staged(tmp_path / "theirs.cast", film) as theirs:
        theirs.edit.rename(theirs.cast.people[0].id, "Zoë Quill")
        theirs.films.lock([1])
    workspace = open_films(user)
    drop(workspace, theirs.path)
    user.wait(lambda: states(workspace) == {"Demo.mp4": "Done", "Another 2.mp4": "Locked"})
    user.wait(lambda: any("other face models" in text for text in user.window.banner.texts))
    QTest.keyClicks(workspace.order, "By")
    assert list(states(workspace)) == ["Another 2.mp4", "Demo.mp4"]
    for words, found in (("DEMO", ["Demo.mp4"]), ("quill anoth", ["Another 2.mp4"]), ("quill demo", [])):
        workspace.search.clear()
        QTest.keyClicks(workspace.search, words)
        assert list(states(workspace)) == found
    workspace.search.clear()
    QTest.keyClicks(workspace.state, "Locked")
    assert list(states(workspace)) == ["Another 2.mp4"] and workspace.summary.text().startswith("1 of 2 films")

    (zoe,) = user.document.cast.named("Zoë Quill")
    user.click_item(workspace.people, zoe.id)
    assert (workspace.name.text(), workspace.facts.text()) == ("Zoë Quill", "15.0 s in 1 film")
    user.click_button("Their Shots")
    assert user.window.page.current == "Shots" and list(user.window.page.workspace("Shots").results.query.people) == [
        zoe.id
    ]


def test_a_new_film_in_the_folder_is_offered_and_known_people_are_named_or_asked_about(
    launch, demo_project, demo_film, tmp_path, monkeypatch
):
    with castviewer.open(demo_project) as known:
        first, second = known.cast.people
        known.edit.rename(first.id, "Ada")
        known.edit.rename(second.id, "Mary")
        known.edit.rename(known.edit.move([second.tracks[0].id]), "Her Twin")
    write_clips(tmp_path / "Shoot", 1)
    castviewer.analyze(tmp_path / "Shoot", models="none")
    shutil.copy(demo_film, tmp_path / "Shoot" / "New.mp4")
    user = launch().open(tmp_path / "Shoot" / "Shoot.cast")
    user.wait(lambda: "New.mp4 is new in Shoot." in user.window.banner.texts)
    monkeypatch.setattr(QFileDialog, "getOpenFileNames", lambda *_: ([str(demo_project)], ""))
    user.window.preferences_asked.emit()
    shown(user, PreferencesDialog)
    for words in ("Add…", "Save", "Add It"):
        user.click_button(words)
    user.wait(lambda: "1 person may be known from your other projects." in user.window.banner.texts)
    assert "Recognised: Ada. New: Person 2." in user.window.banner.texts
    assert user.document.cast.named("Ada")[0].is_recognised
    user.click_button("Check…")
    QTest.keyClick((names := shown(user, SuggestedNames)).list, Qt.Key.Key_Space)
    user.click(names.yes, names.yes.rect().center())
    assert user.settle().document.cast.person(2).name in ("Mary", "Her Twin")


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


def test_one_person_is_exported_and_shown_in_the_folder(user, tmp_path, file_manager):
    person = user.document.cast.people[1]
    user.document.select([person.id])
    user.press("Ctrl+E")
    dialog = shown(user, ExportDialog)
    user.choose_format(dialog, "A table", "csv")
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


def test_the_notice_of_an_export_does_not_follow_into_another_workspace(user):
    user.press("Ctrl+E")
    QTest.mouseClick(shown(user, ExportDialog).yes, Qt.MouseButton.LeftButton)
    shown(user, QFileDialog).accept()
    user.wait(lambda: any(text.startswith("Exported") for text in user.window.banner.texts))
    user.click_button("Films")
    assert not user.window.banner.texts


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
    offered = [(title, name) for title, purpose in PURPOSES.items() for name in purpose.formats]
    assert {name for _, name in offered} == FORMATS.keys() - {"company"}  # which joins two of the other tables
    dialog.options["chart"].offer(CHARTS, "network")
    for title, name in offered:
        user.choose_format(dialog, title, name)
        heeded = {*find_format(name, "network" if title == "A chart" else None).choices} - {"shots"}
        visible = {each for each, field in dialog.options.items() if field.isVisible()}
        assert (dialog.format, visible) == (name, heeded - {"by"} if name == "html" else heeded)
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
