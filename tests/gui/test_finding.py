from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QFileDialog

import castviewer
from castviewer.gui.finding import FaceChoice, Ranking, SuggestedNames
from castviewer.project.models import last_used

pytest_plugins = ["tests.photos"]


def dialog(user, kind):
    user.wait(lambda: user.window.findChild(kind))
    return user.window.findChild(kind)


def test_a_face_is_chosen_found_and_shown(user, demo_photos, monkeypatch):
    monkeypatch.setattr(QFileDialog, "getOpenFileNames", lambda *_: ([str(demo_photos / "both.png")], ""))
    user.press("Ctrl+Shift+F")
    faces = dialog(user, FaceChoice).list
    user.click(faces.viewport(), faces.visualItemRect(faces.item(1)).center())
    user.click_button("Find")
    assert dialog(user, Ranking).heading.text() == "This is Person 2"
    user.click_button("Show")
    user.wait(lambda: user.window.page.workspace("Films").name.text() == "Person 2")
    assert (user.window.page.current, user.document.selection.people) == ("Films", (2,))
    assert any(track.covers(user.document.playhead.time) for track in user.document.cast.person(2).tracks)


def test_only_ticked_names_are_taken(user, demo_photos, monkeypatch):
    monkeypatch.setattr(QFileDialog, "getExistingDirectory", lambda *_: str(demo_photos))
    next(action for action in user.window.commands.offered("People") if "Suggest Names" in action.text()).trigger()
    names = dialog(user, SuggestedNames)
    kept = names.list.item(1).text().splitlines()[0]
    QTest.keyClick(names.list, Qt.Key.Key_Space)
    user.click(names.yes, names.yes.rect().center())
    assert [person.name for person in user.settle().document.cast.people if person.is_named] == [kept]


def test_the_models_that_the_window_was_given_serve_a_finished_project(launch, demo_project, tmp_path):
    folder = str(tmp_path / "models")
    with castviewer.open(demo_project) as session:
        session.project.change_setting("models", folder)
    user = launch(folder).open(demo_project).settle()
    assert last_used(user.document.session.project) == folder
