"""A chart and a table in which a click leads to what is behind a figure."""

from collections.abc import Sequence
from math import dist
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPointF, Qt, Signal
from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QHeaderView, QTableView, QToolTip

from castviewer.common.wording import column_text
from castviewer.gui.look.painting import LEFT, RIGHT
from castviewer.gui.look.wording import tooltip
from castviewer.gui.widgets.keyed_list import Index
from castviewer.gui.widgets.keys import ARROW_KEYS, keep_keys
from castviewer.gui.widgets.paper import Paper

if TYPE_CHECKING:
    from castviewer.api.figures import Hotspot, Table

_ROOT = QModelIndex()
_Role = Qt.ItemDataRole
_NEAR_PIXELS = 4
_ROWS_MEASURED = 30
_WIDEST_COLUMN = 220
_HIDDEN = ("id", "film_id", "kind", "audit_frames")
_WORDS = ("group", "film", "name")
_HEADINGS = {
    "screen_share": "Share",
    "summed_time": "Sum over its people",
    "audited_time": "Audited",
    "audited_low": "95% from",
    "audited_high": "to",
    "shared_time": "Sum of time shared",
    "betweenness_centrality": "Betweenness",
    "closeness_centrality": "Closeness",
    **{f"{size}_time": size.capitalize() for size in ("close", "medium", "wide")},
}


class ChartView(Paper):
    chosen = Signal(object)  # a `Subject`

    def __init__(self) -> None:
        super().__init__("Chart")
        self.hotspots: Sequence[Hotspot] = ()
        self.viewport().setMouseTracking(True)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        spot = self._spot_at(event.position())
        self.viewport().setCursor(Qt.CursorShape.PointingHandCursor if spot else Qt.CursorShape.ArrowCursor)
        QToolTip.showText(event.globalPosition().toPoint(), tooltip(spot.words) if spot else "", self)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton and (spot := self._spot_at(event.position())):
            QToolTip.hideText()
            self.chosen.emit(spot.subject)

    def _spot_at(self, point: QPointF) -> "Hotspot | None":
        (x, y), size = self.fraction_at(point), self.area.size()
        width, height = size.width(), size.height()
        for spot in self.hotspots:
            x1, y1, x2, y2 = spot.corners
            if spot.is_line:
                across, down, right, below = (x2 - x1) * width, (y2 - y1) * height, (x - x1) * width, (y - y1) * height
                along = min(max((across * right + down * below) / (across**2 + down**2 or 1), 0), 1)
                if dist((right, below), (along * across, along * down)) < _NEAR_PIXELS:
                    return spot
            elif min(x1, x2) <= x < max(x1, x2) and min(y1, y2) <= y < max(y1, y2):
                return spot
        return None


class TableView(QTableView):
    chosen = Signal(object)  # a `Subject`

    def __init__(self) -> None:
        super().__init__(showGrid=False, wordWrap=False)
        self.rows = Rows(self)
        self.setProperty("role", "figures")
        self.setModel(self.rows)
        self.setAccessibleName("The chart's figures")
        self.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        self.setSelectionMode(QTableView.SelectionMode.SingleSelection)
        self.setTabKeyNavigation(False)
        self.verticalHeader().hide()
        self.verticalHeader().setDefaultSectionSize(26)
        self.horizontalHeader().setResizeContentsPrecision(_ROWS_MEASURED)
        self.horizontalHeader().setMaximumSectionSize(_WIDEST_COLUMN)
        self.horizontalHeader().setHighlightSections(False)
        self.activated.connect(lambda index: self.chosen.emit(self.rows.subjects[index.row()]))
        keep_keys(self, *ARROW_KEYS)

    def show_table(self, table: "Table", columns: Sequence[str], counted_by: str | None) -> None:
        self.rows.headings = _HEADINGS | {"group": counted_by or "Person"}
        self.rows.replace(table, columns)
        self.horizontalHeader().resizeSections(QHeaderView.ResizeMode.ResizeToContents)


class Rows(QAbstractTableModel):
    def __init__(self, parent: QTableView) -> None:
        super().__init__(parent)
        self.rows: Sequence[dict[str, Any]] = ()
        self.subjects: Sequence[object] = ()
        self.columns: Sequence[str] = ()
        self.headings = _HEADINGS

    def replace(self, table: "Table", columns: Sequence[str]) -> None:
        self.beginResetModel()
        self.rows, self.subjects, self.columns = table.rows, table.subjects, columns
        self.endResetModel()

    def rowCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else len(self.rows)

    def columnCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else len(self.columns)

    def data(self, index: Index, role: int = _Role.DisplayRole) -> Any:
        if role == _Role.DisplayRole:
            column = self.columns[index.column()]
            return _cell_text(column, self.rows[index.row()][column])
        return self._alignment(index.column()) if role == _Role.TextAlignmentRole else None

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = _Role.DisplayRole) -> Any:
        if orientation == Qt.Orientation.Vertical:
            return None
        if role == _Role.DisplayRole:
            return self.headings.get(self.columns[section]) or self.columns[section].replace("_", " ").capitalize()
        return self._alignment(section) if role == _Role.TextAlignmentRole else None

    def _alignment(self, place: int) -> Qt.AlignmentFlag:
        return LEFT if self.columns[place] in _WORDS else RIGHT


def telling_columns(table: "Table", has_field: bool) -> list[str]:
    """Those worth showing to a person: no ids, and none that is empty."""
    hidden = _HIDDEN if has_field else (*_HIDDEN, "people", "summed_time")
    return [
        each for each in table.columns if each not in hidden and any(row[each] not in (None, "") for row in table.rows)
    ]


def _cell_text(column: str, value: Any) -> str:
    if not isinstance(value, float):
        return "" if value is None else str(value)
    if column.endswith("_centrality"):
        return f"{value:.3f}"
    if column == "screen_share":
        return f"{value:.1%}"
    return column_text(value)
