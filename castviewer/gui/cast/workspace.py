"""The Cast workspace: its layout and its commands."""

from functools import partial

from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QStackedWidget, QWidget

from castviewer.api import Query
from castviewer.gui.cast.commands import accept_drops, add_edit_commands
from castviewer.gui.cast.first_picture import FirstPicture
from castviewer.gui.cast.fixes import Fixes
from castviewer.gui.cast.gallery_panel import GalleryPanel
from castviewer.gui.cast.history import HistoryPanel, Toast
from castviewer.gui.cast.people_panel import PeoplePanel
from castviewer.gui.cast.ranges import Ranges
from castviewer.gui.cast.together import TogetherPanel
from castviewer.gui.commands import Commands
from castviewer.gui.drawing import add_drawing_commands
from castviewer.gui.player.player import Player
from castviewer.gui.player.screen import SelectTool
from castviewer.gui.state.document import Document
from castviewer.gui.timeline.scenes import SceneCommands
from castviewer.gui.timeline.timeline import Timeline
from castviewer.gui.widgets.parts import STRETCH, Panel, column, named, row, splitter, tab_button, tool_button

_SAME_APPEARANCE_SECONDS = 0.5


class CastWorkspace(QWidget):
    def __init__(self, document: Document, commands: Commands) -> None:
        super().__init__()
        self._document = document
        self._commands = commands
        self.people = PeoplePanel(document)
        self.player = Player(document, document.playhead)
        self.player.add_controls(commands)
        self.player.view.tools.append(SelectTool())
        self._first_picture = FirstPicture(document, self.player.playback)
        self.timeline = Timeline(document, commands)
        self.gallery = GalleryPanel(document)
        self.together = TogetherPanel(document)
        self.history = HistoryPanel(document)
        self.side = SidePanel(commands, self.gallery, self.together, self.history)
        self.ranges = Ranges(document, self.timeline, commands)
        self.scenes = SceneCommands(document, self.timeline, commands)
        self.fixes = Fixes(self, document, self.gallery)
        self.toast = Toast(self.player.view, document)
        self._offered_moment: tuple[int, float] | None = None
        for signal in (self.people.picked, self.timeline.name_clicked):
            signal.connect(self._show_best_moment)
        self.people.rows.named.connect(self.fixes.rename)
        accept_drops(document, self.fixes, self.people, self.gallery)
        down, across, stored = Qt.Orientation.Vertical, Qt.Orientation.Horizontal, document.preferences
        middle = splitter("cast-middle", down, {self.player: 420, self.timeline: 210}, stored)
        self.setLayout(column(splitter("cast", across, {self.people: 256, middle: 700, self.side: 316}, stored)))
        self.setFocusProxy(self.player)
        self._add_commands()
        self._add_list_commands()
        add_drawing_commands(self.player, document, commands)
        for context, widget, surface in (
            ("people", self.people.list, self.people.list.viewport()),
            ("tracks", self.gallery.tiles, self.gallery.tiles.viewport()),
            ("timeline", self.timeline, self.timeline.viewport()),
            ("player", self.player.view, self.player.view),
        ):
            widget.customContextMenuRequested.connect(partial(self._pop_up, context, surface))

    def _add_commands(self) -> None:
        document, view, add = self._document, self.player.view, partial(self._commands.add, owner=self)
        rename = add(
            "People/name",
            "Rename",
            self.people.rename,
            "F2",
            "pencil-simple",
            enabled=lambda: len(document.selection.persons(document.cast)) == 1,
            contexts=["people"],
        )
        add(
            "Tracks/name",
            "This Face Is…",
            self.fixes.name_face,
            "N",
            enabled=lambda: len(document.selection.tracks) == 1,
            contexts=["player", "tracks"],
        )
        view.track_opened.connect(self.fixes.name_face)
        shots = add(
            "People/name",
            "Find Their Shots",
            lambda: document.shots_asked.emit(Query(people=tuple(each.id for each in self.fixes.people))),
            "F",
            "film-strip",
            enabled=lambda: self.fixes.people,
            contexts=["people"],
        )
        shots.setIconText("Shots")
        self.gallery.add_beside_name(named(tool_button(shots, 16, labelled=True), "Find Their Shots"))
        fixing = add_edit_commands(self, self._commands, document, self.fixes)
        self.people.list.activated.connect(self.people.rename)
        add("Edit/search", "Search the Cast", self._search, QKeySequence.StandardKey.Find)
        add("Edit/selection", "Previous Person", partial(self.people.step, -1), "Alt+Up")
        add("Edit/selection", "Next Person", partial(self.people.step, 1), "Alt+Down")
        add(
            "Edit/selection",
            "Select Nobody",
            document.select,
            "Ctrl+Shift+A",
            enabled=lambda: document.selection.people,
        )
        step = partial(add, "Play/appearances", enabled=lambda: document.selection.people, contexts=["people"])
        earlier = step("Previous Appearance", partial(self._step_appearance, -1), "[", "arrow-line-left")
        later = step("Next Appearance", partial(self._step_appearance, 1), "]", "arrow-line-right")
        boxes = add(
            "View/player",
            "Show Boxes",
            self._toggle_boxes,
            "B",
            "bounding-box",
            checked=lambda: view.only is None,
            contexts=["player"],
        )
        self.player.tools.addWidget(tool_button(boxes))
        for word, action in {"Rename": rename, **fixing}.items():
            self.gallery.add_tool(word, action)
        for action in (earlier, later):
            self.gallery.steps.addWidget(tool_button(action))

    def _add_list_commands(self) -> None:
        document, add = self._document, partial(self._commands.add, owner=self)
        add("Edit/selection", "Go to Cast List or Gallery", self._switch_list, "F6")
        add("Edit/selection", "Deselect Tracks and Range", self._let_go, "Escape")
        add("View/panels", "Sort the Gallery Another Way", self._next_sort, "Shift+G")
        add(
            "View/panels",
            "Open or Close the Track",
            self.gallery.tiles.toggle_open,
            enabled=lambda: document.selection.tracks,
            contexts=["tracks"],
        )
        sort = add(
            "View/panels",
            "Sort the Cast by Screen Time",
            document.sort_people,
            icon="sort-descending",
            enabled=lambda: document.people != list(document.shown.people),
        )
        self.people.tools.addWidget(tool_button(sort, 16))

    def _show_best_moment(self) -> None:
        """Only if the picture is on nobody, or still where this last put it: the user's own place is kept."""
        document, playhead, people = self._document, self._document.playhead, self.fixes.people
        here = document.cast.tracks_at(playhead.film, playhead.time)
        is_free = (playhead.film, playhead.time) == self._offered_moment or not any(
            document.cast.person_of(track.id) for track in here
        )
        if len(people) == 1 and is_free and not self.player.playback.speed:
            document.show_person(people[0])
            self._offered_moment = playhead.film, playhead.time

    def _pop_up(self, context: str, surface: QWidget, point: QPoint) -> None:
        self._commands.pop_up(context, surface.mapToGlobal(point))

    def _search(self) -> None:
        self.people.search.setFocus()
        self.people.search.selectAll()

    def _toggle_boxes(self) -> None:
        view = self.player.view
        view.only = frozenset() if view.only is None else None
        view.update()

    def _switch_list(self) -> None:
        """Between the cast list, where edits are of whole people, and the gallery, where they are of tracks."""
        document, tiles = self._document, self.gallery.tiles
        if self.people.list.hasFocus() and tiles.tracks:
            self.side.show_panel(self.gallery)
            if not document.selection.tracks:
                tiles.setCurrentIndex(tiles.contents.index(0))
        else:
            document.select(document.selection.people)
            self.people.list.setFocus()

    def _let_go(self) -> None:
        self.ranges.mark()
        self._document.select(self._document.selection.people)

    def _next_sort(self) -> None:
        sort = self.gallery.sort
        sort.setCurrentIndex((sort.currentIndex() + 1) % sort.count())

    def _step_appearance(self, direction: int) -> None:
        document, playhead = self._document, self._document.playhead
        tracks = document.selection.gallery(document.shown)
        spans = document.cast.appearances(tracks, _SAME_APPEARANCE_SECONDS)
        self.player.step_to(sorted((film, start) for film in spans for start, _ in spans[film]), direction)
        here = [track.id for track in tracks if track.film == playhead.film and track.covers(playhead.time)]
        document.select(document.selection.people, here)


class SidePanel(Panel):
    def __init__(self, commands: Commands, gallery: QWidget, together: QWidget, history: QWidget) -> None:
        super().__init__()
        self._commands = commands
        self._stack = QStackedWidget()
        tabs = []
        for title, key, panel in (("Gallery", "G", gallery), ("Together", "W", together), ("History", "H", history)):
            self._stack.addWidget(panel)
            shown = partial(self._shows, panel)
            action = commands.add("View/panels", title, partial(self.show_panel, panel), key, owner=self, checked=shown)
            tabs.append(tab_button(action))
        self.setLayout(column(row(*tabs, STRETCH, margins=(12, 8, 12, 0), spacing=2), self._stack, spacing=2))

    def show_panel(self, panel: QWidget) -> None:
        self._stack.setCurrentWidget(panel)
        panel.setFocus()
        self._commands.refresh()

    def _shows(self, panel: QWidget) -> bool:
        return self._stack.currentWidget() is panel
