"""Work off the window's thread, with its result brought back."""

from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from functools import cache, partial
from threading import Event
from typing import Any

from PySide6.QtCore import QCoreApplication, QObject, Qt, QTimer, Signal

Failed = Callable[[BaseException], object]


class _Mailbox(QObject):
    """Lives as long as the application, so a thread may post to it whatever has closed meanwhile."""

    posted = Signal(object)

    def __init__(self) -> None:
        super().__init__(QCoreApplication.instance())
        self.posted.connect(self._deliver, Qt.ConnectionType.QueuedConnection)

    def _deliver(self, call: Callable[[], object]) -> None:
        call()


_mailbox = cache(_Mailbox)


class Worker:
    """Runs calls in order on its own thread, or side by side on several. Make it on the window's thread.

    The calls may use no Qt class but QImage: Qt and Python each have locks, which two threads would take in
    opposite orders. `prepare` runs before each.
    """

    def __init__(
        self, name: str, failed: Failed, threads: int = 1, prepare: Callable[[], object] = lambda: None
    ) -> None:
        self._pool = ThreadPoolExecutor(threads, name)
        self._failed = failed
        self._prepare = prepare
        self._mailbox = _mailbox()
        self._is_open = True

    def submit(
        self, work: Callable[[], Any], done: Callable[[Any], object] | None = None, failed: Failed | None = None
    ) -> Future[None] | None:
        """`done` gets the result, or `failed` the error, on the window's thread."""

        def run() -> None:
            try:
                self._prepare()
                result = work()
            except Exception as error:
                self.post(partial(failed or self._failed, error))
            else:
                if done:
                    self.post(partial(done, result))

        return self._pool.submit(run) if self._is_open else None

    def post(self, call: Callable[[], object]) -> None:
        """From any thread, have the window's thread make a call, unless this worker has closed by then."""
        if self._is_open:
            self._mailbox.posted.emit(lambda: self._is_open and call())

    def close(self) -> None:
        """Accept and report nothing more. Work already submitted still runs."""
        self._is_open = False
        self._pool.shutdown(wait=False)

    def join(self) -> None:
        self._pool.shutdown()


class Workers:
    """A project's workers. They start nothing until the first `give_way` has passed."""

    def __init__(self, failed: Failed) -> None:
        self._failed = failed
        self._may_start = Event()
        self._workers: list[Worker] = []

    def add(self, name: str, threads: int = 1) -> Worker:
        self._workers.append(Worker(name, self._failed, threads, self._may_start.wait))
        return self._workers[-1]

    def give_way(self) -> None:
        """Start nothing more until the window has painted, so that a new view has Python to itself."""
        self._may_start.clear()
        QTimer.singleShot(1, self._may_start.set)  # with 0 it would come before the paint

    def close(self) -> None:
        for worker in self._workers:
            worker.close()
        self._may_start.set()

    def join(self) -> None:
        for worker in self._workers:
            worker.join()
