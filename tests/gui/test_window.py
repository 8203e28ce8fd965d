import os
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from functools import partial
from itertools import islice
from pathlib import Path
from threading import Event

import av
import numpy as np
import pytest
from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDropEvent, QGuiApplication
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QApplication,
    QFileDialog,
    QLabel,
    QLineEdit,
    QMenu,
    QSplitter,
    QToolButton,
    QWidget,
)

import castviewer
from benchmarks.archive import write_clips
from castviewer.common.folders import data_folder
from castviewer.gui.page import WORKSPACES
from castviewer.gui.preferences_dialog import PreferencesDialog
from tests.staging import PLAIN, scan


def test_a_dropped_film_is_analysed_and_a_tile_leads_to_its_frame_and_box(launch, fresh_film):
    user, dropped = launch(), QMimeData()
    dropped.setUrls([QUrl.fromLocalFile(fresh_film)])
    user.window.dropEvent(QDropEvent(QPointF(), Qt.CopyAction, dropped, Qt.LeftButton, Qt.NoModifier))
    user.wait(lambda: user.window.page)
    user.settle()
    person = user.document.cast.people[1]
    track = person.tracks[-1]

    user.click_item(user.cast_view.people.list, person.id)
    assert user.cast_view.gallery.tiles.contents.keys == [each.id for each in person.tracks]
    user.click_item(user.cast_view.gallery.tiles, track.id)

    user.wait_for_frame(user.playback.video.frame_at(track.best_face.time))
    view = user.cast_view.player.view
    assert dict(view.boxes())[track].contains(view.to_widget(track.best_face.box).center())
    assert fresh_film.with_suffix(".cast").exists()


def test_closing_during_a_scan_resumes_from_the_recent_list(launch, fresh_film):
    user = launch().open(fresh_film)
    assert user.document.analysis.is_running
    user.quit()
    with castviewer.open(fresh_film) as session:
        assert not session.cast.films[1].is_scanned

    user = launch()
    user.click_button("Open Fresh")
    user.wait(lambda: user.window.page)
    assert user.document.analysis.is_running
    user.press("Ctrl+.")
    user.settle()
    assert "stopped before the end" in user.window.banner.texts[0]
    export = partial(user.document.session.export, "json", fresh_film.with_suffix(".json"))
    user.document.jobs.start("Exporting", export)
    assert "of it is scanned" in user.settle().window.banner.texts[1]
    user.click_button("Resume")
    assert user.settle().document.cast.films[1].is_scanned and not user.window.banner.texts


def test_a_finished_project_is_not_scanned_again_but_better_models_are_offered(launch, demo_project):
    user = launch(models=None).open(demo_project)
    assert not user.document.analysis.is_running
    assert "built-in detector" in user.window.banner.texts[0]
    user.click_button("Dismiss")
    assert not user.window.banner.texts


def test_a_scan_by_retired_models_is_offered_todays(launch, demo_project):
    with closing(sqlite3.connect(demo_project)) as database, database:
        database.execute("UPDATE films SET detector = 'cascades-1'")
    user = launch().open(demo_project).settle()
    assert "now retired" in user.window.banner.texts[0]


def test_a_film_without_faces_says_so(launch, tmp_path):
    with av.open(tmp_path / "Night.mp4", "w") as container:
        stream = container.add_stream("mpeg4", 25, width=160, height=120)
        for _ in range(10):
            container.mux(stream.encode(av.VideoFrame.from_ndarray(np.zeros((120, 160, 3), np.uint8))))
        container.mux(stream.encode())
    user = launch().open(tmp_path / "Night.mp4").settle()
    assert user.window.banner.texts == ["No people were found in Night."]
    assert user.cast_view.people.list.empty.title == "No faces found"


def test_a_bad_file_gets_a_sentence_and_leaves_the_project_open(user, tmp_path):
    (tmp_path / "empty.mp4").touch()
    document = user.document
    user.window.open(tmp_path / "empty.mp4")
    user.wait(lambda: user.window.banner.texts == ["empty.mp4 is empty."])
    assert user.document is document


def test_the_cast_of_a_missing_film_can_be_browsed(launch, demo_project, fresh_film):
    castviewer.api.open_films([fresh_film], demo_project).close()
    fresh_film.unlink()
    user = launch().open(demo_project)
    user.wait(lambda: "no longer at" in user.playback.problem)
    user.wait(lambda: user.document.thumbnails.get(user.document.cast.people[0].portrait.id))
    assert user.cast_view.gallery.tiles.contents.keys


def test_edits_by_another_program_show(user, demo_project):
    with castviewer.open(demo_project) as other:
        other.edit.rename(other.cast.people[0].id, "Eileen")
    user.wait(lambda: user.cast_view.gallery.name.text() == "Eileen")


def test_a_failed_job_is_told_plainly_with_details_to_copy(user):
    user.document.jobs.start("Dividing", lambda job: 1 / 0)
    user.settle()
    assert user.window.banner.texts[0].startswith("Something went wrong")
    user.click_button("Copy Details")
    assert "Traceback" in QGuiApplication.clipboard().text()


def test_a_job_shows_its_progress_and_can_be_stopped(user):
    def endless(job):
        report = job.stage("Counting")
        while not Event().wait(0.01):
            report(0.25)

    stopped, status = [], user.window.page.status
    user.document.jobs.start("Starting", endless, stopped=lambda: stopped.append(True))
    user.wait(lambda: status.isVisible() and "25%" in status.words.text())
    user.click(status.stop, status.stop.rect().center())
    user.wait(lambda: stopped)
    assert not status.isVisible() and not user.window.banner.texts


def test_appearance_and_layout_are_remembered(user, launch, demo_project):
    light = user.window.grab().toImage().pixelColor(4, 4).lightness()
    menu = next(each for each in user.window.findChildren(QMenu) if each.title() == "Appearance")
    menu.actions()[-1].trigger()
    user.cast_view.findChild(QSplitter).moveSplitter(222, 1)
    user.quit()
    user = launch().open(demo_project).settle()
    assert user.window.grab().toImage().pixelColor(4, 4).lightness() < 60 < 200 < light
    assert user.cast_view.people.width() == 222


def test_preferences_refuse_a_folder_without_models_and_keep_a_choice(user, tmp_path):
    user.press("Ctrl+,")
    user.wait(lambda: user.window.findChild(PreferencesDialog))
    dialog = user.window.findChild(PreferencesDialog)
    dialog.folder.setText(str(tmp_path))
    user.click_button("Save")
    assert "must hold one .onnx file" in dialog.problem.text()
    (tmp_path / "yunet.onnx").touch()
    user.click_button("Save")
    assert user.window.preferences.get("models", "") == str(tmp_path)
    assert "next analysis" in user.window.banner.texts[0]


def test_a_workspace_is_built_when_shown_and_takes_over_the_shortcuts(launch, demo_project, monkeypatch):
    pressed = []

    def build(document, commands):
        widget = QWidget()
        pressed.append("built")
        commands.add("People/other", "Answer", lambda: pressed.append("space"), "Space", owner=widget)
        return widget

    monkeypatch.setitem(WORKSPACES, "Review", ("user", build))
    user = launch().open(demo_project)
    user.wait_for_frame(0)
    assert not pressed
    user.press("Ctrl+2", "Space")
    assert (pressed, user.playback.speed) == (["built", "space"], 0)
    user.press("Ctrl+1", "Space")
    assert (pressed, user.playback.speed) == (["built", "space"], 1)


def test_controls_have_names_and_no_shortcut_is_used_twice(user):
    controls = [
        each for kind in (QAbstractButton, QAbstractItemView, QLineEdit) for each in user.window.findChildren(kind)
    ]
    reachable = [each for each in controls if each.isVisible() and each.focusPolicy() & Qt.TabFocus]
    assert len(reachable) > 10 and all(each.accessibleName() for each in reachable)
    keys = [key.toString() for action in user.window.actions() if action.isVisible() for key in action.shortcuts()]
    assert len(keys) == len(set(keys))


def test_the_welcome_page_needs_no_heavy_library():
    code = (
        "import sys; from castviewer.gui import app; qt = app.QApplication([]); window = app.make_window();"
        "print(*{'numpy', 'av', 'cv2', 'pyqtgraph', 'qtawesome'} & set(sys.modules))"
    )
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout == "\n"


def test_a_first_scan_does_not_wait_for_libraries_that_it_never_uses():
    code = (
        "import sys; from castviewer import api; api.load_libraries(); import castviewer.gui.opening;"
        "print(*{'sklearn', 'scipy.stats', 'matplotlib', 'networkx'} & set(sys.modules))"
    )
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout == "\n"


@pytest.mark.skipif(sys.platform != "linux", reason="other systems always have a display")
@pytest.mark.parametrize("platform", [{}, {"QT_QPA_PLATFORM": "xcb"}])
def test_without_a_display_there_is_one_sentence(platform):
    unset = ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")
    environment = {name: value for name, value in os.environ.items() if name not in unset} | platform
    result = subprocess.run([sys.executable, "-m", "castviewer"], env=environment, capture_output=True, text=True)
    assert result.returncode == 1
    assert result.stderr.startswith("castviewer: The window cannot open") and result.stderr.count("\n") == 1


def test_no_python_runs_for_qts_messages_once_it_has_started():
    """Qt speaks while its libraries load, where waiting for the GIL can freeze the window."""
    script = (
        "from castviewer.gui import app; from PySide6.QtCore import qWarning;"
        "app._on_qt_message = lambda *message: print(message[-1]); qt = app.start_qt(); qWarning('later')"
    )
    ran = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True)
    assert "later" not in ran.stdout


def test_no_workspace_has_clashing_shortcuts_or_a_menu_taller_than_a_small_screen(user):
    window = user.window
    for workspace in WORKSPACES:
        window.page.show_workspace(workspace)
        keys = [key.toString() for action in window.actions() if action.isVisible() for key in action.shortcuts()]
        assert sorted(keys) == sorted(set(keys))
        assert max(menu.sizeHint().height() for menu in window.commands.menus.values()) < 640


def test_a_series_with_a_job_running_fits_a_small_screen(user, tmp_path):
    write_clips(tmp_path / "more", 1)
    user.document.edit(lambda _: user.document.session.films.add([tmp_path / "more"]))
    page = user.settle().window.page
    page.status.show()
    QApplication.processEvents()
    assert page.films.isVisible() and page.minimumSizeHint().width() <= 1024


def test_the_shortcuts_of_the_workspace_are_listed(user):
    user.click_button("Confirm")
    user.settle().press("F1")
    dialog = QApplication.activeModalWidget()
    words = [label.text() for label in dialog.findChildren(QLabel)]
    assert words[words.index("Undo") + 1] == "Ctrl+Z" and "Rename" in words
    assert 400 < dialog.height() <= dialog.screen().availableSize().height()
    user.click_button("Close")


def test_the_top_bar_has_room_for_the_title_and_names_every_workspace_when_wide(launch, staged, demo_film, tmp_path):
    (second := tmp_path / "Second.mp4").write_bytes(demo_film.read_bytes() + b"\0")
    scan(staged, PLAIN, film=staged.add_film(second))
    user = launch().open(staged.path).settle()
    page = user.window.page
    assert page.films.isVisible() and page.facts.width() >= page.facts.fontMetrics().horizontalAdvance(
        "Built-in models"
    )
    tab = next(each for each in page.findChildren(QToolButton) if each.accessibleName() == "Landmarks")
    narrow = tab.width()
    user.window.resize(1920, 1080)
    user.wait(lambda: tab.width() > 2 * narrow)


def test_a_notice_lies_at_the_foot_but_clear_of_the_answers_in_review(user):
    user.document.notices.tell("Something happened.", ("Mend It", print))
    banner, height = user.window.banner, user.window.height()
    assert height - banner.geometry().bottom() < 20
    user.click_button("Review")
    pages = user.window.pages
    user.wait(lambda: pages.geometry().bottom() < banner.geometry().top())
    user.click_button("Dismiss", inside=banner)
    user.wait(lambda: pages.geometry().bottom() == height - 1)
    user.document.notices.tell("Something else happened.", ("Mend It", print))
    assert height - banner.geometry().bottom() > 50
    assert pages.geometry().bottom() == height - 1


def test_news_goes_when_the_user_moves_on_but_offers_and_errors_stay(user):
    notices = user.document.notices
    notices.tell("Recognised: Ada.")
    notices.tell("A film is missing.", ("Find It", print))
    notices.report(castviewer.CastviewerError("The disk is full."))
    user.click_button("Cast")
    assert len(user.window.banner.texts) == 3
    user.click_button("Films")
    assert user.window.banner.texts == ["A film is missing.", "The disk is full."]


def test_a_film_that_starts_on_black_opens_on_its_first_person_and_can_be_rewound(launch, demo_film, tmp_path):
    with av.open(demo_film) as source, av.open(tmp_path / "Fade.mp4", "w") as container:
        pictures = [frame.to_ndarray(format="rgb24") for frame in islice(source.decode(video=0), 50)]
        stream = container.add_stream("mpeg4", 25, width=pictures[0].shape[1], height=pictures[0].shape[0])
        stream.bit_rate = 4_000_000
        for pixels in [np.zeros_like(pictures[0])] * 25 + pictures:
            container.mux(stream.encode(av.VideoFrame.from_ndarray(pixels)))
        container.mux(stream.encode())
    user = launch().open(tmp_path / "Fade.mp4").settle()
    user.wait(lambda: user.playback.frame and user.playback.frame.number >= 25)
    assert user.document.cast.tracks_at(1, user.document.playhead.time)
    user.document.playhead.seek(0.0)
    user.wait_for_frame(0)
    assert user.settle().document.playhead.time == 0


def test_exports_are_not_offered_the_hidden_folder_that_the_demo_is_in(launch, demo_project):
    data_folder().mkdir(parents=True, exist_ok=True)
    user = launch().open(Path(shutil.copy(demo_project, data_folder())))
    user.settle().press("Ctrl+E")
    user.wait(QApplication.activeModalWidget)
    dialog = QApplication.activeModalWidget()
    user.wait(dialog.yes.isEnabled)
    dialog.yes.click()
    user.wait(lambda: user.window.findChild(QFileDialog))
    chooser = user.window.findChild(QFileDialog)
    assert Path(chooser.directory().path()) == Path.home()
    chooser.reject()


def test_the_demo_says_what_to_try_and_leads_to_naming(launch):
    user = launch()
    user.click_button("Try the Demo")
    user.wait(lambda: user.window.page and user.window.banner.texts)
    user.document.jobs.cancel()
    assert user.document.title == "The Launch" and "listed twice" in user.window.banner.texts[0]
    offer = next(each for each in user.window.banner.findChildren(QAbstractButton) if each.text() == "Name Everyone")
    user.click(offer, offer.rect().center())
    assert user.window.page.current == "Names"
