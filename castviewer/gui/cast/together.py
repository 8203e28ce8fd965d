"""The matrix of who appears with whom. A cell leads to their shots."""

from collections.abc import Mapping, Sequence
from functools import partial
from math import sqrt
from typing import Any

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QRect, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QPainter, QShowEvent
from PySide6.QtWidgets import QHeaderView, QStyle, QStyledItemDelegate, QStyleOptionViewItem, QTableView

from castviewer.api import Person, Query
from castviewer.common.clock import clock_text, duration_text
from castviewer.gui.look.painting import CENTRE, SMOOTH, fill, inset, outline, write
from castviewer.gui.look.people import paint_portrait
from castviewer.gui.look.theme import colours, font
from castviewer.gui.look.wording import tooltip
from castviewer.gui.state.document import Document
from castviewer.gui.state.thumbnails import Thumbnails
from castviewer.gui.widgets.keyed_list import Index
from castviewer.gui.widgets.parts import ARROW_KEYS, Label, Panel, column, keep_keys

_CELL = 34
_ROOT = QModelIndex()
_Role = Qt.ItemDataRole


class TogetherPanel(Panel):
    def __init__(self, document: Document) -> None:
        super().__init__()
        self._document = document
        self._worker = document.worker("together", self)
        self.matrix = Matrix(document.thumbnails)
        advice = Label("Seconds on screen together. Click a cell to see the shots.", "caption", wrap=True)
        self.setLayout(column(advice, self.matrix, margins=(16, 8, 6, 8)))
        self.setFocusProxy(self.matrix)
        for signal in (self.matrix.clicked, self.matrix.activated):
            signal.connect(self._show_shots)
        document.cast_changed.connect(self._refresh)

    def showEvent(self, event: QShowEvent) -> None:
        self._refresh()

    def _show_shots(self, index: QModelIndex) -> None:
        self._document.shots_asked.emit(Query(people=tuple(person.id for person in self.matrix.pairs.pair(index))))

    def _refresh(self) -> None:
        if self.isVisible():
            people, session = self._document.people, self._document.session
            self._worker.submit(session.inspect.time_together, partial(self.matrix.pairs.replace, people))


class Pairs(QAbstractTableModel):
    def __init__(self, parent: QTableView) -> None:
        super().__init__(parent)
        self.people: Sequence[Person] = ()
        self.most = 1.0
        self._seconds: Mapping[tuple[int, int], float] = {}

    def replace(self, people: Sequence[Person], seconds: Mapping[tuple[int, int], float]) -> None:
        self.beginResetModel()
        self.people, self._seconds, self.most = people, seconds, max(seconds.values(), default=1.0)
        self.endResetModel()

    def pair(self, index: Index) -> tuple[Person, Person]:
        return self.people[index.row()], self.people[index.column()]

    def seconds(self, index: Index) -> float:
        one, other = self.pair(index)
        return self._seconds.get((one.id, other.id), 0.0)

    def rowCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else len(self.people)

    def columnCount(self, parent: Index = _ROOT) -> int:
        return self.rowCount(parent)

    def data(self, index: Index, role: int = _Role.DisplayRole) -> Any:
        if role not in (_Role.ToolTipRole, _Role.AccessibleTextRole):
            return None
        (one, other), seconds = self.pair(index), self.seconds(index)
        shared = f"{duration_text(seconds)} together" if seconds else "never together"
        return _worded(one.name if one is other else f"{one.name} and {other.name}: {shared}", role)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = _Role.DisplayRole) -> Any:
        is_asked = role in (_Role.ToolTipRole, _Role.AccessibleTextRole)
        return _worded(self.people[section].name, role) if is_asked else None


def _worded(text: str, role: int) -> str:
    return tooltip(text) if role == _Role.ToolTipRole else text


class Matrix(QTableView):
    def __init__(self, thumbnails: Thumbnails) -> None:
        super().__init__(showGrid=False, cornerButtonEnabled=False)
        self.pairs = Pairs(self)
        self.setHorizontalHeader(_Portraits(Qt.Orientation.Horizontal, self, thumbnails))
        self.setVerticalHeader(_Portraits(Qt.Orientation.Vertical, self, thumbnails))
        self.setModel(self.pairs)
        self.setItemDelegate(_Cell(self))
        self.setAccessibleName("Seconds that two people share")
        self.setSelectionMode(QTableView.SelectionMode.SingleSelection)
        self.setTabKeyNavigation(False)
        keep_keys(self, *ARROW_KEYS)


class _Portraits(QHeaderView):
    def __init__(self, orientation: Qt.Orientation, matrix: Matrix, thumbnails: Thumbnails) -> None:
        super().__init__(orientation, matrix)
        self._pairs = matrix.pairs
        self._thumbnails = thumbnails
        self.setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self.setMinimumSectionSize(_CELL)
        self.setDefaultSectionSize(_CELL)
        thumbnails.loaded.connect(self.viewport().update)

    def sizeHint(self) -> QSize:
        return QSize(_CELL, _CELL)

    def paintSection(self, painter: QPainter, rect: QRect, logicalIndex: int) -> None:
        painter.setRenderHints(SMOOTH)
        paint_portrait(painter, inset(QRectF(rect), 1), self._pairs.people[logicalIndex], self._thumbnails)


class _Cell(QStyledItemDelegate):
    def __init__(self, matrix: Matrix) -> None:
        super().__init__(matrix)
        self._pairs = matrix.pairs

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        look, area, seconds = colours(), inset(QRectF(option.rect), 1), self._pairs.seconds(index)
        painter.save()
        painter.setRenderHints(SMOOTH)
        if seconds:
            strength, shade = sqrt(seconds / self._pairs.most), QColor(look.accent)
            shade.setAlphaF(1.0 if strength > 0.75 else 0.12 + 0.5 * strength)
            fill(painter, area, shade, 5)
            text = "<1" if seconds < 1 else f"{seconds:.0f}" if seconds < 59.5 else clock_text(round(seconds))
            write(painter, area, text, look.on_accent if strength > 0.75 else look.text, font(0.8), CENTRE)
        elif index.row() != index.column():
            fill(painter, area, look.hover, 5)
        if option.state & (QStyle.StateFlag.State_Selected | QStyle.StateFlag.State_HasFocus):
            outline(painter, inset(area, 0.5), look.text, 5, 1.5)
        painter.restore()
