"""Sharing Python between the window's thread and the workers, so that the window never waits long."""

import gc
import sys
from collections import deque
from collections.abc import Callable, Iterable

from PySide6.QtCore import QObject, QTimer

_GIL_TURN_SECONDS = 0.001  # Python's 5 ms would be paid at every event while a job runs
_COLLECTING_MILLISECONDS = 100
_MOST_OBJECTS = 20_000  # that one collection should walk


class Pacing(QObject):
    """Until `end`, threads take short turns, and only the window's thread collects garbage.

    A worker that collected would destroy Qt objects, which can deadlock. It would also walk its own short-lived
    objects again and again, holding the GIL each time.
    """

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._modules = 0
        self._unfrozen = 0  # at most this many objects have been made since the last freeze, and are still there
        self._timer = QTimer(self, interval=_COLLECTING_MILLISECONDS)
        self._timer.timeout.connect(self._collect)
        self._timer.start()
        sys.setswitchinterval(_GIL_TURN_SECONDS)
        gc.disable()

    def end(self) -> None:
        self._timer.stop()
        gc.enable()

    def collect_frozen(self) -> None:
        """What was frozen with a library or a large project may since have become garbage. This walks every object."""
        gc.unfreeze()
        gc.collect()
        gc.freeze()

    def _collect(self) -> None:
        if len(sys.modules) != self._modules:
            self._modules = len(sys.modules)
            gc.freeze()  # or each full collection would walk every library
        due = [count > limit for count, limit in zip(gc.get_count(), gc.get_threshold(), strict=True)]
        if not due[0]:
            return
        self._unfrozen += gc.get_count()[0]
        if self._unfrozen < _MOST_OBJECTS:
            gc.collect(2 if due[2] else 1 if due[1] else 0)
        else:  # so many are a large project's tracks or shots, which need no collector to free them
            self._unfrozen = 0
            gc.collect()
            gc.freeze()


class Steps(QObject):
    """Makes calls on the window's thread, in order, and lets the window paint and answer between them."""

    def __init__(self, parent: QObject, is_paused: bool = False) -> None:
        super().__init__(parent)
        self._is_paused = is_paused
        self._waiting: deque[Callable[[], object]] = deque()
        self._timer = QTimer(self, singleShot=True, interval=0)
        self._timer.timeout.connect(self._step)

    def add(self, calls: Iterable[Callable[[], object]]) -> None:
        self._waiting.extend(calls)
        self._timer.start()

    def resume(self) -> None:
        self._is_paused = False
        self._timer.start()

    def clear(self) -> None:
        self._waiting.clear()

    def _step(self) -> None:
        if self._waiting and not self._is_paused:
            try:
                self._waiting.popleft()()
            finally:
                self._timer.start()  # only now, so that timers which fell due meanwhile come first
