"""An open project: the bar with the workspace switcher, and the workspaces under it."""

from __future__ import annotations

from functools import partial
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QComboBox, QStackedWidget, QWidget

from castviewer.clock import clock_text
from castviewer.gui import registry
from castviewer.gui.look.wording import counted
from castviewer.gui.shell.job_status import JobStatus
from castviewer.gui.state.document import Document
from castviewer.gui.widgets.parts import (
    ARROW_KEYS,
    STRETCH,
    Panel,
    ShortLabel,
    column,
    keep_keys,
    named,
    row,
    tool_button,
)
from castviewer.project.film_summaries import film_labels

if TYPE_CHECKING:
    from castviewer.gui.window import Window


class ProjectPage(QWidget):
    def __init__(self, window: Window, document: Document) -> None:
        super().__init__()
        self.document = document
        self.current = ""  # the title of the workspace that shows
        self.films = named(QComboBox(minimumContentsLength=18), "Film")
        self.films.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.films.setMinimumWidth(100)  # or the bar would widen a small window while a job runs
        self.films.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.films.activated.connect(lambda: document.playhead.seek(0.0, self.films.currentData()))
        keep_keys(self.films, Qt.Key.Key_Space, *ARROW_KEYS)
        self.status = JobStatus(document.jobs)
        self.tools = row(spacing=4)  # features may add buttons here, at the bar's right end
        self._window = window
        self._built: dict[str, QWidget] = {}
        self._listed: list[tuple[int, Path]] = []
        self._stack = QStackedWidget()
        self._title, self.facts = ShortLabel(role="heading"), ShortLabel(role="caption")
        self._switcher = row(spacing=2)
        left = row(column(STRETCH, self._title, self.facts, STRETCH, spacing=0), self.films)
        bar = row(left, self._switcher, row(STRETCH, self.status, self.tools), margins=(16, 0, 12, 0), spacing=16)
        bar.setStretch(0, 1)
        bar.setStretch(2, 1)
        top = Panel(bar, "bar")
        top.setFixedHeight(52)
        self.setLayout(column(top, self._stack, spacing=0))

    def start(self) -> None:
        """Add the project's commands and show the first workspace, once the page is the window's."""
        window, document = self._window, self.document
        for number, workspace in enumerate(registry.WORKSPACES, 1):
            action = window.commands.add(
                "View/workspaces",
                workspace.title,
                partial(self.show_workspace, workspace.title),
                f"Ctrl+{number}",
                workspace.icon,
                owner=self,
                checked=partial(self._is_current, workspace.title),
            )
            tab = tool_button(action, labelled=True)
            tab.setProperty("role", "tab")
            self._switcher.addWidget(tab)
        self.show_workspace(registry.WORKSPACES[0].title)
        for feature in registry.PROJECT_FEATURES:
            import_module(f"castviewer.gui.{feature}").install(window, self)
        for signal in (document.cast_changed, document.playhead.film_changed):
            signal.connect(self._show_films)
        for signal in (document.selection_changed, document.analysis.changed):
            signal.connect(window.commands.refresh)
        self._show_films()

    def workspace(self, title: str) -> QWidget:
        """That workspace, built if need be."""
        if title not in self._built:
            module = next(each.module for each in registry.WORKSPACES if each.title == title)
            self._built[title] = import_module(f"castviewer.gui.{module}").build(self._window)
            self._stack.addWidget(self._built[title])
        return self._built[title]

    def show_workspace(self, title: str) -> None:
        if title not in self._built:
            self.document.workers.give_way()
        self.current = title
        self._stack.setCurrentWidget(self.workspace(title))
        self.workspace(title).setFocus()
        self._window.commands.refresh()

    def _is_current(self, title: str) -> bool:
        return title == self.current

    def _show_films(self) -> None:
        document, film = self.document, self.document.film
        listed = [(each.id, each.path) for each in document.cast.films.values()]
        if listed != self._listed:
            self._listed = listed
            self.films.clear()
            for id, name in film_labels(document.cast.films).items():
                self.films.addItem(name, id)
        self.films.setCurrentIndex(self.films.findData(document.playhead.film))
        self.films.setVisible(len(listed) > 1)
        self._title.setText(document.title)
        if len(listed) > 1 or not film:  # the list of films leaves no room for more
            facts = [counted(len(listed), "film")]
        else:
            facts = [clock_text(film.duration), f"{film.width} × {film.height}", f"{round(film.rate, 3):g} fps"]
        if locked := len(document.cast.verdicts.locked):
            facts.append(f"{locked:,} locked" if len(listed) > 1 else "Locked")
        self.facts.setText("  ·  ".join(facts))
        self._window.setWindowTitle(f"{document.title.replace('[*]', '[*][*]')} – castviewer")
        self._window.commands.refresh()
