"""Long work in the background, with progress and cancel."""

from collections.abc import Callable
from functools import partial
from typing import Any

from PySide6.QtCore import QObject, Signal

from castviewer.api import Job, Progress
from castviewer.errors import Cancelled
from castviewer.gui.state.notices import Notices
from castviewer.gui.state.worker import Failed, Worker


class Jobs(QObject):
    """`running` holds each job's latest progress, oldest job first."""

    changed = Signal()

    def __init__(
        self, worker: Worker, notices: Notices, sync: Callable[[Callable[[], object]], None], parent: QObject
    ) -> None:
        """A job ends by way of `sync`, so only once the window shows what it did."""
        super().__init__(parent)
        self._sync = sync
        self.running: dict[Job, Progress] = {}
        self._worker = worker
        self._notices = notices

    def start(
        self,
        title: str,
        work: Callable[[Job], Any],
        done: Callable[[Any], object] | None = None,
        stopped: Callable[[], object] | None = None,
        failed: Failed | None = None,
    ) -> Job:
        """Run `work(job)`. Then `done` gets its result; or `stopped` is called, if it failed or was cancelled.

        `title` shows until the work names a stage. Its notices go to the banner, as does its error without `failed`.
        """
        post = self._worker.post
        job = Job(
            lambda progress: post(lambda: self._advance(job, progress)),
            lambda text: post(partial(self._notices.relay, text)),
        )

        def succeed(result: Any) -> None:
            self._end(job)
            if done:
                done(result)

        def fail(error: BaseException) -> None:
            self._end(job)
            if not isinstance(error, Cancelled):
                (failed or self._notices.report)(error)
            if stopped:
                stopped()

        self.running[job] = Progress(title, 0.0, None)
        self._worker.submit(
            partial(work, job),
            lambda result: self._sync(partial(succeed, result)),
            lambda error: self._sync(partial(fail, error)),
        )
        self.changed.emit()
        return job

    def cancel(self) -> None:
        for job in self.running:
            job.cancel()

    def _advance(self, job: Job, progress: Progress) -> None:
        if job in self.running:
            self.running[job] = progress
            self.changed.emit()

    def _end(self, job: Job) -> None:
        del self.running[job]
        self.changed.emit()
