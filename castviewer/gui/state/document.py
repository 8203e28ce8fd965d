"""The open project, as every view sees it."""

from collections.abc import Callable, Iterable
from typing import Any

from PySide6.QtCore import QObject, QTimer, Signal

from castviewer.api import Session
from castviewer.gui.state.analysis import Analysis
from castviewer.gui.state.jobs import Jobs
from castviewer.gui.state.notices import Notices
from castviewer.gui.state.order import steady_order
from castviewer.gui.state.playhead import Playhead
from castviewer.gui.state.preferences import Preferences
from castviewer.gui.state.selection import Selection, owner
from castviewer.gui.state.thumbnails import Thumbnails
from castviewer.gui.state.worker import Failed, Worker, Workers
from castviewer.project.cast import Cast
from castviewer.project.editor import Editor
from castviewer.project.records import Film, Track

_POLL_MILLISECONDS = 1000
_JOBS_SIDE_BY_SIDE = 8


class Document(QObject):
    """Use it on the window's thread only. `session` may block, so call that from `edit`, `jobs` or a worker.

    cast        the latest snapshot; `cast_changed` follows each new one
    people      the cast's people as listed: by screen time, but edits do not reorder them
    selection   the one choice of people and tracks; change it with `select`
    playhead    the current film and time
    jobs        long work, with progress and cancel
    analysis    scanning and regrouping
    thumbnails  face pictures
    notices     the banner
    """

    cast_changed = Signal()
    selection_changed = Signal()
    closing = Signal()  # stop your threads; `worker` ones are looked after

    def __init__(
        self, session: Session, cast: Cast, models: str | None, notices: Notices, preferences: Preferences
    ) -> None:
        super().__init__(notices)
        self.session = session
        self.cast = cast
        self.people = list(cast.people)
        self.notices = notices
        self.preferences = preferences
        self.selection = Selection()
        self.playhead = Playhead(next(iter(cast.films), 0), self)
        self.workers = Workers(notices.report)
        self.jobs = Jobs(self.workers.add("job", _JOBS_SIDE_BY_SIDE), notices, self)
        self.thumbnails = Thumbnails(self.workers.add("thumbnails"), session.crop, notices.report, self)
        self.analysis = Analysis(self, models)
        self.analysis.changed.connect(self.choose_lead)
        self._store = self.worker("project", self)  # one thread, so edits and snapshots keep their order
        self._is_syncing = False
        session.subscribe(lambda: self._store.post(self._on_change))
        self._poll = QTimer(self, singleShot=True, interval=_POLL_MILLISECONDS)
        self._poll.timeout.connect(lambda: self._store.submit(session.refresh, lambda _: self._poll.start()))
        self._poll.start()

    @property
    def title(self) -> str:
        films = list(self.cast.films.values())
        return films[0].path.stem if len(films) == 1 else self.session.path.stem

    @property
    def film(self) -> Film | None:
        """The film under the playhead."""
        return self.cast.films.get(self.playhead.film)

    def select(self, people: Iterable[int] = (), tracks: Iterable[int] = ()) -> None:
        """Choose people, tracks or both. A track's person is chosen with it."""
        chosen = frozenset(tracks)
        selection = Selection(tuple(dict.fromkeys([*people, *(owner(self.cast, track) for track in chosen)])), chosen)
        if selection != self.selection:
            self.selection = selection
            self.selection_changed.emit()

    def choose_lead(self) -> None:
        """Choose the person seen most, unless somebody is chosen."""
        if self.cast.people and not self.selection.people:
            self.select([self.cast.people[0].id])

    def sort_people(self) -> None:
        self.people = list(self.cast.people)
        self.cast_changed.emit()

    def show_track(self, track: Track) -> None:
        """Move the playhead to the face that stands for the track."""
        time = track.best_face.time
        self.playhead.seek(time if track.covers(time) else track.start, track.film)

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

        self._store.submit(lambda: (change(self.session.edit), self.session.cast), finish, failed)

    def sync(self, then: Callable[[], object]) -> None:
        """Call `then` once `cast` shows everything done so far."""
        self.edit(lambda _: None, lambda _: then())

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
        self.thumbnails.close()
        self.workers.close()
        workers, session = self.workers, self.session

        def finish() -> None:
            workers.join()
            session.close()

        return finish

    def _on_change(self) -> None:
        def fetch() -> Cast:
            self._is_syncing = False
            return self.session.cast

        if not self._is_syncing:
            self._is_syncing = True
            self._store.submit(fetch, self._show)

    def _show(self, cast: Cast) -> None:
        old, selected = self.cast, self.selection
        if cast is old:
            return
        self.cast = cast
        is_analysed_anew = self.analysis.is_running or not cast.history.done
        self.people = list(cast.people) if is_analysed_anew else steady_order(self.people, cast.people)
        self.selection = selected.carried(old, cast)
        if _lost_a_scan(old, cast):
            self.thumbnails.clear()
        if self.playhead.film not in cast.films:
            self.playhead.seek(0.0, next(iter(cast.films), 0))
        self.cast_changed.emit()
        if self.selection != selected:
            self.selection_changed.emit()


def _lost_a_scan(old: Cast, new: Cast) -> bool:
    """Whether faces were deleted, so that their ids may come to mean others."""
    return any(
        (now := new.films.get(film.id)) is None or (now.detector, now.embedder) != (film.detector, film.embedder)
        for film in old.films.values()
        if film.scanned
    )
