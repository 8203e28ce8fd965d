"""Makes docs/images/*.png from the demo, by following the manual's walk-throughs: python docs/screenshots.py"""

import json
import os
import sys
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory

import av
from PIL import Image, ImageQt
from PySide6.QtCore import QEventLoop, QTimer
from PySide6.QtGui import QColor, QPainter
from PySide6.QtWidgets import QApplication

from castviewer.api import Person, Query, demo_film
from castviewer.gui.app import make_window
from castviewer.gui.cast.fields import FieldsDialog
from castviewer.gui.cast.history import Toast
from castviewer.gui.exporting import ask_to_export
from castviewer.gui.window import Window

IMAGES = Path(__file__).parent / "images"
ENTRANCES = ("Okoro", "Mara", "Tomas", "Ines", "Priya", "Tomas", "Sam")  # the second Tomas is in disguise
TEAMS = {"Crew": ("Mara", "Tomas", "Ines"), "Ground": ("Okoro", "Priya", "Sam")}
CANTEEN_SECONDS = 26.8
REEL_STARTS = "17,33.5"  # seconds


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


def settle(window: Window) -> None:
    document, synced = window.page.document, []
    document.sync(lambda: synced.append(True))
    wait(lambda: synced and not document.analysis.is_running and not document.jobs.running)


def save(window: Window, name: str, appearance: str = "Light") -> None:
    """The window, with any dialog over it, which is then closed."""
    window.preferences.setValue("appearance", appearance)
    window.follow_appearance()
    settle(window)
    window.notices.cleared.emit()
    window.findChild(Toast).hide()
    pause(2500)  # for the pictures that workers read
    picture = window.grab()
    if dialog := QApplication.activeModalWidget():
        with QPainter(picture) as painter:
            painter.fillRect(picture.rect(), QColor(0, 0, 0, 90))
            painter.drawPixmap(picture.rect().center() - dialog.rect().center(), dialog.grab())
        dialog.close()
    full = ImageQt.fromqpixmap(picture).convert("RGB")
    full.quantize(256, Image.Quantize.MAXCOVERAGE, kmeans=3).save(IMAGES / f"{name}.png", optimize=True)


def by_entrance(window: Window) -> list[Person]:
    def entrance(person: Person) -> tuple[int, int, float]:
        track = person.tracks[0]
        return track.film, round(track.start), track.best_face.box.x

    return sorted(window.page.document.cast.people, key=entrance)


def name_people(window: Window, count: int = len(ENTRANCES)) -> None:
    """The first so many to enter. A name that is used twice merges."""
    document, first = window.page.document, {}
    for person, name in list(zip(by_entrance(window), ENTRANCES, strict=True))[:count]:
        if name in first:
            document.edit(lambda edit, both=(first[name], person.id): edit.merge(both))
        else:
            first[name] = person.id
            document.edit(lambda edit, id=person.id, name=name: edit.rename(id, name))
    settle(window)


def as_an_editor(window: Window) -> None:
    page, document = window.page, window.page.document
    name_people(window, 5)
    for title, name in (("Names", "naming"), ("Review", "review")):
        page.show_workspace(title)
        save(window, name)
    name_people(window)
    document.sort_people()
    page.show_workspace("Cast")
    mara = document.cast.named("Mara")[0]
    document.select([mara.id], [track.id for track in mara.tracks if track.covers(CANTEEN_SECONDS)])
    document.playhead.seek(CANTEEN_SECONDS)
    save(window, "cast-dark", "Dark")
    save(window, "cast-light")
    document.shots_asked.emit(search := Query(people=(mara.id,), says="key"))
    save(window, "shots")
    ask_to_export(page, document, search)
    save(window, "export")


def as_a_scholar(window: Window) -> None:
    page, document = window.page, window.page.document
    for team, names in TEAMS.items():
        people = [document.cast.named(name)[0].id for name in names]
        document.edit(lambda edit, people=people, team=team: edit.tag(people, {"Team": team}))
    settle(window)
    page.show_workspace("Cast")
    crew = [document.cast.named(name)[0] for name in TEAMS["Crew"]]
    document.select([person.id for person in crew])
    FieldsDialog(page, document, crew)
    save(window, "fields")
    page.show_workspace("Figures")
    wait(lambda: page.workspace("Figures").drawn)
    save(window, "figures")


def as_a_researcher(window: Window) -> None:
    window.page.document.select([window.page.document.cast.named("Mara")[0].id])
    for title in ("Distances", "Landmarks"):
        window.page.show_workspace(title)
        pause(3000)
        save(window, title.lower())


def as_an_archivist(window: Window, folder: Path) -> None:
    before = window.page
    window.open(cut_into_reels(folder / "The Launch"))
    wait(lambda: window.page not in (before, None))
    settle(window)
    name_people(window)
    window.page.show_workspace("Films")
    save(window, "films")
    window.page.document.person_page_asked.emit(window.page.document.cast.named("Tomas")[0].id)
    save(window, "person")


def cut_into_reels(folder: Path) -> Path:
    folder.mkdir()
    options = {"segment_times": REEL_STARTS, "segment_start_number": "1", "reset_timestamps": "1"}
    with av.open(demo_film()) as film, av.open(str(folder / "Reel %d.mp4"), "w", "segment", options) as reels:
        picture = reels.add_stream_from_template(film.streams.video[0])
        for packet in film.demux(video=0):
            if packet.size:
                packet.stream = picture
                reels.mux(packet)
    return folder


def main(folder: Path) -> None:
    window = make_window("none")
    window.resize(1280, 720)
    window.show()
    window.open_demo()
    wait(lambda: window.page)
    settle(window)
    as_an_editor(window)
    as_a_scholar(window)
    as_a_researcher(window)
    as_an_archivist(window, folder)
    window.close()
    window.wait_until_closed(30)


if __name__ == "__main__":
    with TemporaryDirectory() as home:
        screens = Path(home, "screens.json")  # Qt's own offscreen screen is so small that dialogs would shrink
        screens.write_text(json.dumps({"screens": [{"name": "large", "width": 1920, "height": 1080}]}))
        os.environ.setdefault("QT_QPA_PLATFORM", f"offscreen:configfile={screens}")
        application = QApplication([])
        os.environ.update(XDG_DATA_HOME=home, XDG_CONFIG_HOME=home, XDG_CACHE_HOME=home)
        main(Path(home))
