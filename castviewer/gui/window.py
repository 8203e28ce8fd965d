"""The main window: its menus, the banner, and the welcome page or an open project's page.

It is painted before the rest of the program has loaded, so nothing that it imports may import `castviewer.api`.
"""

from concurrent.futures import Future, wait
from functools import partial
from pathlib import Path

from PySide6.QtCore import QByteArray, QSize, Qt, Signal
from PySide6.QtGui import (
    QAction,
    QActionGroup,
    QCloseEvent,
    QDragEnterEvent,
    QDropEvent,
    QGuiApplication,
    QIcon,
    QKeySequence,
    QPaintEvent,
)
from PySide6.QtWidgets import QFileDialog, QMainWindow, QMenu, QStackedWidget, QWidget

from castviewer.common.files import FILM_SUFFIXES
from castviewer.common.folders import resource
from castviewer.gui.banner import Banner
from castviewer.gui.commands import Commands
from castviewer.gui.help import add_help_commands
from castviewer.gui.look.theme import APPEARANCES, apply_theme
from castviewer.gui.look.wording import file_kinds, menu_text
from castviewer.gui.state.notices import Notices
from castviewer.gui.state.pacing import Pacing, Steps
from castviewer.gui.state.preferences import Preferences
from castviewer.gui.state.worker import Worker
from castviewer.gui.welcome import Welcome
from castviewer.gui.widgets.parts import dropped_files


class Window(QMainWindow):
    """`opening.Opener` answers its `..._asked` signals. They wait in `requests` until that has loaded."""

    first_painted = Signal()
    open_asked = Signal(list)  # of paths
    demo_asked = Signal()
    preferences_asked = Signal()
    close_asked = Signal()  # of the project
    quitting = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.pacing = Pacing(self)
        self.steps = Steps(self)
        self.requests = Steps(self, is_paused=True)
        self.preferences = Preferences(self)
        self.follow_appearance()
        self.notices = Notices(self)
        self.commands = Commands(self)
        self.worker = Worker("open", self.notices.report)
        self.page: QWidget | None = None  # the open project's, once it shows
        self.closing: Future[None] | None = None
        self._is_painted = False
        self.welcome = Welcome(self.preferences, self._choose_files, self.open_demo, self.open)
        self.pages = QStackedWidget()
        self.pages.addWidget(self.welcome)
        self.setCentralWidget(self.pages)
        self.banner = Banner(self.notices, self)
        self.setWindowTitle("castviewer")
        self.setWindowIcon(QIcon(str(resource("icon.svg"))))
        self.setAcceptDrops(True)
        if not self.restoreGeometry(self.preferences.get("layout/window", QByteArray())):
            self.resize((self.screen().availableSize() - QSize(16, 48)).boundedTo(QSize(1440, 900)))
        self._add_file_commands()
        self._add_view_commands()
        add_help_commands(self, self.commands)
        self.commands.refresh()
        QGuiApplication.styleHints().colorSchemeChanged.connect(self.follow_appearance)

    def follow_appearance(self) -> None:
        apply_theme(self.preferences.get("appearance", "System"))

    def open(self, *paths: Path) -> None:
        """Open a project, or films as one project. The one that is open stays if that fails."""
        self.show_busy(f"Opening {paths[0].name}…")
        self.requests.add([partial(self.open_asked.emit, list(paths))])

    def open_demo(self) -> None:
        self.show_busy("Opening the demo…")
        self.requests.add([self.demo_asked.emit])

    def show_busy(self, words: str) -> None:
        """Say what is being opened; with no words, that it is over."""
        self.welcome.show_busy(words)
        if words and self.page:
            self.notices.tell(words, topic="opening")
        else:
            self.notices.withdrawn.emit("opening")

    def wait_until_closed(self, seconds: float) -> bool:
        """After `close`: whether the background work ended in that time."""
        if self.closing and wait([self.closing], seconds).not_done:
            return False
        self.worker.join()
        self.pacing.end()
        return True

    def paintEvent(self, event: QPaintEvent) -> None:
        if not self._is_painted:
            self._is_painted = True
            self.steps.add([self.first_painted.emit])

    def closeEvent(self, event: QCloseEvent) -> None:
        if self.closing is None:
            self.preferences.setValue("layout/window", self.saveGeometry())
            self.quitting.emit()
            self.preferences.sync()
            self.closing = self.worker.submit(lambda: None)  # it ends after all the work before it
            self.worker.close()
            self.steps.clear()
            self.requests.clear()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if dropped_files(event):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        self.open(*sorted(map(Path, dropped_files(event))))

    def _add_file_commands(self) -> None:
        add, standard, role = self.commands.add, QKeySequence.StandardKey, QAction.MenuRole
        add("File/open", "Open…", self._choose_files, standard.Open)
        add("File/open", "Open a Folder of Films…", self._choose_folder)
        recent = self.commands.add_menu("File/open", "Open Recent")
        recent.aboutToShow.connect(partial(self._list_recent, recent))
        add("File/open", "Open the Demo", self.open_demo)
        add("File/close", "Close Project", self.close_asked.emit, ["Ctrl+W", standard.Close], enabled=lambda: self.page)
        add("File/close", "Quit", self.close, "Ctrl+Q").setMenuRole(role.QuitRole)
        ask = partial(self.requests.add, [self.preferences_asked.emit])
        add("Edit/preferences", "Preferences…", ask, "Ctrl+,").setMenuRole(role.PreferencesRole)

    def _add_view_commands(self) -> None:
        def choose(appearance: str) -> None:
            self.preferences.setValue("appearance", appearance)
            self.follow_appearance()

        menu = self.commands.add_menu("View/window", "Appearance")
        group = QActionGroup(menu)
        for appearance in APPEARANCES:
            action = group.addAction(menu.addAction(appearance, partial(choose, appearance)))
            action.setCheckable(True)
            action.setChecked(appearance == self.preferences.get("appearance", "System"))
        self.commands.add(
            "View/window",
            "Full Screen",
            lambda: self.setWindowState(self.windowState() ^ Qt.WindowState.WindowFullScreen),
            [QKeySequence.StandardKey.FullScreen, "F11"],
            checked=self.isFullScreen,
        )

    def _choose_files(self) -> None:
        kinds = file_kinds("Films and projects", (".cast", *FILM_SUFFIXES))
        self._open_chosen(
            QFileDialog.getOpenFileNames(self, "Open a Film or Project", self.preferences.folder(), kinds)[0]
        )

    def _choose_folder(self) -> None:
        if folder := QFileDialog.getExistingDirectory(self, "Open a Folder of Films", self.preferences.folder()):
            self._open_chosen([folder])

    def _open_chosen(self, names: list[str]) -> None:
        if names:
            self.preferences.remember_folder(names[0])
            self.open(*sorted(map(Path, names)))

    def _list_recent(self, menu: QMenu) -> None:
        def forget() -> None:
            self.preferences.set_recent([])
            self.welcome.refresh()

        menu.clear()
        for project in self.preferences.recent:
            menu.addAction(menu_text(project.stem), partial(self.open, project))
        menu.addSeparator()
        menu.addAction("Clear the List", forget).setEnabled(bool(self.preferences.recent))
