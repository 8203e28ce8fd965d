"""Makes docs/images/*.png from the demo: python docs/screenshots.py"""

import os
import sys
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory

from PIL import Image
from PySide6.QtCore import QEventLoop, QTimer
from PySide6.QtWidgets import QApplication

from castviewer.gui.app import make_window
from castviewer.gui.cast.history import Toast
from castviewer.gui.window import Window

IMAGES = Path(__file__).parent / "images"
NAMES = ("Eileen Collins", "Grace Hopper")
TWO_SHOT_SECONDS = 16.5


def pause(milliseconds: int) -> None:
    loop = QEventLoop()
    QTimer.singleShot(milliseconds, loop.quit)
    loop.exec()


def wait(condition: Callable[[], object]) -> None:
    for _ in range(6000):
        if condition():
            return
        pause(20)
    sys.exit("The window did not get ready.")


def save(window: Window, name: str, appearance: str) -> None:
    window.preferences.setValue("appearance", appearance)
    window.follow_appearance()
    pause(600)  # for the thumbnails and the resized frame
    path = IMAGES / f"{name}.png"
    window.grab().save(str(path))
    Image.open(path).convert("RGB").save(path, optimize=True)


def main() -> None:
    window = make_window()
    window.resize(1280, 760)
    window.show()
    window.open_demo()
    wait(lambda: window.page and not window.page.document.analysis.is_running)
    document = window.page.document
    people = document.cast.people
    document.edit(lambda edit: [edit.rename(person.id, name) for person, name in zip(people, NAMES, strict=False)])
    document.select(tracks=[track.id for track in people[0].tracks if track.covers(TWO_SHOT_SECONDS)])
    document.playhead.seek(TWO_SHOT_SECONDS)
    wait(lambda: document.cast.history.done)
    wait(window.findChild(Toast).isHidden)
    save(window, "cast-dark", "Dark")
    save(window, "cast-light", "Light")
    window.close()
    window.wait_until_closed(30)


if __name__ == "__main__":
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    IMAGES.mkdir(exist_ok=True)
    application = QApplication([])
    with TemporaryDirectory() as home:
        os.environ.update(XDG_DATA_HOME=home, XDG_CONFIG_HOME=home)
        main()
