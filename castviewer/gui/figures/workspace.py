"""The Figures workspace: the choice of a chart, and drawing it in the background."""

from functools import partial
from importlib import import_module
from typing import TYPE_CHECKING, NamedTuple

from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication, QImage, QShowEvent
from PySide6.QtWidgets import QSplitter, QWidget

from castviewer.api import CHARTS, Choices, Job, Session
from castviewer.gui.cast.fields import CastListDialog
from castviewer.gui.commands import Commands
from castviewer.gui.exporting import ask_to_export_figure
from castviewer.gui.figures.views import ChartView, TableView, telling_columns
from castviewer.gui.look.painting import Empty
from castviewer.gui.state.document import Document
from castviewer.gui.state.latest import Latest
from castviewer.gui.state.notices import PASSING
from castviewer.gui.widgets.choices import TOGETHER_TITLES, Choice, field_titles, icon_list
from castviewer.gui.widgets.parts import STRETCH, Label, Panel, button, column, row, splitter, tool_button

if TYPE_CHECKING:
    from castviewer.api.figures import Figures, Hotspot, Subject, Table

_ICONS = {"groups": "chart-bar-horizontal", "presence": "rows", "films": "chart-bar", "network": "share-network"}
_PIXELS = 1800  # across a chart, which is then scaled to the window
_TALL = 0.75  # height over width
_NO_FIELDS = "To count by gender, age or faction, select people in Cast and choose People > Fields, or use a cast list."
_NO_AUDIT = "For 95% intervals, check some random frames in Review > Audit."


class Drawn(NamedTuple):
    choices: Choices
    figures: "Figures"
    table: "Table"
    columns: list[str]
    picture: QImage
    hotspots: list["Hotspot"]
    methods: str
    is_audited: bool


class FiguresWorkspace(QWidget):
    def __init__(self, document: Document, commands: Commands) -> None:
        super().__init__()
        self.drawn: Drawn | None = None
        self._document, self._commands = document, commands
        self._drawing = Latest(document, "figures", self)
        self.charts = icon_list("Chart", {CHARTS[name]: icon for name, icon in _ICONS.items()})
        self.by, self.together = Choice("Count by"), Choice("Together")
        self.chart, self.table = ChartView(), TableView()
        self.chart.empty = Empty("chart-bar", "Drawing…")
        self._has_fields = False
        self._together_row = Panel(column(Label("Together", "muted"), self.together, spacing=4))
        cast_list = button("Cast List…", partial(CastListDialog, self, document))
        self._fields_advice = Panel(column(Label(_NO_FIELDS, "caption", wrap=True), row(cast_list, STRETCH)))
        self._audit_advice = Label(_NO_AUDIT, "caption", wrap=True)
        options = column(Label("Count by", "muted"), self.by, spacing=4), self._together_row
        advice = self._fields_advice, self._audit_advice
        parts = Label("Figures", "title"), self.charts, *options, *advice, STRETCH
        side = Panel(column(*parts, margins=(16, 10, 16, 12), spacing=12))
        side.setMinimumWidth(220)
        hint = Label("Click the chart, or double-click a row, to see its shots.", "caption")
        tools = row(hint, STRETCH, *self._add_commands(), margins=(16, 8, 10, 0), spacing=2)
        self._halves = QSplitter(Qt.Orientation.Horizontal, childrenCollapsible=False, handleWidth=1)
        for half in (self.chart, self.table):
            self._halves.addWidget(half)
        self._arrange(is_tall=False)
        middle = Panel(column(tools, self._halves, spacing=4))
        widths: dict[QWidget, int] = {side: 250, middle: 1000}
        self.setLayout(column(splitter("figures", Qt.Orientation.Horizontal, widths, document.preferences, middle)))
        self.setFocusProxy(self.charts)
        self.together.activated.connect(lambda: setattr(document, "together", self.together.value))
        for signal in (self.charts.currentRowChanged, self.by.activated, self.together.activated):
            signal.connect(self._refresh)
        document.cast_changed.connect(self._refresh)
        for view in (self.chart, self.table):
            view.chosen.connect(self._show_shots)

    @property
    def choices(self) -> Choices:
        name = list(_ICONS)[self.charts.currentRow()]
        return Choices(films=self._document.scope, chart=name, by=self.by.value, together=self._document.together)

    def show_chart(self, name: str) -> None:
        self.charts.setCurrentRow(list(_ICONS).index(name))

    def showEvent(self, event: QShowEvent) -> None:
        self._refresh()

    def _add_commands(self) -> list[QWidget]:
        add = partial(self._commands.add, "File/export", owner=self, enabled=lambda: self.drawn)

        def export(format: str) -> None:
            ask_to_export_figure(self, self._document, self.choices, format)

        actions = {
            "Copy Methods": add("Copy the Methods Paragraph", self._copy_methods, icon="copy"),
            "Export Table": add("Export This Table…", partial(export, "table"), icon="table"),
            "Export Chart": add("Export This Chart…", partial(export, "pdf"), "Ctrl+Shift+X", "export"),
        }
        for words, action in actions.items():
            action.setIconText(words)
        return [tool_button(action, 16, labelled=True) for action in actions.values()]

    def _refresh(self) -> None:
        if not self.isVisible():
            return
        document, fields = self._document, field_titles(self._document.cast)
        own = [field for field in fields if field not in (None, "role")]
        self.by.offer(fields, own[0] if own and not self._has_fields else self.by.value)  # a first field is wanted
        self._has_fields = bool(own)
        self._fields_advice.setVisible(not own)
        self.together.offer(TOGETHER_TITLES, document.together)
        self._together_row.setVisible(self.choices.chart == "network")
        self._drawing.cancel()
        if document.cast.films:
            self._drawing.submit(partial(_draw, document.session, self.choices), self._show)

    def _show(self, drawn: Drawn) -> None:
        if not self.drawn or drawn.choices != self.drawn.choices:
            self.chart.verticalScrollBar().setValue(0)
        self.drawn = drawn
        self._arrange(drawn.picture.height() > _TALL * drawn.picture.width())
        self.chart.hotspots = drawn.hotspots
        self.chart.show_picture(drawn.picture)
        self.table.show_table(drawn.table, drawn.columns, drawn.choices.by)
        self._audit_advice.setVisible(not drawn.is_audited)
        self._commands.refresh()

    def _arrange(self, is_tall: bool) -> None:
        """The table goes under a low chart, and beside a tall one."""
        orientation = Qt.Orientation.Horizontal if is_tall else Qt.Orientation.Vertical
        if orientation != self._halves.orientation():
            self._halves.setOrientation(orientation)
            self._halves.setSizes([6000, 4000] if is_tall else [7000, 3000])  # in proportion

    def _show_shots(self, subject: "Subject") -> None:
        if self.drawn:
            self._drawing.worker.submit(partial(self.drawn.figures.query, subject), self._document.shots_asked.emit)

    def _copy_methods(self) -> None:
        if self.drawn:
            QGuiApplication.clipboard().setText(self.drawn.methods)
            self._document.notices.tell("Copied a paragraph on how these figures were made.", topic=PASSING)


def _draw(session: Session, choices: Choices, job: Job) -> Drawn:
    """On the worker, which is also where Matplotlib loads."""
    drawing = import_module("castviewer.api.figures")
    figures = session.figures(choices, job)
    table = figures.table(choices.chart or "")
    job.check()
    with drawing.chart(figures, choices.chart) as sheet:
        pixels, hotspots = sheet.paint(_PIXELS)
    height, width, _ = pixels.shape
    picture = QImage(pixels.data, width, height, QImage.Format.Format_RGBA8888)
    picture = picture.convertToFormat(QImage.Format.Format_RGB32)
    columns = telling_columns(table, bool(choices.by))
    is_audited = bool(figures.sample.count())
    return Drawn(choices, figures, table, columns, picture, hotspots, drawing.methods(figures), is_audited)
