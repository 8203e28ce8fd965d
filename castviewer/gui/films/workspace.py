"""The Films workspace: the queue, and who is in which film."""

from functools import partial

from PySide6.QtCore import QModelIndex, Qt, QTimer
from PySide6.QtGui import QCursor, QDragEnterEvent, QDropEvent, QKeySequence, QShowEvent

from castviewer.api import Cast
from castviewer.common.clock import duration_text
from castviewer.gui.commands import Commands
from castviewer.gui.films.actions import FilmActions
from castviewer.gui.films.table import FilmTable, Row, rows_of
from castviewer.gui.look.wording import counted
from castviewer.gui.state.document import Document
from castviewer.gui.widgets.parts import Label, Panel, ShortLabel, button, column, dropped_files, row, tool_button

_REFRESH_MILLISECONDS = 250  # a scan changes the cast many times a second


class FilmsWorkspace(Panel):
    def __init__(self, document: Document, commands: Commands) -> None:
        super().__init__()
        self._commands = commands
        self._document = document
        self._actions = actions = FilmActions(document, self)
        self._worker = document.worker("films", self)
        self._paths: object = None  # those that were last looked for
        self._missing: set[int] = set()
        self._is_loading = False
        self.table = FilmTable(document.thumbnails)
        self.summary = ShortLabel(role="muted")
        self._find = button("Find Missing Films…", actions.choose_where_lost, "quiet")
        self._find.hide()
        add = partial(commands.add, "File/films", owner=self, contexts=["films"])
        lock = add(
            lambda: "Unlock" if self._are_locked() else "Lock",
            self._toggle_lock,
            "L",
            "lock-simple",
            enabled=lambda: (chosen := self.table.chosen) and all(each.film.is_scanned for each in chosen),
        )
        remove = add(
            "Remove…",
            lambda: actions.ask_to_remove(self._chosen()),
            [QKeySequence.StandardKey.Delete, "Backspace"],
            "trash",
            enabled=self._chosen,
        )
        bar = row(
            button("Add Films…", actions.choose_files, "primary", "plus"),
            button("Add a Folder…", actions.choose_folder, icon_name="folder-open"),
            8,
            self.summary,
            self._find,
            *(tool_button(action, labelled=True) for action in (lock, remove)),
            margins=(16, 12, 12, 4),
        )
        bar.setStretchFactor(self.summary, 1)
        advice = (
            "Drop films or a folder here to add them. Lock a finished film, and later ones never change its figures."
        )
        self.setLayout(
            column(bar, self.table, row(Label(advice, "caption", wrap=True), margins=(16, 8, 16, 10)), spacing=0)
        )
        self.setFocusProxy(self.table)
        self.setAcceptDrops(True)
        self._soon = QTimer(self, singleShot=True, interval=_REFRESH_MILLISECONDS)
        self._soon.timeout.connect(self._load)
        document.cast_changed.connect(self._load)
        self.table.selectionModel().selectionChanged.connect(commands.refresh)
        self.table.activated.connect(self._watch)
        self.table.verticalHeader().sectionDoubleClicked.connect(
            lambda at: self._watch(self.table.contents.index(at, 0))
        )
        for view in (self.table, self.table.verticalHeader()):
            view.customContextMenuRequested.connect(lambda: commands.pop_up("films", QCursor.pos()))

    def showEvent(self, event: QShowEvent) -> None:
        self._paths = None  # a drive may have come or gone
        self._load()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        """A project goes on to the window, which opens it."""
        paths = dropped_files(event)
        event.setAccepted(bool(paths) and not paths[0].lower().endswith(".cast"))

    def dropEvent(self, event: QDropEvent) -> None:
        event.setDropAction(Qt.DropAction.CopyAction)
        event.accept()
        self._actions.add(dropped_files(event))

    def _chosen(self) -> list[int]:
        return [each.film.id for each in self.table.chosen if each.film.id in self._document.cast.films]

    def _are_locked(self) -> bool:
        return bool(chosen := self.table.chosen) and all(each.is_locked for each in chosen)

    def _toggle_lock(self) -> None:
        (self._actions.unlock if self._are_locked() else self._actions.lock)(self._chosen())

    def _watch(self, index: QModelIndex) -> None:
        """Go to the film in the Cast workspace, at that person's first appearance."""
        document, contents = self._document, self.table.contents
        film, person = contents.rows[index.row()].film.id, contents.columns[index.column()]
        if person and (track := next((track for track in person.tracks if track.film == film), None)):
            document.select([person.id])
            document.show_track(track)
        else:
            document.playhead.seek(0.0, film)
        document.cast_workspace_asked.emit()

    def _load(self) -> None:
        if not self.isVisible():
            return
        if self._is_loading:
            self._soon.start()
            return
        self._is_loading = True
        self._worker.submit(partial(self._work_out, cast := self._document.cast), partial(self._show, cast))

    def _work_out(self, cast: Cast) -> list[Row]:
        paths = [film.path for film in cast.films.values()]
        if paths != self._paths:
            self._paths, self._missing = paths, set(self._document.session.films.missing())
        return rows_of(cast, self._missing)

    def _show(self, cast: Cast, rows: list[Row]) -> None:
        self._is_loading = False
        self.table.show_rows(rows, list(cast.people))
        facts = [counted(len(rows), "film"), duration_text(sum(each.film.duration for each in rows))]
        facts.append(counted(len(cast.people), "person", "people"))
        if waiting := sum(not each.film.is_scanned for each in rows):
            facts.append(f"{waiting:,} still to scan")
        self.summary.setText("  ·  ".join(facts) if rows else "")
        self._find.setVisible(any(each.is_missing for each in rows))
        self._commands.refresh()
