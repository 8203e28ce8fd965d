"""The main window: the welcome page, or an open project's workspaces."""

from __future__ import annotations

from collections.abc import Callable
from concurrent.futures import Future, wait
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QByteArray, QSize, Signal
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QGuiApplication, QIcon, QPaintEvent
from PySide6.QtWidgets import QMainWindow, QStackedWidget, QWidget

from castviewer.engine.job import Job, Progress
from castviewer.gui import registry
from castviewer.gui.commands import Commands
from castviewer.gui.look.theme import apply_theme
from castviewer.gui.shell.banner import Banner
from castviewer.gui.shell.welcome import Welcome
from castviewer.gui.state.loading import load_engine, view_imports
from castviewer.gui.state.notices import Notices
from castviewer.gui.state.pacing import Pacing, Steps
from castviewer.gui.state.preferences import Preferences
from castviewer.gui.state.worker import Worker
from castviewer.gui.widgets.parts import column
from castviewer.resources import resource

if TYPE_CHECKING:
    from castviewer.api import Session
    from castviewer.gui.shell.project_page import ProjectPage
    from castviewer.gui.state.document import Document
    from castviewer.project.cast import Cast


class Window(QMainWindow):
    """Features and workspaces reach everything through it: `document`, `commands`, `notices`, `preferences`."""

    document_changed = Signal()

    def __init__(self, models: str | None = None) -> None:
        super().__init__()
        self._pacing = Pacing(self)
        self._steps = Steps(self)
        self.preferences = Preferences(self)
        self.follow_appearance()
        self.models = models
        self._page: ProjectPage | None = None
        self.notices = Notices(self)
        self.commands = Commands(self)
        self.banner = Banner(self.notices)
        self.welcome = Welcome(self)
        self._worker = Worker("open", self.notices.report)
        self._closing: Future[None] | None = None
        self._unclaimed: list[Session] = []  # opened, and not yet a document's to close
        self._is_loading = False
        self._has_closed_one = False  # since the last opening began
        self._pages = QStackedWidget()
        self._pages.addWidget(self.welcome)
        centre = QWidget()
        centre.setLayout(column(self.banner, self._pages, spacing=0))
        self.setCentralWidget(centre)
        self.setWindowTitle("castviewer")
        self.setWindowIcon(QIcon(str(resource("icon.svg"))))
        self.setAcceptDrops(True)
        if not self.restoreGeometry(self.preferences.get("layout/window", QByteArray())):
            self.resize((self.screen().availableSize() - QSize(16, 48)).boundedTo(QSize(1440, 900)))
        for feature in registry.FEATURES:
            import_module(f"castviewer.gui.{feature}").install(self)
        self.commands.refresh()
        QGuiApplication.styleHints().colorSchemeChanged.connect(self.follow_appearance)

    @property
    def page(self) -> ProjectPage | None:
        """The open project's page, once it shows."""
        return self._page if self._pages.currentWidget() is self._page else None

    @property
    def document(self) -> Document:
        """The open project. There is one whenever `page` is not None."""
        assert self._page is not None
        return self._page.document

    def follow_appearance(self) -> None:
        apply_theme(self.preferences.get("appearance", "System"))

    def open(self, *paths: Path) -> None:
        """Open a project, or films as one project. The one that is open stays if that fails."""
        words, shown = f"Opening {paths[0].name}…", 0

        def session() -> Session:
            from castviewer.api.opening import open_paths

            return open_paths(sorted(paths), job)

        def show(progress: Progress) -> None:
            nonlocal shown
            if self._closing:
                job.cancel()
            elif (percent := int(100 * progress.share)) != shown:
                shown = percent
                self._worker.post(lambda: self._show_busy(f"{words} {percent}%"))

        job = Job(show)
        are_films = paths[0].suffix.lower() != ".cast"
        self._open(words, session, self.models, self._point_to_other_edits if are_films else lambda: None)

    def open_demo(self) -> None:
        def session() -> Session:
            from castviewer import api
            from castviewer.engine.demo import demo_film

            return api.open(demo_film())

        self._open("Making the demo film…", session, self.models or "none", lambda: None)  # it needs no network

    def close_project(self) -> None:
        if self._page is None:
            return
        self.setFocus()  # which saves a name being typed
        page, self._page = self._page, None
        self._has_closed_one = True
        self._worker.submit(page.document.close())
        self._pages.removeWidget(page)
        self._pages.setUpdatesEnabled(True)  # in case it was still being built
        page.hide()
        page.deleteLater()
        page.document.deleteLater()
        self.notices.cleared.emit()
        self.setWindowTitle("castviewer")
        self.welcome.refresh()
        self.commands.refresh()
        self.document_changed.emit()

    def wait_until_closed(self, seconds: float) -> bool:
        """After `close`: whether the background work ended in that time."""
        if self._closing and wait([self._closing], seconds).not_done:
            return False
        self._worker.join()
        self._pacing.end()
        return True

    def paintEvent(self, event: QPaintEvent) -> None:
        if not self._is_loading:
            self._steps.add([self._warm_up])

    def closeEvent(self, event: QCloseEvent) -> None:
        if self._closing is None:
            self.preferences.setValue("layout/window", self.saveGeometry())
            self.close_project()
            self.preferences.sync()
            self._closing = self._worker.submit(self._close_unclaimed)
            self._worker.close()
            self._steps.clear()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if any(url.isLocalFile() for url in event.mimeData().urls()):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        self.open(*(Path(url.toLocalFile()) for url in event.mimeData().urls() if url.isLocalFile()))

    def _close_unclaimed(self) -> None:
        for session in self._unclaimed:
            session.close()

    def _warm_up(self) -> None:
        """While the user chooses what to open."""
        if not self._is_loading:
            self._load_views()
            self._worker.submit(load_engine)

    def _load_views(self) -> None:
        if not self._is_loading:
            self._is_loading = True
            self._worker.submit(partial(import_module, "castviewer.api"), lambda _: self._steps.add(view_imports()))

    def _open(
        self, words: str, make_session: Callable[[], Session], models: str | None, then: Callable[[], None]
    ) -> None:
        def work() -> tuple[Session, Cast]:
            session = make_session()
            self._unclaimed.append(session)
            return session, session.cast

        def fail(error: BaseException) -> None:
            self._show_busy("")
            self.notices.report(error)

        self._show_busy(words)
        if self._has_closed_one:  # the user is waiting anyway
            self._has_closed_one = False
            self._steps.add([self.commands.refresh, self._pacing.collect_frozen])
        self._load_views()
        build = partial(self._build_page, models, then)
        self._worker.submit(work, lambda opened: self._steps.add([partial(build, *opened)]), fail)

    def _point_to_other_edits(self) -> None:
        """A film opened alone and with others has two projects, and the names given in the other would seem lost."""
        document = self.document

        def find() -> Path | None:
            from castviewer.engine.films.home import edited_elsewhere

            return edited_elsewhere(document.session.project)

        def tell(other: Path | None) -> None:
            if other:
                text = f"{other.name} holds edits to this footage that are not in {document.session.path.name}."
                self.notices.tell(text, ("Open It", partial(self.open, other)))

        document.worker("other projects", document).submit(find, tell)

    def _show_busy(self, words: str) -> None:
        self.welcome.show_busy(words)
        if words and self.page:
            self.notices.tell(words, topic="opening")
        else:
            self.notices.withdrawn.emit("opening")

    def _build_page(self, models: str | None, then: Callable[[], None], session: Session, cast: Cast) -> None:
        from castviewer.gui.shell.project_page import ProjectPage
        from castviewer.gui.state.document import Document

        self._unclaimed.remove(session)
        self.close_project()
        self.notices.cleared.emit()
        self._show_busy("")
        document = Document(session, cast, models, self.notices, self.preferences)
        self._page = page = ProjectPage(self, document)
        self._pages.setUpdatesEnabled(False)  # or the welcome page would flash between two projects
        self._pages.addWidget(page)

        def unless_replaced(step: Callable[[], object]) -> None:
            if page is self._page:
                step()

        steps = partial(page.workspace, registry.WORKSPACES[0].title), document.choose_lead, partial(self._show, page)
        self._steps.add(partial(unless_replaced, step) for step in (*steps, then))

    def _show(self, page: ProjectPage) -> None:
        document = page.document
        document.workers.give_way()
        self._pages.setUpdatesEnabled(True)
        self._pages.setCurrentWidget(page)
        page.start()
        self.preferences.add_recent(document.title, document.session.path.absolute())
        self.document_changed.emit()
        document.analysis.begin()
