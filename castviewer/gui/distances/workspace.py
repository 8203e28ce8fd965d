"""The Distances workspace: its layout and its commands."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QToolButton, QWidget

from castviewer.api import Track
from castviewer.gui.cast.history import Toast
from castviewer.gui.commands import Commands
from castviewer.gui.distances.controls import GroupingControls, choice
from castviewer.gui.distances.edits import CONTEXT, MatrixEdits
from castviewer.gui.distances.medoids import TITLE as MEDOIDS
from castviewer.gui.distances.medoids import MedoidGallery
from castviewer.gui.distances.pair import PairPanel
from castviewer.gui.distances.pane import Pane
from castviewer.gui.distances.positions import Positions
from castviewer.gui.distances.scoreboard import TITLE, can_score, show_scores
from castviewer.gui.distances.trial import Trial
from castviewer.gui.state.document import Document
from castviewer.gui.widgets.parts import STRETCH, Label, Panel, column, row, splitter, tool_button

_ORDERS = {"person": ("By person", ""), "time": ("By time", "")}
_ZOOM = 1.5


class DistancesWorkspace(QWidget):
    def __init__(self, document: Document, commands: Commands) -> None:
        super().__init__()
        self._commands = commands
        self._document = document
        self.trial = Trial(document)
        self.controls = GroupingControls(document, self.trial)
        self.order = choice("Order", _ORDERS)
        self.panes = first, second = Pane(document, self.trial), Pane(document, self.trial, "tangent/maps")
        self.positions = Positions(document)
        self.pair = PairPanel(document, self._show_in_film)
        self._picked: tuple[Pane, int, int] | None = None  # where, and which two tracks
        matrices = Panel(row(first, second, spacing=0))
        self._plot = Panel(
            column(
                row(Label("Position across the picture", "heading"), margins=(16, 8, 0, 0)), self.positions, spacing=0
            )
        )
        middle = splitter(
            "distances", Qt.Orientation.Vertical, {matrices: 520, self._plot: 170}, document.preferences, matrices
        )
        bar = row(self.controls, STRETCH, self.order, 4, *self._add_commands(), margins=(16, 7, 12, 7), spacing=4)
        self.edits = MatrixEdits(self, document, commands)
        self.pair.add_foot(self.edits)
        self.toast = Toast(first.chart, document)
        body = row(middle, self.pair, spacing=0)
        body.setStretch(0, 1)
        whole = column(Panel(bar, "bar"), self.trial, body, spacing=0)
        whole.setStretch(2, 1)
        self.setLayout(whole)
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        second.hide()
        self._plot.hide()
        self.order.activated.connect(self._reorder)
        for pane in self.panes:
            pane.shown.connect(self._show_picked)
            pane.chart.plane.picked.connect(partial(self._pick, pane))
            pane.chart.plane.dragged.connect(partial(self._select_block, pane))
            pane.chart.plane.menu_asked.connect(partial(commands.pop_up, CONTEXT))
            pane.chart.plane.box.sigRangeChanged.connect(partial(self._share_range, pane))
        second.shown.connect(partial(self._share_range, first))
        document.selection_changed.connect(self._forget_blocks)

    def _add_commands(self) -> list[QToolButton]:
        add = partial(self._commands.add, "View/distances", owner=self)
        toggles = [
            add(title, partial(self._toggle, part), key, icon, checked=partial(part.isVisibleTo, self))
            for title, part, key, icon in (
                ("Compare", self.panes[1], "C", "columns"),
                ("Positions", self._plot, "P", "chart-line"),
            )
        ]
        document, plane = self._document, self.panes[0].chart.plane
        scores = add(
            f"{TITLE}…", partial(show_scores, self, document), "Shift+S", "medal", enabled=partial(can_score, document)
        )
        scores.setIconText("Scores")
        medoids = add(
            f"{MEDOIDS}…",
            partial(MedoidGallery, self, document),
            "Shift+M",
            "squares-four",
            enabled=partial(can_score, document),
        )
        medoids.setIconText("Medoids")
        zooms = [
            add("Zoom Out", partial(plane.zoom, 1 / _ZOOM), "-", "magnifying-glass-minus"),
            add("Zoom In", partial(plane.zoom, _ZOOM), ["=", "+"], "magnifying-glass-plus"),
            add("Zoom to Fit", plane.fit, ["Shift+Z", "Ctrl+0"], "frame-corners"),
        ]
        return [*(tool_button(each, labelled=True) for each in (medoids, scores, *toggles)), *map(tool_button, zooms)]

    def _toggle(self, part: QWidget) -> None:
        part.setVisible(part.isHidden())

    def _reorder(self) -> None:
        for pane in self.panes:
            pane.by_person = self.order.currentData() == "person"
            pane.refresh()

    def _share_range(self, source: Pane, *_: object) -> None:
        picture, shown = source.chart.picture, source.chart.plane.box.viewRect()
        for pane in self.panes:
            other, box = pane.chart.picture, pane.chart.plane.box
            if picture and other and len(picture.tracks) == len(other.tracks) and box.viewRect() != shown:
                box.setRange(shown, padding=0)

    def _pick(self, pane: Pane, line: int, place: int) -> None:
        if picture := pane.chart.picture:
            self._picked = pane, picture.tracks[line].id, picture.tracks[place].id
            self.edits.choose(self._picked[1:2], self._picked[2:])
            self._show_picked()

    def _show_picked(self) -> None:
        if self._picked is None:
            return
        source, first, second = self._picked
        for pane in self.panes:
            picture = pane.chart.picture
            rows = picture.rows if picture else {}
            cell = (rows[first], rows[second]) if first in rows and second in rows else None
            pane.chart.plane.mark_cell(cell)
            if pane is source:
                self.pair.show_pair(picture.pair(*cell) if picture and cell else None)

    def _select_block(self, pane: Pane, spans: list[range]) -> None:
        if picture := pane.chart.picture:
            self.edits.choose(*([picture.tracks[line].id for line in span] for span in spans))
            self._forget_pair()
            pane.chart.plane.show_block(*spans)

    def _forget_pair(self) -> None:
        self._picked = None
        self.pair.show_pair(None)
        for pane in self.panes:
            pane.chart.plane.mark_cell(None)

    def _forget_blocks(self) -> None:
        for pane in self.panes:
            pane.chart.plane.forget_block()

    def _show_in_film(self, track: Track) -> None:
        self._document.select(tracks=[track.id])
        self._document.show_track(track)
        self._document.cast_workspace_asked.emit()
