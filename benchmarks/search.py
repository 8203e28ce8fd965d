"""How fast the search for shots answers on ten hours of made-up film with subtitles, and how long the Shots workspace
then holds the window's thread: python -m benchmarks.search
"""

import argparse
import os
from collections.abc import Callable, Iterator
from itertools import pairwise
from pathlib import Path
from random import Random
from statistics import median
from tempfile import TemporaryDirectory
from time import perf_counter, process_time, thread_time

import pysubs2
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication

from benchmarks.editing import wait
from benchmarks.synthetic import SHOT_SECONDS, make_project
from castviewer.api import Query, Session
from castviewer.gui.app import make_window

ROUNDS = 9
PEOPLE = 300
_CUE_MILLISECONDS = 2500
_WORDS = ["I", "told", "you", "we", "should", "never", "have", "come", "here", "Où", "est", "le", "café", "listen!"]
QUERIES = {
    "every shot": Query(),
    "one lead": Query(people=[1]),
    "two people, not a third": Query(people=[1, 2], without=[3]),
    "a size": Query(size="close"),
    "a common word": Query(says="cafe"),
    "a person and a phrase": Query(people=[1], says="never have"),
}


def write_subtitles(path: Path, seconds: float) -> None:
    chance, file = Random(0), pysubs2.SSAFile()
    for start in range(0, round(1000 * seconds), _CUE_MILLISECONDS):
        file.append(pysubs2.SSAEvent(start, start + _CUE_MILLISECONDS - 200, " ".join(chance.choices(_WORDS, k=8))))
    file.save(str(path))


def timed(session: Session, query: Query) -> tuple[float, float, int]:
    """Milliseconds by the clock and of CPU, and the shots found."""
    starts = perf_counter(), process_time()
    found = len(session.shots.find(query))
    return 1000 * (perf_counter() - starts[0]), 1000 * (process_time() - starts[1]), found


def measure(session: Session) -> dict[str, list[tuple[float, float, int]]]:
    times = {"the first, which reads the subtitles": [timed(session, Query())]}
    times |= {name: [timed(session, query) for _ in range(ROUNDS)] for name, query in QUERIES.items()}
    after_edits = times["one lead, just after an edit"] = []
    for track in session.cast.person(2).tracks[:ROUNDS]:
        session.edit.set_aside([track.id])
        session.cast  # noqa: B018 (the edit pays for the new cast)
        after_edits.append(timed(session, QUERIES["one lead"]))
    return times


def longest_stall(action: Callable[[], object], is_done: Callable[[], object]) -> float:
    """The most milliseconds of CPU that the window's thread spends between two turns of its event loop."""
    turns, timer = [thread_time()], QTimer(interval=1)
    timer.timeout.connect(lambda: turns.append(thread_time()))
    timer.start()
    QTimer.singleShot(0, action)
    wait(lambda: len(turns) > 20 and is_done())
    ended = len(turns)
    wait(lambda: len(turns) > ended + 50)  # for the painting
    timer.stop()
    return 1000 * max(later - earlier for earlier, later in pairwise(turns))


def stalls(project: Path) -> Iterator[tuple[str, list[float]]]:
    window = make_window()
    window.resize(1440, 900)
    window.show()
    window.open(project)
    wait(lambda: window.page and window.page.document.proposals.is_current)
    page = window.page

    def is_done() -> bool:
        return page.current == "Shots" and not page.workspace("Shots").results.is_searching

    yield "first opening", [longest_stall(lambda: page.show_workspace("Shots"), is_done)]
    shots = page.workspace("Shots")
    results, grid = shots.results, shots.grid
    actions = {
        "trim": lambda: shots.trim_bar.trimmed.emit(old := shots.shot.excerpt, old._replace(end=old.end - 0.05)),
        "reorder": lambda: results.move(grid.contents.keys[5:6], 2),
        "select all": grid.selectAll,
        "untick or tick all": lambda: results.toggle(grid.selected_keys()),
        "undo": results.steps.undo,
        "search": lambda: results.search(Query(people=() if results.query.people else (1,))),
    }
    for name, action in actions.items():
        yield name, [longest_stall(action, is_done) for _ in range(3)]
    window.close()
    window.wait_until_closed(60)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--hours", type=float, default=10.0)
    seconds = parser.parse_args().hours * 3600
    with TemporaryDirectory() as folder:
        project = make_project(Path(folder) / "Long.cast", tracks=2 * round(seconds / SHOT_SECONDS), people=PEOPLE)
        write_subtitles(project.with_suffix(".srt"), seconds)
        with Session(project) as session:
            print("| Search | Shots | Median ms | Median CPU ms |\n| --- | --- | --- | --- |")
            for name, rows in measure(session).items():
                clock, cpu, found = zip(*rows, strict=True)
                print(f"| {name} | {found[0]:,} | {median(clock):.0f} | {median(cpu):.0f} |")
        os.environ.update(XDG_DATA_HOME=folder, XDG_CONFIG_HOME=folder, XDG_CACHE_HOME=folder)
        print("\n| In the window | Longest stall, CPU ms |\n| --- | --- |")
        for name, times in stalls(project):
            print(f"| {name} | {max(times):.0f} |")


if __name__ == "__main__":
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    application = QApplication([])
    main()
