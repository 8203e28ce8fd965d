"""Opening and closing the window's project. Importing this module loads every view."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject

from castviewer import api
from castviewer.api import BUILT_IN, Cast, Job, Progress, Session
from castviewer.gui.page import ProjectPage
from castviewer.gui.preferences_dialog import PreferencesDialog
from castviewer.gui.state.document import Document
from castviewer.gui.state.notices import PASSING
from castviewer.gui.window import Window

Then = Callable[[Document], None]
"""Called once the project shows."""
_DEMO_ADVICE = (
    "Things to try: play the film, name everyone, merge the man who is listed twice, and search Shots for “key”."
)


class Opener(QObject):
    """Answers what the window asks for. `models` are those of the command line, which outrank the preference."""

    def __init__(self, window: Window, models: str | None) -> None:
        super().__init__(window)
        self._window = window
        self._models = models
        self._page: ProjectPage | None = None  # from when its building starts
        self._opened: list[Session] = []  # those that no document has taken over yet
        self._has_closed_one = False  # since the last opening began
        window.open_asked.connect(self._open_paths)
        window.demo_asked.connect(self._open_demo)
        window.preferences_asked.connect(self._ask_for_models)
        window.close_asked.connect(self._close_page)
        window.quitting.connect(self._quit)

    def _ask_for_models(self) -> None:
        def changed() -> None:
            self._models = None
            if self._page:
                self._page.document.analysis.follow_preference()

        PreferencesDialog(self._window, self._window.preferences, self._models, changed)

    def _open_paths(self, paths: list[Path]) -> None:
        window, shown = self._window, 0

        def show(progress: Progress) -> None:
            nonlocal shown
            if window.closing:
                job.cancel()
            elif (percent := int(100 * progress.share)) != shown:
                shown = percent
                window.worker.post(lambda: window.show_busy(f"Opening {paths[0].name}… {percent}%"))

        job = Job(show)

        def tell(document: Document) -> None:
            for notice in job.notices:
                window.notices.tell(notice)
            if paths[0].suffix.lower() != ".cast":
                self._point_to_other_edits(document)

        self._open(partial(api.open_paths, paths, job), self._models, tell)

    def _open_demo(self) -> None:
        def suggest(document: Document) -> None:
            if not document.cast.history.done:
                document.notices.tell(_DEMO_ADVICE, ("Name Everyone", document.naming_asked.emit), PASSING)

        self._open(lambda: api.open(api.demo_film()), self._models or BUILT_IN, suggest)  # it needs no network

    def _open(self, make_session: Callable[[], Session], models: str | None, then: Then) -> None:
        window = self._window

        def work() -> tuple[Session, Cast]:
            session = make_session()
            self._opened.append(session)
            return session, session.cast

        def fail(error: BaseException) -> None:
            window.show_busy("")
            window.notices.report(error)

        if self._has_closed_one:  # a full collection is slow, but the user is waiting anyway
            self._has_closed_one = False
            window.steps.add([window.commands.refresh, window.pacing.collect_frozen])
        build = partial(self._build_page, models, then)
        window.worker.submit(work, lambda opened: window.steps.add([partial(build, *opened)]), fail)

    def _build_page(self, models: str | None, then: Then, session: Session, cast: Cast) -> None:
        window = self._window
        self._opened.remove(session)
        self._close_page()
        window.notices.cleared.emit()
        window.show_busy("")
        document = Document(session, cast, models, window.notices, window.preferences)
        self._page = page = ProjectPage(document, window.commands)
        window.pages.setUpdatesEnabled(False)  # or the welcome page would flash between two projects
        window.pages.addWidget(page)
        page.workspace_left.connect(window.banner.dismiss_news)
        page.foot_changed.connect(window.banner.keep_clear)

        def unless_replaced(step: Callable[[], object]) -> None:
            if page is self._page:
                step()

        steps = (
            partial(page.workspace, "Cast"),
            document.choose_lead,
            partial(self._show, page),
            partial(then, document),
        )
        window.steps.add(partial(unless_replaced, step) for step in steps)

    def _show(self, page: ProjectPage) -> None:
        window, document = self._window, page.document
        document.workers.give_way()
        window.pages.setUpdatesEnabled(True)
        window.pages.setCurrentWidget(page)
        window.page = page
        page.start()
        window.preferences.add_recent(document.session.path.absolute())
        document.analysis.begin()

    def _point_to_other_edits(self, document: Document) -> None:
        """A film opened alone and with others has two projects, and the names given in the other would seem lost."""

        def tell(other: Path | None) -> None:
            if other:
                text = f"{other.name} holds edits to this footage that are not in {document.session.path.name}."
                document.notices.tell(text, ("Open It", partial(self._window.open, other)))

        document.worker("other projects", document).submit(partial(api.edited_elsewhere, document.session), tell)

    def _quit(self) -> None:
        self._close_page()
        self._window.worker.submit(self._close_opened)

    def _close_opened(self) -> None:
        for session in self._opened:
            session.close()

    def _close_page(self) -> None:
        window, page = self._window, self._page
        if page is None:
            return
        window.setFocus()  # which saves a name being typed
        window.page = self._page = None
        self._has_closed_one = True
        window.worker.submit(page.document.close())
        window.pages.removeWidget(page)
        window.pages.setUpdatesEnabled(True)  # in case it was still being built
        page.hide()
        page.deleteLater()
        page.document.deleteLater()
        window.notices.cleared.emit()
        window.setWindowTitle("castviewer")
        window.welcome.refresh()
        window.commands.refresh()
