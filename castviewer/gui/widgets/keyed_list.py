"""A list whose rows keep their identity, so that new contents disturb neither selection nor scrolling."""

import sys
from collections import ChainMap
from collections.abc import Callable, Collection, Hashable, Iterator, Mapping
from contextlib import contextmanager
from itertools import groupby
from typing import Any

from PySide6.QtCore import (
    QItemSelection,
    QItemSelectionModel,
    QModelIndex,
    QObject,
    QPersistentModelIndex,
    QPoint,
    QRectF,
    QSize,
    QStringListModel,
    Qt,
    Signal,
)
from PySide6.QtGui import QMouseEvent, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QListView, QStyle, QStyledItemDelegate, QStyleOptionViewItem

from castviewer.gui.look.painting import SMOOTH, Empty, fill, inset, outline
from castviewer.gui.look.theme import colours
from castviewer.gui.look.wording import tooltip
from castviewer.gui.widgets.keys import ARROW_KEYS, keep_keys

Index = QModelIndex | QPersistentModelIndex
_ROOT = QModelIndex()
_FLAGS = Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable | Qt.ItemFlag.ItemIsEditable
_FLAGS |= Qt.ItemFlag.ItemIsDragEnabled


class KeyedModel(QStringListModel):
    """`describe` words an item for tooltips and screen readers.

    The base class only counts the rows. Laying them out asks for the count twice a row, which is slow in Python.
    """

    def __init__(self, describe: Callable[[Any], str], parent: QObject) -> None:
        super().__init__(parent)
        self.keys: list[Any] = []
        self.items: Mapping[Any, Any] = {}
        self.rows: dict[Any, int] = {}
        self._describe = describe

    def flags(self, index: Index) -> Qt.ItemFlag:
        return _FLAGS if index.isValid() else Qt.ItemFlag.NoItemFlags

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        if not index.isValid():
            return None
        if role == Qt.ItemDataRole.AccessibleTextRole:
            return self._describe(self.item(index))
        return tooltip(self._describe(self.item(index))) if role == Qt.ItemDataRole.ToolTipRole else None

    def item(self, index: Index) -> Any:
        return self.items[self.keys[index.row()]]

    def replace(self, items: Mapping[Any, Any]) -> None:
        """Show these, by key and in this order. The count changes at the end, and the rows then move."""
        old, new = self.keys, list(items)
        if new != old:
            self.items = ChainMap(items, self.items)  # type: ignore[arg-type]
            if len(new) > len(old):
                self.keys = old + new[len(old) :]
                self.insertRows(len(old), len(new) - len(old))
            self.layoutAboutToBeChanged.emit()
            self.rows = dict(zip(new, range(len(new)), strict=True))
            self.keys = new + old[len(new) :]
            held = self.persistentIndexList()
            rows = [self.rows.get(old[index.row()]) if index.row() < len(old) else None for index in held]
            self.changePersistentIndexList(held, [_ROOT if row is None else self.index(row) for row in rows])
            self.layoutChanged.emit()
            if len(new) < len(old):
                self.removeRows(len(new), len(old) - len(new))
                self.keys = new
        self.items = items


class KeyedList(QListView):
    chosen = Signal(list)  # the keys selected, when the user changes them

    def __init__(self, name: str, describe: Callable[[Any], str]) -> None:
        super().__init__()
        self.empty: Empty | None = None
        self.contents = KeyedModel(describe, self)
        self.mouse = QPoint()  # where it last was
        self._is_following = False
        self.setModel(self.contents)
        self.setAccessibleName(name)
        self.setUniformItemSizes(True)
        self.setMouseTracking(True)
        self.setSelectionMode(QListView.SelectionMode.ExtendedSelection)
        self.setEditTriggers(QListView.EditTrigger.NoEditTriggers)
        self.setVerticalScrollMode(QListView.ScrollMode.ScrollPerPixel)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.selectionModel().selectionChanged.connect(self._on_selection)
        keep_keys(self, *ARROW_KEYS)

    def selected_keys(self) -> list[Any]:
        spans = self.selectionModel().selection()
        keys = self.contents.keys
        return [key for at in range(spans.count()) for key in keys[spans.at(at).top() : spans.at(at).bottom() + 1]]

    def index_of(self, key: Hashable) -> QModelIndex:
        return self.contents.index(self.contents.rows.get(key, -1))

    def show_items(self, items: Mapping[Any, Any], selected: Collection[Any]) -> None:
        with self._following():
            if list(items) != self.contents.keys:
                self.selectionModel().clearSelection()  # moving thousands of selected rows is slow
            self.contents.replace(items)
        self.show_selection(selected)
        self.viewport().update()

    def show_selection(self, keys: Collection[Any], reveal: bool = False) -> None:
        """Follow a choice made elsewhere."""
        if keys == self.selected_keys():
            return
        rows = sorted(self.contents.rows[key] for key in keys if key in self.contents.rows)
        if {self.contents.keys[row] for row in rows} == set(self.selected_keys()):
            return
        selection, index = QItemSelection(), self.contents.index
        for _, run in groupby(enumerate(rows), lambda pair: pair[1] - pair[0]):
            adjacent = [row for _, row in run]
            selection.select(index(adjacent[0]), index(adjacent[-1]))
        with self._following():
            self.selectionModel().select(selection, QItemSelectionModel.SelectionFlag.ClearAndSelect)
            if rows and self.currentIndex().row() not in rows:
                self.selectionModel().setCurrentIndex(index(rows[0]), QItemSelectionModel.SelectionFlag.NoUpdate)
        if rows and reveal:
            self.scrollTo(self.currentIndex())

    def keyboardSearch(self, search: str) -> None:
        """Letters are the window's shortcuts."""

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.mouse = event.position().toPoint()
        super().mousePressEvent(event)

    def resizeEvent(self, event: QResizeEvent) -> None:
        """A proposal that takes some of the list's room must not hide the chosen row."""
        current = self.currentIndex()
        was_in_view = 0 < self.visualRect(current).bottom() <= event.oldSize().height()
        super().resizeEvent(event)
        if was_in_view and event.size().height() < event.oldSize().height():
            self.scrollTo(current)

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if self.empty and not self.contents.keys:
            with QPainter(self.viewport()) as painter:
                self.empty.paint(painter, self.viewport().rect())

    @contextmanager
    def _following(self) -> Iterator[None]:
        self._is_following = True
        self.setAutoScroll(False)
        try:
            yield
        finally:
            self.setAutoScroll(True)
            self._is_following = False

    def _on_selection(self) -> None:
        if not self._is_following:
            self.chosen.emit(self.selected_keys())


class KeyedGrid(KeyedList):
    """Cells in as many columns as fit. Subclasses give the `narrowest` cell and its `cell_height`."""

    narrowest = 100

    def __init__(self, name: str, describe: Callable[[Any], str]) -> None:
        super().__init__(name, describe)
        self.columns = 1
        self.setFlow(QListView.Flow.LeftToRight)
        self.setWrapping(True)
        self.setGridSize(QSize(self.narrowest, self.cell_height(self.narrowest)))  # or each would be asked its size
        self.setResizeMode(QListView.ResizeMode.Adjust)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)  # or the columns would jump
        self.setViewportMargins(10, 0, 0, 0)
        self.setDragEnabled(True)
        self.verticalScrollBar().rangeChanged.connect(lambda _, most: self.verticalScrollBar().setEnabled(most > 0))
        self.verticalScrollBar().setEnabled(False)
        self.verticalScrollBar().setSingleStep(24)

    def cell_height(self, width: int) -> int:
        raise NotImplementedError

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self.mouse = event.position().toPoint()
        self.update(self.indexAt(self.mouse))
        super().mouseMoveEvent(event)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.fit_cells()
        super().resizeEvent(event)

    def fit_cells(self) -> None:
        room = self.viewport().width() - 1
        self.columns = max(room // self.narrowest, 1)
        if (width := room // self.columns) != self.gridSize().width():
            self.setGridSize(QSize(width, self.cell_height(width)))
            self.doItemsLayout()


class RowPainter(QStyledItemDelegate):
    """Paints a list's items, in rows of one `height` or in the cells of its grid. Subclasses write `paint_row`."""

    height = 0

    def __init__(self, view: KeyedList) -> None:
        super().__init__(view)
        self.view = view
        view.setItemDelegate(self)

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return QSize(120, self.height) if self.height else self.view.gridSize()

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        painter.save()
        painter.setRenderHints(SMOOTH)
        try:
            self.paint_row(painter, option, self.view.contents.item(index))
        except Exception as error:  # PySide crashes if several rows raise in one painting
            sys.excepthook(type(error), error, error.__traceback__)
        painter.restore()

    def paint_row(self, painter: QPainter, option: QStyleOptionViewItem, item: Any) -> None:
        raise NotImplementedError


def paint_card(painter: QPainter, option: QStyleOptionViewItem, top: float = 0) -> None:
    """A row's background when it is chosen or under the mouse, and its outline when it has the focus."""
    look, card, state = colours(), QRectF(option.rect).adjusted(8, top + 1, -8, -1), option.state
    if state & (QStyle.StateFlag.State_Selected | QStyle.StateFlag.State_MouseOver):
        fill(painter, card, look.chosen if state & QStyle.StateFlag.State_Selected else look.hover, 9)
    if state & QStyle.StateFlag.State_HasFocus:
        outline(painter, inset(card, 0.5), look.accent, 9)
