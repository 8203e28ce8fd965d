"""An open project's snapshot and threads: what the document and its background work both stand on."""

from collections.abc import Callable
from typing import Any

from PySide6.QtCore import QObject, QTimer, Signal

from castviewer.api import Cast, Editor, Session
from castviewer.gui.state.jobs import Jobs
from castviewer.gui.state.notices import Notices
from castviewer.gui.state.preferences import Preferences
from castviewer.gui.state.worker import Failed, Worker, Workers

_POLL_MILLISECONDS = 1000
_JOBS_SIDE_BY_SIDE = 8


class OpenProject(QObject):
    """Use it on the window's thread only. `session` may block, so call that from `edit`, `jobs` or a worker.

    cast     the latest snapshot; `cast_changed` follows each new one
    jobs     long work, with progress and cancel
    notices  the banner
    """

    cast_changed = Signal()
    closing = Signal()  # stop your threads; those from `worker` are looked after

    def __init__(self, session: Session, cast: Cast, notices: Notices, preferences: Preferences) -> None:
        super().__init__(notices)
        self.session = session
        self.cast = cast
        self.notices = notices
        self.preferences = preferences
        self.workers = Workers(notices.report)
        self.jobs = Jobs(self.workers.add("job", _JOBS_SIDE_BY_SIDE), notices, self.sync, self)
        self._store = self.worker("project", self)  # one thread, so edits and snapshots keep their order
        self._is_syncing = False
        session.subscribe(lambda: self._store.post(self._on_change))
        self._poll = QTimer(self, singleShot=True, interval=_POLL_MILLISECONDS)
        self._poll.timeout.connect(lambda: self._store.submit(session.refresh, self._polled, self._polled))
        self._trouble = ""  # with the file, at the last poll
        self._poll.start()

    @property
    def title(self) -> str:
        films = list(self.cast.films.values())
        return films[0].path.stem if len(films) == 1 else self.session.path.stem

    def edit(
        self, change: Callable[[Editor], Any], done: Callable[[Any], object] | None = None, failed: Failed | None = None
    ) -> None:
        """Make an edit off the window's thread. `done` gets its result once `cast` shows it.

        An error goes to `failed`, or else to the banner.
        """

        def finish(outcome: tuple[Any, Cast]) -> None:
            self._show(outcome[1])
            if done:
                done(outcome[0])

        self._store.submit(lambda: (change(self.session.edit), self._latest()), finish, failed)

    def undo(self, edit: int | None) -> None:
        """Take back this edit of the history, unless another has followed it."""
        self.edit(lambda editor: self.session.cast.history.head == edit and editor.undo())

    def sync(self, then: Callable[[], object]) -> None:
        """Call `then` once `cast` shows everything done so far, or cannot be read."""

        def fail(error: BaseException) -> None:
            self.notices.report(error)
            then()

        self.edit(lambda _: None, lambda _: then(), fail)

    def worker(self, name: str, view: QObject) -> Worker:
        """A thread for a view's own short work. It ends with the view or the document."""
        worker = self.workers.add(name)
        view.destroyed.connect(lambda: worker.close())
        return worker

    def close(self) -> Callable[[], None]:
        """Stop all work. Gives the call that waits for it to end and closes the file, for another thread."""
        self.closing.emit()
        self._poll.stop()
        self.jobs.cancel()
        self.workers.close()
        workers, session = self.workers, self.session

        def finish() -> None:
            workers.join()
            session.close()

        return finish

    def _polled(self, error: BaseException | None) -> None:
        if error and str(error) != self._trouble:
            self.notices.report(error)
        self._trouble = str(error)
        self._poll.start()

    def _on_change(self) -> None:
        def fetch() -> Cast:
            self._is_syncing = False
            return self._latest()

        if not self._is_syncing:
            self._is_syncing = True
            self._store.submit(fetch, self._show)

    def _latest(self) -> Cast:
        """On the store's thread."""
        return self.session.cast

    def _show(self, cast: Cast) -> None:
        if cast is not self.cast:
            old, self.cast = self.cast, cast
            self._announce(old)

    def _announce(self, old: Cast) -> None:
        """`cast` has replaced `old`."""
        self.cast_changed.emit()
