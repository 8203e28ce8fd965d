"""How soon an edit shows, and how smoothly a gallery scrolls, with 5,000 tracks and 300 people.

python -m benchmarks.editing
"""

import os
from collections import defaultdict
from collections.abc import Callable, Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter, process_time
from typing import Any

import numpy as np
from PySide6.QtCore import QEventLoop, QTimer
from PySide6.QtWidgets import QApplication

from benchmarks.synthetic import make_project
from castviewer.gui.app import make_window
from castviewer.gui.window import Window
from castviewer.project.cast import Cast
from castviewer.project.editor import Editor

ROUNDS = 3
NAMED = 100  # people named beforehand, so that every edit has a long history behind it
SCROLL_STEP = 40  # pixels a frame: a fast flick
SCROLL_FRAMES = 200

Change = Callable[[Editor], Any]


def wait(condition: Callable[[], object]) -> None:
    while not condition():
        loop = QEventLoop()
        QTimer.singleShot(10, loop.quit)
        loop.exec()


def edits(cast: Cast) -> Iterator[tuple[str, Change]]:
    """Of the lead, whose gallery is the one on show."""
    lead, minor = cast.people[0], cast.people[40]
    tracks = [track.id for track in lead.tracks if not cast.is_confirmed(track.id)]
    yield "rename", lambda edit: edit.rename(lead.id, f"Lead {len(tracks)}")
    yield "merge", lambda edit: edit.merge([lead.id, minor.id], force=True)
    yield "move 10 tracks", lambda edit: edit.move(tracks[:10], cast.people[1].id, force=True)
    yield "split off 10 tracks", lambda edit: edit.move(tracks[10:20], force=True)
    yield "confirm", lambda edit: edit.confirm(tracks[20:30])
    yield "not a face", lambda edit: edit.not_a_face(tracks[30:31])
    whole = cast.track(tracks[31])
    yield "cut a track", lambda edit: edit.cut_track(whole.id, (whole.start + whole.end) / 2)
    yield "undo the cut", lambda edit: edit.undo()
    yield "leave out a range", lambda edit: edit.leave_out(1, len(tracks), len(tracks) + 5)


def time_edit(window: Window, change: Change) -> tuple[float, float]:
    """Seconds of the clock and of the processor, from asking until it is written and painted."""
    loop, ends = QEventLoop(), []

    def paint(_result: object) -> None:
        window.repaint()
        ends.extend((perf_counter(), process_time()))
        loop.quit()

    starts = perf_counter(), process_time()
    window.page.document.edit(change, paint)
    loop.exec()
    return ends[0] - starts[0], ends[1] - starts[1]


def time_scrolling(window: Window) -> Iterator[tuple[float, float]]:
    """A frame at a time, through tiles whose pictures have yet to be read."""
    bar = window.page.workspace("Cast").gallery.tiles.verticalScrollBar()
    for _ in range(SCROLL_FRAMES):
        starts = perf_counter(), process_time()
        bar.setValue(bar.value() + SCROLL_STEP)
        QApplication.processEvents()
        yield perf_counter() - starts[0], process_time() - starts[1]


def measure(window: Window) -> dict[str, list[tuple[float, float]]]:
    document, times = window.page.document, defaultdict(list)

    def is_idle() -> bool:
        return document.proposals.is_current

    document.edit(lambda edit: [edit.rename(each.id, f"Actor {each.id}") for each in document.cast.people[:NAMED]])
    wait(lambda: len(document.cast.history.done) == NAMED and is_idle())
    for _ in range(ROUNDS):
        for name, change in edits(document.cast):
            times[name].append(time_edit(window, change))
            wait(is_idle)
        for _, change in edits(document.cast):
            times["any, while proposing"].append(time_edit(window, change))
            due = perf_counter() + 0.6  # the search starts half a second after an edit
            wait(lambda due=due: perf_counter() > due)
        wait(is_idle)
    times["scrolling the lead's gallery"] = list(time_scrolling(window))
    document.select(person.id for person in document.cast.people)
    times["scrolling every track"] = list(time_scrolling(window))
    return times


def main(folder: Path) -> None:
    window = make_window()
    window.resize(1440, 900)
    window.show()
    window.open(make_project(folder / "Synthetic.cast"))
    wait(lambda: window.page)
    cast = window.page.document.cast
    print(f"{len(cast.tracks):,} tracks, {len(cast.people)} people; milliseconds")
    print(f"{'':30}{'median':>8}{'worst':>8}{'median CPU':>12}")
    for name, times in measure(window).items():
        clock, processor = 1000 * np.array(times).T
        print(f"{name:30}{np.median(clock):8.1f}{clock.max():8.1f}{np.median(processor):12.1f}")
    window.close()
    window.wait_until_closed(60)


if __name__ == "__main__":
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    application = QApplication([])
    with TemporaryDirectory() as home:
        os.environ.update(XDG_DATA_HOME=home, XDG_CONFIG_HOME=home, XDG_CACHE_HOME=home)
        main(Path(home))
