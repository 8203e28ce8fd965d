"""Background work of which only the latest request matters, such as a search while the user types."""

from collections.abc import Callable
from typing import Any

from PySide6.QtCore import QObject

from castviewer.api import Job
from castviewer.gui.state.project import OpenProject
from castviewer.gui.state.worker import Failed


class Latest(QObject):
    """Each request cancels the one before, whose result or error is then dropped. It ends with the view."""

    def __init__(self, project: OpenProject, name: str, view: QObject) -> None:
        super().__init__(view)
        self.worker = project.worker(name, self)
        self._report = project.notices.report
        self._job: Job | None = None
        project.closing.connect(self.cancel)

    def submit(self, work: Callable[[Job], Any], done: Callable[[Any], object], failed: Failed | None = None) -> Job:
        """`done` gets the result of `work(job)`. An error goes to `failed`, or else to the banner."""
        self.cancel()
        job = self._job = Job()

        def run() -> Any:
            job.check()
            return work(job)

        def if_current(then: Callable[[Any], object]) -> Callable[[Any], object]:
            return lambda outcome: self.is_current(job) and then(outcome)

        self.worker.submit(run, if_current(done), if_current(failed or self._report))
        return job

    def is_current(self, job: Job) -> bool:
        return job is self._job

    def cancel(self) -> None:
        if self._job:
            self._job.cancel()
        self._job = None
