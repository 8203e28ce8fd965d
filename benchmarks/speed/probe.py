"""Runs the real program, watches for one thing, prints what it saw as JSON, and exits.

python -m benchmarks.speed.probe STARTED WHAT [PATH]
"""

import json
import os
import sys
from collections.abc import Callable
from itertools import pairwise
from pathlib import Path
from time import time
from typing import Any

from PySide6.QtCore import QEvent, QObject, Qt, QTimer
from PySide6.QtWidgets import QApplication, QMainWindow, QWidget

STARTED, WHAT = float(sys.argv[1]), sys.argv[2]
PATHS = [Path(path) for path in sys.argv[3:]]
_IDLE_MILLISECONDS = 3000
PLAY_SECONDS = 10
_ticks: list[float] = []


def longest_stall(since: float = 0) -> float:
    return max((after - before for before, after in pairwise(_ticks) if before >= since), default=0)


def finish(**figures: float) -> None:
    print(json.dumps({"seconds": time() - STARTED, "held": longest_stall(), **figures}), flush=True)
    os._exit(0)


def finish_painted(window: QWidget) -> None:
    window.repaint()
    finish()


class OnPaint(QObject):
    def __init__(self, widget: QWidget, then: Callable[[], None]) -> None:
        super().__init__(widget)
        self._then = then
        widget.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Paint:
            watched.removeEventFilter(self)
            self._then()
        return False


def poll(window: Any, step: Callable[[], None]) -> None:
    def tick() -> None:
        _ticks.append(time())
        if window.page:
            step()

    timer = QTimer(window, interval=4, timerType=Qt.TimerType.PreciseTimer)
    timer.timeout.connect(tick)
    timer.start()


def playing(window: Any) -> Callable[[], None]:
    """Plays from when the first people are listed, so that there are boxes to draw."""

    def step() -> None:
        playback = window.page.workspace("Cast").player.playback
        if not playback.speed and window.page.document.cast.people and playback.frame:
            playback.play()
            _ticks.clear()
        elif playback.speed and playback.frame.time >= PLAY_SECONDS:
            finish(
                dropped=playback.dropped_frames / playback.frame.number,
                scanning=window.page.document.analysis.is_running,
            )

    return step


def scanning(window: Any) -> Callable[[], None]:
    """Times the likely leads and the whole analysis, from when it starts."""
    moments: dict[str, float] = {}

    def step() -> None:
        analysis = window.page.document.analysis
        if analysis.is_running:
            moments.setdefault("start", time())
            if analysis.leads:
                moments.setdefault("leads", time())
            if any(film.scanned for film in window.page.document.cast.films.values()):
                moments.setdefault("under way", time())
        elif moments:
            finish(
                leads=moments.get("leads", time()) - moments["start"],
                analysis=time() - moments["start"],
                held_later=longest_stall(moments.get("under way", 0)),
            )

    return step


def open_later(window: Any) -> None:
    """As when a project is chosen on the welcome page."""
    chosen = time()

    def shown() -> None:
        window.repaint()
        finish(seconds=time() - chosen)

    poll(window, shown)
    window.open(PATHS[0])


def watch(window: Any) -> None:
    if WHAT == "shown":
        OnPaint(window, finish)
    elif WHAT == "opened":
        QTimer.singleShot(_IDLE_MILLISECONDS, lambda: open_later(window))
    elif WHAT == "people":
        poll(window, lambda: finish_painted(window) if window.page.document.cast.people else None)
    elif WHAT == "scanned":
        poll(window, scanning(window))
    else:
        poll(window, playing(window))


def main() -> None:
    if WHAT == "empty":
        application, empty = QApplication([]), QMainWindow()
        OnPaint(empty, finish)
        empty.show()
        application.exec()
    from castviewer import cli
    from castviewer.gui.window import Window

    def show(window: Window) -> None:
        watch(window)
        QMainWindow.show(window)

    Window.show = show
    sys.argv[1:] = [] if WHAT == "opened" else sys.argv[3:]
    cli.main()


main()
