import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QAction, QTextDocument
from PySide6.QtWidgets import QAbstractItemView, QApplication, QLabel, QWidget

from castviewer.common.log import log, log_file, start_log
from castviewer.gui.page import WORKSPACES

MARKUP = "<b>Bold</b><img src=x>"


def choose(user, words):
    user.window.commands.refresh()
    next(action for action in user.window.findChildren(QAction) if action.text() == words).trigger()
    user.wait(QApplication.activeModalWidget)


def test_erasing_a_person_asks_first_and_enter_keeps_them(user, demo_project):
    lead = user.document.cast.people[0]
    user.document.edit(lambda edit: edit.rename(lead.id, "Secret Name"))
    user.settle().document.select([lead.id])
    choose(user, "Erase Person for Good…")
    user.qtbot.keyClick(QApplication.activeModalWidget(), Qt.Key.Key_Return)
    assert user.settle().document.cast.named("Secret Name")
    choose(user, "Erase Person for Good…")
    user.click_button("Erase")
    assert not user.settle().document.cast.tracks.keys() & {track.id for track in lead.tracks}
    assert b"Secret Name" not in demo_project.read_bytes()
    assert user.document.thumbnails.get(lead.portrait.id) is None


def test_erasing_offers_likely_extras_and_the_other_projects(launch, staged):
    lead = staged.cast.people[0]
    staged.edit.set_aside(track.id for track in lead.tracks[:2])
    copy = Path(shutil.copy(staged.path, staged.path.with_stem("copy")))
    before, user = copy.read_bytes(), launch().open(staged.path).settle()
    user.document.select([lead.id])
    choose(user, "Erase Person for Good…")
    dialog = QApplication.activeModalWidget()
    user.click_item(dialog.tiles, lead.tracks[0].id)
    user.click(dialog.everywhere, QPoint(8, dialog.everywhere.height() // 2))
    user.click_button("Erase")
    assert [track.id for track in user.settle().document.cast.extras] == [lead.tracks[0].id]
    assert copy.read_bytes() == before


def test_a_project_that_is_moved_while_open_says_so(user, demo_project):
    demo_project.rename(demo_project.with_stem("moved"))
    user.wait(lambda: any("has been moved" in text for text in user.window.banner.texts))


def test_erasing_the_only_film_leaves_a_window_that_works(user):
    user.document.edit(lambda _: user.document.session.erase.film(1))
    assert not user.settle().document.cast.films
    for workspace in WORKSPACES:
        user.window.page.show_workspace(workspace)
        user.settle().window.grab()
    assert not [text for text in user.window.banner.texts if "wrong" in text]


def test_a_damaged_film_says_so_whenever_it_is_opened(launch, demo_project):
    with closing(sqlite3.connect(demo_project)) as database, database:
        database.execute("UPDATE chunks SET unreadable = '[[3, 4.5]]' WHERE start = 0")
    user = launch().open(demo_project).settle()
    assert "Demo.mp4 is damaged or cut short: 3.0–4.5 s could not be read." in user.window.banner.texts


def test_a_failed_job_is_in_the_log_file(user, monkeypatch):
    monkeypatch.setattr(log, "handlers", [])
    start_log()
    user.document.jobs.start("Failing", lambda job: 1 / 0)
    user.settle()
    log.handlers[0].close()
    assert "ZeroDivisionError" in log_file().read_text()


def tooltips(window):
    yield from (each.toolTip() for kind in (QWidget, QAction) for each in window.findChildren(kind))
    for model in filter(None, (view.model() for view in window.findChildren(QAbstractItemView))):
        yield from (model.index(row, 0).data(Qt.ItemDataRole.ToolTipRole) or "" for row in range(model.rowCount()))


def test_names_stay_text_in_every_label_and_tooltip(user):
    lead = user.document.cast.people[0].id
    user.document.edit(lambda edit: (edit.describe(lead, MARKUP, MARKUP), edit.rename(lead, MARKUP)))
    user.settle().document.select([lead])
    for workspace in WORKSPACES:
        user.window.page.show_workspace(workspace)
        user.settle()
    user.window.notices.tell(MARKUP)
    labels = [label for label in user.window.findChildren(QLabel) if "Bold" in label.text()]
    assert labels and {label.textFormat() for label in labels} == {Qt.TextFormat.PlainText}
    tips = [tip for tip in tooltips(user.window) if "Bold" in tip]
    assert tips
    for tip in tips:
        (shown := QTextDocument()).setHtml(tip)
        assert MARKUP in shown.toPlainText()


def test_a_job_ends_only_when_the_window_shows_what_it_did(user):
    document, lead, names = user.document, user.document.cast.people[0].id, []
    document.jobs.start(
        "Naming",
        lambda _: document.session.edit.rename(lead, "Ada"),
        lambda _: names.append(document.cast.person(lead).name),
    )
    user.settle()
    assert names == ["Ada"]
