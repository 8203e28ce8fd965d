import os
import shutil
import threading
from functools import partial
from pathlib import Path

import pytest
from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QApplication

from castviewer.gui.app import make_window

PATIENCE = int(os.environ.get("CASTVIEWER_TEST_PATIENCE", 120)) * 1000  # milliseconds


class User:
    """Uses a window with the mouse and keyboard."""

    def __init__(self, qtbot, models):
        self.qtbot = qtbot
        self.window = make_window(models)
        self.window.resize(1280, 720)
        self.window.show()
        self.activate()

    @property
    def document(self):
        return self.window.page.document

    @property
    def cast_view(self):
        return self.window.page.workspace("Cast")

    @property
    def playback(self):
        return self.cast_view.player.playback

    def activate(self):
        self.window.activateWindow()
        self.wait(self.window.isActiveWindow)

    def wait(self, condition):
        self.qtbot.waitUntil(lambda: bool(condition()), timeout=PATIENCE)

    def open(self, path):
        before = self.window.page
        self.window.open(path)
        self.wait(lambda: self.window.page is not before)
        return self

    def settle(self):
        """Wait for every edit and job, also for an edit that follows a job. Views may still be catching up."""

        def is_idle():
            return not (self.document.jobs.running or self.document.analysis.is_running)

        while True:
            self.wait(is_idle)
            synced = []
            self.document.sync(partial(synced.append, True))
            self.wait(partial(len, synced))
            if is_idle():
                return self

    def wait_for_frame(self, number):
        self.wait(lambda: self.playback.frame and self.playback.frame.number == number)

    def press(self, *keys):
        for key in keys:
            QTest.keySequence(QApplication.focusWidget() or self.window, QKeySequence(key))

    def type(self, text):
        QTest.keyClicks(QApplication.focusWidget(), text)

    def click(self, widget, point, modifier=Qt.KeyboardModifier.NoModifier):
        QTest.mouseClick(widget, Qt.MouseButton.LeftButton, modifier, point)

    def click_item(self, view, key, modifier=Qt.KeyboardModifier.NoModifier):
        view.scrollTo(view.index_of(key))
        self.click(view.viewport(), view.visualRect(view.index_of(key)).center(), modifier)

    def click_button(self, name, inside=None):
        QApplication.processEvents()
        buttons = (inside or self.window).findChildren(QAbstractButton)
        button = next(each for each in buttons if each.accessibleName() == name and each.isVisible())
        self.click(button, button.rect().center())

    def choose_format(self, dialog, purpose, name):
        [item] = dialog.purposes.findItems(purpose, Qt.MatchFlag.MatchExactly)
        self.click(dialog.purposes.viewport(), dialog.purposes.visualItemRect(item).center())
        QTest.keyClick(dialog.formats, Qt.Key.Key_Home)
        for _ in range(dialog.formats.count()):
            if dialog.format != name:
                QTest.keyClick(dialog.formats, Qt.Key.Key_Down)

    def quit(self):
        if self.window:
            self.window.close()
            assert self.window.wait_until_closed(PATIENCE / 1000)
            self.window.deleteLater()
            QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
            self.window = None


@pytest.fixture
def launch(qtbot):
    """Starts the program. The test fails if a thread or a window outlives it."""
    threads, users = set(threading.enumerate()), []

    def start(models="none"):
        users.append(User(qtbot, models))
        return users[-1]

    yield start
    for user in users:
        user.quit()
    assert not set(threading.enumerate()) - threads
    assert not QApplication.topLevelWidgets()


@pytest.fixture
def user(launch, demo_project):
    """At the first frame of the analysed demo."""
    user = launch().open(demo_project).settle()
    user.wait_for_frame(0)
    return user


@pytest.fixture
def fresh_film(demo_film, tmp_path):
    return Path(shutil.copy(demo_film, tmp_path / "Fresh.mp4"))
