"""The Shots workspace: its layout and its commands."""

from collections.abc import Callable
from functools import partial
from itertools import filterfalse

from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QKeySequence, QShowEvent, QUndoStack
from PySide6.QtWidgets import QCompleter, QLineEdit, QSizePolicy, QWidget

from castviewer.api import MAX_NAME, Excerpt, Query, Shot
from castviewer.common.wording import counted, duration_text
from castviewer.gui.commands import Commands
from castviewer.gui.exporting import ask_to_export
from castviewer.gui.look.painting import Empty
from castviewer.gui.player.player import Player
from castviewer.gui.shots.grid import ShotGrid, timecodes
from castviewer.gui.shots.results import Results
from castviewer.gui.shots.search_panel import SearchPanel
from castviewer.gui.shots.trim_bar import TrimBar
from castviewer.gui.state.document import Document
from castviewer.gui.widgets.dialog import Dialog
from castviewer.gui.widgets.parts import Label, Panel, ShortLabel, column, named, row, splitter, tool_button

_WORDS_ADVICE = "Words are found in subtitles: an SRT, VTT or ASS file named like the film, or a text track inside it."


class ShotsWorkspace(QWidget):
    def __init__(self, document: Document, commands: Commands) -> None:
        super().__init__()
        self._document = document
        self._commands = commands
        self._current: Excerpt | None = None  # the shot in the player
        self._query = Query()  # that of the shots in the grid
        self.results = Results(document, self)
        self.search = SearchPanel(document, self.results)
        self.grid = ShotGrid(document, self.results)
        self.player = Player(document)
        self.player.view.only = frozenset()
        self.trim_bar = TrimBar(self.player.playback)
        self.trim_bar.setFocusPolicy(Qt.FocusPolicy.ClickFocus)  # which frees the arrow keys to step by frames
        self.player.add_controls(commands, self.trim_bar)
        self.title, self.totals = ShortLabel(role="title"), ShortLabel(role="caption")
        self._names, self._place = ShortLabel(role="heading"), ShortLabel(role="caption")
        self.words = Label(wrap=True)
        self.words.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.words.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        heading = row(column(self.title, self.totals, spacing=0), margins=(16, 8, 10, 0), spacing=2)
        heading.setStretch(0, 1)
        for tool in self._add_commands():
            heading.addWidget(tool)
        facts = column(self._names, self._place, 4, self.words, margins=(16, 6, 16, 12), spacing=2)
        facts.setStretch(3, 1)
        viewer = column(self.player, facts, spacing=0)
        viewer.setStretch(0, 3)
        viewer.setStretch(1, 2)
        panels: dict[QWidget, int] = {
            self.search: 250,
            Panel(column(heading, self.grid, spacing=6)): 640,
            Panel(viewer): 390,
        }
        self.setLayout(column(splitter("shots", Qt.Orientation.Horizontal, panels, document.preferences)))
        self.setFocusProxy(self.grid)
        self.search.words.returnPressed.connect(self.grid.setFocus)
        self.results.changed.connect(self._show_results)
        self.grid.chosen.connect(self._choose)
        self.grid.activated.connect(self._play_chosen)
        self.grid.customContextMenuRequested.connect(self._pop_up)
        self.trim_bar.trimmed.connect(self._trim)
        self.player.playback.reached.connect(self._follow_playing)
        document.cast_changed.connect(self._follow_cast)

    @property
    def undo_stack(self) -> QUndoStack | None:
        """Steps that Undo takes back before the project's edits."""
        return self.results.steps if self.results.bin is None else None

    @property
    def shot(self) -> Shot | None:
        """The one in the player."""
        return self.results.shots.get(self._current) if self._current else None

    def showEvent(self, event: QShowEvent) -> None:
        self.grid.stills.retry()
        self.results.refresh()

    def _add_commands(self) -> list[QWidget]:
        results, grid = self.results, self.grid
        add = partial(self._commands.add, owner=self)
        on_list = partial(add, "Shots/list", enabled=lambda: results.has_ticked)
        on_chosen = partial(add, "Shots/chosen", enabled=lambda: self.shot, contexts=["shots"])
        add("Edit/search", "Search the Words", self._focus_words, QKeySequence.StandardKey.Find)
        play = on_list("Play All", self._play_all, "Shift+Space", "play")
        alone = on_list("Play Full Screen", self._play_full_screen, "F", "corners-out")
        keep = on_list("Keep as a Bin…", partial(BinDialog, self, self._document, results.keep), "B", "tray")
        export = on_list("Export These Shots…", self._export, "Ctrl+Shift+X", "export")
        add("Shots/list", "Remove This Bin", self._remove_bin, enabled=lambda: results.bin)
        on_chosen(self._tick_text, lambda: results.toggle(grid.selected_keys()), ["X", "Delete", "Backspace"])
        on_chosen("Start the Shot Here", partial(self.trim_bar.trim_to_playhead, "start"), "I")
        on_chosen("End the Shot Here", partial(self.trim_bar.trim_to_playhead, "end"), "O")
        on_chosen("Move Earlier", partial(self._nudge, -1), "Alt+Left")
        on_chosen("Move Later", partial(self._nudge, 1), "Alt+Right")
        on_chosen("Show in Cast", self._show_in_cast, "Ctrl+Return")
        keep.setIconText("Keep as a Bin")
        export.setIconText("Export These")
        self.player.tools.addWidget(tool_button(alone))
        return [tool_button(action, 16, labelled=True) for action in (play, keep, export)]

    def _follow_cast(self) -> None:
        if self.isVisible():
            self.results.refresh()

    def _show_results(self) -> None:
        results, grid = self.results, self.grid
        if results.shots is not grid.contents.items:
            is_new = grid.contents.items.keys().isdisjoint(results.shots)
            is_same_search, self._query = results.query == self._query, results.query
            grid.show_items(results.shots, grid.selected_keys() if is_same_search else [self._current])
            if self.shot is None:
                self.player.playback.pause()
                self._choose(self._successor())
                if self._current and not is_new:
                    grid.scrollTo(grid.index_of(self._current))
                else:
                    grid.scrollToTop()
        ticked, count = results.ticked, counted(len(results.shots), "shot")
        seconds = duration_text(sum(end - start for _, start, end in ticked))
        self.title.setText(results.bin or count)
        part = f"{len(ticked):,} ticked" if len(ticked) < len(results.shots) else count if results.bin else ""
        self.totals.setText("  ·  ".join(filter(None, [part, seconds])))
        grid.empty = self._why_empty()
        grid.viewport().update()
        self._show_current()

    def _successor(self) -> list[Excerpt]:
        """What the player turns to when its shot has left the list: that shot as trimmed, or else the first."""
        old, listed = self._current, self.results.shots
        same = (
            each for each in listed if old and each.film == old.film and each.start < old.end and old.start < each.end
        )
        return [found] if (found := next(same, None) or next(iter(listed), None)) else []

    def _why_empty(self) -> Empty:
        if self.results.is_searching:
            return Empty("magnifying-glass", "Searching…")
        if self.results.bin is not None:
            return Empty("tray", "This bin is empty")
        advice = _WORDS_ADVICE if self.results.query.says else "Ask for fewer people, or another size."
        return Empty("film-strip", "No such shot", advice)

    def _choose(self, chosen: list[Excerpt]) -> None:
        if len(chosen) == 1 and chosen[0] != self._current:
            self._current = chosen[0]
            self.grid.show_selection(chosen)
            self.player.playhead.seek(chosen[0].start, chosen[0].film)
            self._show_current()

    def _follow_playing(self, excerpt: Excerpt) -> None:
        self._current = excerpt
        self.grid.show_selection([excerpt], reveal=True)
        self._show_current()

    def _show_current(self) -> None:
        """Playing goes on from this shot through the ticked ones that follow it."""
        shot, listed, unticked = self.shot, self.grid.contents, self.results.unticked
        later = listed.keys[listed.rows[shot.excerpt] + 1 :] if shot else []
        later = list(filterfalse(unticked.__contains__, later)) if unticked else later
        self.player.playback.keep_to([shot.excerpt, *later] if shot else [])
        self.trim_bar.show_shot(shot)
        self._names.setText(", ".join(person.name for person in shot.people) if shot else "")
        self._place.setText(f"{shot.film.name}  ·  {timecodes(shot)}" if shot else "")
        self.words.setText(shot.words if shot else "")
        self._commands.refresh()

    def _play_chosen(self) -> None:
        self._play_from(self.grid.contents.keys[self.grid.currentIndex().row()])

    def _play_all(self) -> None:
        self._play_from(self.results.ticked[0])

    def _play_full_screen(self) -> None:
        self.player.fill_the_screen()
        self._play_from(self._current if self.shot and self._current else self.results.ticked[0])

    def _play_from(self, excerpt: Excerpt) -> None:
        self.player.playhead.seek(excerpt.start, excerpt.film)
        self._follow_playing(excerpt)
        self.player.playback.play()

    def _trim(self, old: Excerpt, new: Excerpt) -> None:
        self._current = new
        self.results.trim(old, new)
        self.grid.show_selection([new])

    def _tick_text(self) -> str:
        chosen = self.grid.selected_keys()
        return "Tick" if chosen and self.results.unticked.issuperset(chosen) else "Untick"

    def _nudge(self, direction: int) -> None:
        if chosen := self.grid.selected_keys():
            rows = [self.grid.contents.rows[each] for each in chosen]
            self.results.move(chosen, max(rows) + 2 if direction > 0 else max(min(rows) - 1, 0))
            self.grid.scrollTo(self.grid.index_of(chosen[0]))

    def _export(self) -> None:
        results = self.results
        sought = (person.name for id in results.query.people if (person := self._document.cast.find_person(int(id))))
        ask_to_export(self, self._document, Query(excerpts=results.ticked), results.bin or " and ".join(sought))

    def _remove_bin(self) -> None:
        if name := self.results.bin:
            self._document.edit(lambda edit: edit.remove_bin(name))

    def _show_in_cast(self) -> None:
        self._document.playhead.seek(self.player.playhead.time, self.player.playhead.film)
        self._document.cast_workspace_asked.emit()

    def _focus_words(self) -> None:
        self.search.words.setFocus()
        self.search.words.selectAll()

    def _pop_up(self, point: QPoint) -> None:
        self._commands.pop_up("shots", self.grid.viewport().mapToGlobal(point))


class BinDialog(Dialog):
    def __init__(self, parent: QWidget, document: Document, keep: Callable[[str], None]) -> None:
        advice = "The ticked shots are kept in the project, as you have trimmed and ordered them."
        super().__init__(parent, "Keep as a Bin", advice, "Keep")
        self._cast = document.cast
        self.name = named(QLineEdit(placeholderText="Name", maxLength=MAX_NAME), "Name of the bin")
        self.name.setCompleter(
            QCompleter(list(document.cast.bins), self, caseSensitivity=Qt.CaseSensitivity.CaseInsensitive)
        )
        self.name.textChanged.connect(self._follow_name)
        self.accepted.connect(lambda: keep(self.name.text()))
        self._follow_name()
        self.show_parts(self.name, focus=self.name, width=440)

    def _follow_name(self) -> None:
        self.yes.setEnabled(bool(self.name.text().strip()))
        self.yes.setText("Add to That Bin" if self._cast.find_bin(self.name.text()) else "Keep")
