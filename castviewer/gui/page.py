"""An open project: the bar with the workspace switcher, and the workspaces under it."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QTimer, Signal
from PySide6.QtGui import QKeySequence, QResizeEvent, QUndoStack
from PySide6.QtWidgets import QFileDialog, QStackedWidget, QToolButton, QWidget

from castviewer.api import Editor, Query, has_built_in_models
from castviewer.common.wording import clock_text, counted
from castviewer.gui.cast.naming import NamingPage
from castviewer.gui.cast.workspace import CastWorkspace
from castviewer.gui.commands import Commands, Keys
from castviewer.gui.distances.workspace import DistancesWorkspace
from castviewer.gui.erasing import add_erase_command
from castviewer.gui.exporting import add_export_commands
from castviewer.gui.figures.workspace import FiguresWorkspace
from castviewer.gui.films.actions import add_film_commands
from castviewer.gui.films.workspace import FilmsWorkspace
from castviewer.gui.finding import add_finding_commands
from castviewer.gui.job_status import JobStatus
from castviewer.gui.landmarks.workspace import LandmarksWorkspace
from castviewer.gui.review.workspace import ReviewWorkspace
from castviewer.gui.scope import ScopeChoice
from castviewer.gui.shots.workspace import ShotsWorkspace
from castviewer.gui.state.document import Document
from castviewer.gui.widgets.parts import STRETCH, Panel, ShortLabel, column, row, show_label, tab_button, tool_button

WORKSPACES: dict[str, tuple[str, Callable[[Document, Commands], QWidget]]] = {
    "Cast": ("users", CastWorkspace),
    "Review": ("check-circle", ReviewWorkspace),
    "Shots": ("film-strip", ShotsWorkspace),
    "Figures": ("chart-bar", FiguresWorkspace),
    "Films": ("stack", FilmsWorkspace),
    "Distances": ("grid-four", DistancesWorkspace),
    "Landmarks": ("crosshair", LandmarksWorkspace),
}
"""By title, in the switcher's order: the icon, and the widget that is built when it is first shown."""

_NAMING = "Names"  # a page of Cast that takes the whole window
_FOR_RESEARCH = ("Distances", "Landmarks")  # few need them, so they stand apart
_WITH_FOOT_BUTTONS = ("Review", "Landmarks")
_ROOM_FOR_ALL_TITLES = 1560  # in a narrower window those two are icons
_LONGEST_EDIT_TITLE = 60


class ProjectPage(QWidget):
    workspace_left = Signal()
    foot_changed = Signal(bool)  # whether the workspace that shows has buttons there

    def __init__(self, document: Document, commands: Commands) -> None:
        super().__init__()
        self.document = document
        self.current = ""  # the title of the workspace that shows
        self.films = ScopeChoice(document)
        self.status = JobStatus(document.jobs)
        self._tools = row(spacing=4)
        self._commands = commands
        self._built: dict[str, QWidget] = {}
        self._stack = QStackedWidget()
        self._title, self.facts = ShortLabel(role="heading"), ShortLabel(role="caption")
        self._switcher = row(spacing=2)
        self._research_tabs: list[QToolButton] = []
        left = row(column(STRETCH, self._title, self.facts, STRETCH, spacing=0), self.films)
        left.setStretch(0, 1)
        left.setStretch(1, 1)
        bar = row(left, self._switcher, row(STRETCH, self.status, self._tools), margins=(16, 0, 12, 0), spacing=16)
        bar.setStretch(0, 1)
        bar.setStretch(2, 1)
        top = Panel(bar, "bar")
        top.setFixedHeight(52)
        self.setLayout(column(top, self._stack, spacing=0))

    def start(self) -> None:
        """Add the project's commands and show the first workspace, once the page is the window's."""
        commands, document = self._commands, self.document
        for number, (title, (icon, _)) in enumerate(WORKSPACES.items(), 1):
            show, is_shown = partial(self.show_workspace, title), partial(self._is_current, title)
            action = commands.add("View/workspaces", title, show, f"Ctrl+{number}", icon, self, checked=is_shown)
            if title == _FOR_RESEARCH[0]:
                self._switcher.addWidget(Panel(role="divider"))
            self._switcher.addWidget(tab := tab_button(action, labelled=True))
            if title in _FOR_RESEARCH:
                self._research_tabs.append(tab)
        self._fit_tabs()
        naming = partial(self.show_workspace, _NAMING)
        commands.add(
            "People/name", "Name Everyone", naming, "Ctrl+Shift+N", owner=self, enabled=lambda: document.cast.people
        )
        document.naming_asked.connect(naming)
        document.notices.models_folder_asked.connect(self._choose_models_folder)
        self.show_workspace("Cast")
        self._add_history_commands()
        self._add_analysis_commands()
        add_film_commands(self, document, commands)
        add_finding_commands(self, document, commands)
        add_erase_command(self, document, commands)
        self._tools.addWidget(tool_button(add_export_commands(self, document, commands), labelled=True))
        document.shots_asked.connect(self._show_shots)
        document.person_page_asked.connect(self._show_person_page)
        document.chart_asked.connect(self._show_chart)
        document.cast_workspace_asked.connect(partial(self.show_workspace, "Cast"))
        for signal in (document.cast_changed, document.playhead.film_changed):
            signal.connect(self._show_films)
        for signal in (document.selection_changed, document.analysis.changed):
            signal.connect(commands.refresh)
        self._show_films()

    def workspace(self, title: str) -> QWidget:
        """That workspace, built if need be."""
        if title not in self._built:
            build = NamingPage if title == _NAMING else WORKSPACES[title][1]
            self._built[title] = build(self.document, self._commands)
            self._stack.addWidget(self._built[title])
        return self._built[title]

    def show_workspace(self, title: str) -> None:
        if title not in self._built:
            self.document.workers.give_way()
            self._stack.setUpdatesEnabled(False)  # building and painting in one turn would hold the window too long
            QTimer.singleShot(1, self, partial(self._stack.setUpdatesEnabled, True))
        if self.current not in ("", title):
            self.workspace_left.emit()
        self.current = title
        self.foot_changed.emit(title in _WITH_FOOT_BUTTONS)
        self._stack.setCurrentWidget(self.workspace(title))
        self.workspace(title).setFocus()
        self._commands.refresh()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit_tabs()

    def _fit_tabs(self) -> None:
        for tab in self._research_tabs:
            show_label(tab, self.width() >= _ROOM_FOR_ALL_TITLES)

    def _choose_models_folder(self) -> None:
        if folder := QFileDialog.getExistingDirectory(self, "Choose the Folder with YuNet and SFace"):
            self.document.analysis.again_from(folder)

    def _show_shots(self, query: Query) -> None:
        shots = self.workspace("Shots")
        assert isinstance(shots, ShotsWorkspace)
        shots.results.search(query)
        self.show_workspace("Shots")

    def _show_person_page(self, person: int) -> None:
        films = self.workspace("Films")
        assert isinstance(films, FilmsWorkspace)
        films.show_person(person)
        self.show_workspace("Films")

    def _show_chart(self, name: str) -> None:
        figures = self.workspace("Figures")
        assert isinstance(figures, FiguresWorkspace)
        figures.show_chart(name)
        self.show_workspace("Figures")

    def _is_current(self, title: str) -> bool:
        return title == ("Cast" if self.current == _NAMING else self.current)

    def _add_history_commands(self) -> None:
        """A workspace may have an `undo_stack` of steps that are not saved. Those are undone first."""
        document, add = self.document, partial(self._commands.add, "Edit/history", owner=self)
        no_steps = QUndoStack(self)

        def steps() -> QUndoStack:
            stack = getattr(self._stack.currentWidget(), "undo_stack", None)
            return no_steps if stack is None else stack

        def undone_next() -> str:
            return steps().undoText() or "".join(edit.title for edit in document.cast.history.done[-1:])

        def redone_next() -> str:
            return steps().redoText() or "".join(edit.title for edit in document.cast.history.undone[:1])

        def undo() -> None:
            if steps().canUndo():
                steps().undo()
            else:
                document.edit(Editor.undo)

        def redo() -> None:
            if steps().canRedo():
                steps().redo()
            else:
                document.edit(Editor.redo)

        def add_step(word: str, title: Callable[[], str], step: Callable[[], None], keys: list[Keys]) -> None:
            action = add(lambda: f"{word} {title()[:_LONGEST_EDIT_TITLE]}".strip(), step, keys, enabled=title)
            action.setWhatsThis(word)  # its name in the list of shortcuts

        add_step("Undo", undone_next, undo, [QKeySequence.StandardKey.Undo])
        add_step("Redo", redone_next, redo, ["Ctrl+Shift+Z", QKeySequence.StandardKey.Redo])

    def _add_analysis_commands(self) -> None:
        document, session, analysis = self.document, self.document.session, self.document.analysis
        add = partial(self._commands.add, "File/analysis", owner=self)

        def can_resume() -> bool:
            return not (analysis.is_running or analysis.is_finished)

        add("Stop the Analysis", document.jobs.cancel, "Ctrl+.", enabled=lambda: analysis.is_running)
        add("Resume the Analysis", analysis.resume, "Ctrl+R", enabled=can_resume)
        add("Analyse Again", analysis.again, enabled=lambda: not analysis.is_running)
        self._commands.add(
            "People/regroup",
            "Regroup",
            lambda: document.proposals.regroup(session.method, session.people_wanted),
            "Ctrl+G",
            owner=self,
            enabled=lambda: document.cast.final and not analysis.is_running,
        )

    def _show_films(self) -> None:
        document, film = self.document, self.document.film
        count = len(document.cast.films)
        self.films.refresh()
        self._title.setText(document.title)
        if count > 1 or not film:  # the list of films leaves no room for more
            facts = [counted(count, "film")]
        else:
            facts = [clock_text(film.duration), f"{film.width} × {film.height}", f"{round(film.rate, 3):g} fps"]
        if has_built_in_models(document.cast):
            facts.insert(0, "Built-in models")
        if locked := len(document.cast.verdicts.locked):
            facts.append(f"{locked:,} locked" if count > 1 else "Locked")
        self.facts.setText("  ·  ".join(facts))
        self.window().setWindowTitle(f"{document.title.replace('[*]', '[*][*]')} – castviewer")
        self._commands.refresh()
