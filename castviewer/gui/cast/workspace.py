"""The Cast workspace: its layout and its commands."""

from functools import partial

from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QWidget

from castviewer.gui.cast.gallery_panel import GalleryPanel
from castviewer.gui.cast.people_panel import PeoplePanel
from castviewer.gui.player.player import Player
from castviewer.gui.player.screen import SelectTool
from castviewer.gui.timeline.timeline import Timeline
from castviewer.gui.widgets.parts import column, tool_button
from castviewer.gui.widgets.splitter import splitter
from castviewer.gui.window import Window

_SAME_APPEARANCE_SECONDS = 0.5


class CastWorkspace(QWidget):
    """Features reach its `people`, `player`, `timeline` and `gallery` through `page.workspace("Cast")`."""

    def __init__(self, window: Window) -> None:
        super().__init__()
        self._document = document = window.document
        self._commands = window.commands
        self.people = PeoplePanel(document)
        self.player = Player(document, document.playhead)
        self.player.add_controls(window.commands)
        self.player.view.tools.append(SelectTool())
        self.timeline = Timeline(document, window.commands)
        self.gallery = GalleryPanel(document)
        down, across, stored = Qt.Orientation.Vertical, Qt.Orientation.Horizontal, window.preferences
        middle = splitter("cast-middle", down, {self.player: 420, self.timeline: 210}, self.player, stored)
        self.setLayout(
            column(splitter("cast", across, {self.people: 256, middle: 700, self.gallery: 316}, middle, stored))
        )
        self.setFocusProxy(self.player)
        self._add_commands()
        for context, widget, surface in (
            ("people", self.people.list, self.people.list.viewport()),
            ("tracks", self.gallery.tiles, self.gallery.tiles.viewport()),
            ("timeline", self.timeline, self.timeline.viewport()),
            ("player", self.player.view, self.player.view),
        ):
            widget.customContextMenuRequested.connect(partial(self._pop_up, context, surface))
        document.analysis.changed.connect(self._choose_lead)
        self._choose_lead()

    def _choose_lead(self) -> None:
        document = self._document
        if document.cast.people and not document.selection.people:
            document.select([document.cast.people[0].id])

    def _add_commands(self) -> None:
        document, view, add = self._document, self.player.view, partial(self._commands.add, owner=self)
        rename = add(
            "People/name",
            "Rename",
            self.people.rename,
            "F2",
            "pencil-simple",
            enabled=lambda: len(document.selection.persons(document.cast)) == 1,
            contexts=["people", "player"],
        )
        self.people.list.activated.connect(self.people.rename)
        add("People/find", "Search the Cast", self._search, QKeySequence.StandardKey.Find)
        add("People/find", "Previous Person", partial(self._step_person, -1), "Alt+Up")
        add("People/find", "Next Person", partial(self._step_person, 1), "Alt+Down")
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
        self.gallery.tools.addWidget(tool_button(rename, 16, labelled=True))
        self.gallery.tools.addStretch()
        self.gallery.tools.addWidget(tool_button(earlier))
        self.gallery.tools.addWidget(tool_button(later))

    def _pop_up(self, context: str, surface: QWidget, point: QPoint) -> None:
        self._commands.pop_up(context, surface.mapToGlobal(point))

    def _search(self) -> None:
        self.people.search.setFocus()
        self.people.search.selectAll()

    def _toggle_boxes(self) -> None:
        view = self.player.view
        view.only = frozenset() if view.only is None else None
        view.update()

    def _step_person(self, direction: int) -> None:
        listed, chosen = self.people.list.contents, self._document.selection.people
        place = listed.rows[chosen[-1]] + direction if chosen and chosen[-1] in listed.rows else 0
        if 0 <= place < len(listed.keys):
            self._document.select([listed.keys[place]])

    def _step_appearance(self, direction: int) -> None:
        document, playhead = self._document, self._document.playhead
        tracks = document.selection.gallery(document.cast)
        spans = document.cast.appearances(tracks, _SAME_APPEARANCE_SECONDS)
        self.player.step_to(sorted((film, start) for film in spans for start, _ in spans[film]), direction)
        here = [track.id for track in tracks if track.film == playhead.film and track.covers(playhead.time)]
        document.select(document.selection.people, here)


def build(window: Window) -> QWidget:
    return CastWorkspace(window)
