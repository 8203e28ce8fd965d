"""Who is in which film: a row for each film, and a column for each person."""

from collections.abc import Collection
from math import sqrt
from typing import Any, NamedTuple

from PySide6.QtCore import (
    QAbstractTableModel,
    QItemSelection,
    QItemSelectionModel,
    QModelIndex,
    QRect,
    QRectF,
    QSize,
    Qt,
)
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QHeaderView, QStyle, QStyledItemDelegate, QStyleOptionViewItem, QTableView

from castviewer.api import Cast, Film, Person, film_state, screen_times
from castviewer.common.clock import clock_text, duration_text
from castviewer.gui.look.icons import paint_icon
from castviewer.gui.look.painting import CENTRE, SMOOTH, Empty, fill, write
from castviewer.gui.look.people import paint_portrait, person_colour
from castviewer.gui.look.theme import colours, font
from castviewer.gui.look.wording import counted, tooltip
from castviewer.gui.state.thumbnails import Thumbnails
from castviewer.gui.widgets.keyed_list import Index
from castviewer.gui.widgets.parts import ARROW_KEYS, keep_keys

_ROOT = QModelIndex()
_Role = Qt.ItemDataRole
_ROW, _HEADING, _FILM_WIDTH, _STATE_WIDTH, _PERSON_WIDTH, _PORTRAIT = 48, 84, 250, 180, 90, 44
_NO_FILMS = Empty("film-strip", "No films yet", "Drop films or a folder here.")


class Row(NamedTuple):
    film: Film
    label: str
    state: str
    is_locked: bool
    is_missing: bool
    seconds: dict[int, float]  # by person

    @property
    def sign(self) -> tuple[str, str]:
        """An icon and its colour."""
        look = colours()
        if self.is_missing or self.film.unreadable:
            return "warning-circle", look.danger
        if self.is_locked:
            return "lock-simple", look.accent
        return ("check", look.muted) if self.film.is_scanned else ("clock", look.muted)


def rows_of(cast: Cast, missing: Collection[int]) -> list[Row]:
    times = screen_times(cast)
    return [
        Row(
            film,
            film.name,
            film_state(cast, film, id in missing),
            id in cast.verdicts.locked,
            id in missing,
            times[id],
        )
        for id, film in cast.films.items()
    ]


class _Contents(QAbstractTableModel):
    """The first column is the film's state."""

    def __init__(self, parent: QTableView) -> None:
        super().__init__(parent)
        self.rows: list[Row] = []
        self.columns: list[Person | None] = [None]

    def rowCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else len(self.rows)

    def columnCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else len(self.columns)

    def data(self, index: Index, role: int = _Role.DisplayRole) -> Any:
        if role not in (_Role.ToolTipRole, _Role.AccessibleTextRole):
            return None
        row, person = self.rows[index.row()], self.columns[index.column()]
        if person is None:
            text = f"{row.label}: {row.state}"
        elif seconds := row.seconds.get(person.id):
            text = f"{person.name} is visible for {duration_text(seconds)} in {row.label}"
        else:
            text = f"{person.name} is not in {row.label}"
        return tooltip(text) if role == _Role.ToolTipRole else text

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = _Role.DisplayRole) -> Any:
        if role not in (_Role.ToolTipRole, _Role.AccessibleTextRole):
            return None
        if orientation == Qt.Orientation.Vertical:
            text = str(self.rows[section].film.path)
        else:
            person = self.columns[section]
            text = f"{person.name}: {duration_text(person.screen_time)} in all" if person else "State"
        return tooltip(text) if role == _Role.ToolTipRole else text


class FilmTable(QTableView):
    def __init__(self, thumbnails: Thumbnails) -> None:
        super().__init__(showGrid=False, cornerButtonEnabled=False)
        self.contents = _Contents(self)
        self.setTabKeyNavigation(False)
        self.setHorizontalHeader(_People(self, thumbnails))
        self.setVerticalHeader(_Films(self))
        self.setModel(self.contents)
        self.setItemDelegate(_Cell(self))
        self.setAccessibleName("Who is in which film")
        self.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        self.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        self.setVerticalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.verticalHeader().setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        keep_keys(self, *ARROW_KEYS)

    @property
    def chosen(self) -> list[Row]:
        spans, rows = self.selectionModel().selection(), self.contents.rows
        numbers = {row for at in range(spans.count()) for row in range(spans.at(at).top(), spans.at(at).bottom() + 1)}
        return [rows[number] for number in sorted(numbers)]

    def show_rows(self, rows: list[Row], people: list[Person]) -> None:
        """The choice of films and the scrolling stay as they are."""
        contents, chosen, current = self.contents, {row.film.id for row in self.chosen}, self.currentIndex()
        place = current.row(), current.column()
        is_reshaped = len(people) + 1 != len(contents.columns) or _ids(rows) != _ids(contents.rows)
        if is_reshaped:
            contents.beginResetModel()
        contents.rows, contents.columns = rows, [None, *people]
        if is_reshaped:
            contents.endResetModel()
            self.setColumnWidth(0, _STATE_WIDTH)
            selection = QItemSelection()
            for number in (number for number, row in enumerate(rows) if row.film.id in chosen):
                selection.select(contents.index(number, 0), contents.index(number, len(people)))
            self.setAutoScroll(False)
            self.selectionModel().setCurrentIndex(contents.index(*place), QItemSelectionModel.SelectionFlag.NoUpdate)
            self.selectionModel().select(selection, QItemSelectionModel.SelectionFlag.Select)
            self.setAutoScroll(True)
        for view in (self, self.horizontalHeader(), self.verticalHeader()):
            view.viewport().update()

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if not self.contents.rows:
            with QPainter(self.viewport()) as painter:
                _NO_FILMS.paint(painter, self.viewport().rect())


def _ids(rows: list[Row]) -> list[int]:
    return [row.film.id for row in rows]


def _paint_ground(painter: QPainter, area: QRect, is_chosen: bool) -> None:
    look = colours()
    painter.fillRect(area, QColor(look.chosen if is_chosen else look.panel))
    painter.fillRect(area.adjusted(0, area.height() - 1, 0, 0), QColor(look.line))
    painter.setRenderHints(SMOOTH)


class _People(QHeaderView):
    def __init__(self, table: FilmTable, thumbnails: Thumbnails) -> None:
        super().__init__(Qt.Orientation.Horizontal, table)
        self._contents = table.contents
        self._thumbnails = thumbnails
        self.setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self.setDefaultSectionSize(_PERSON_WIDTH)
        thumbnails.loaded.connect(self.viewport().update)

    def sizeHint(self) -> QSize:
        return QSize(_PERSON_WIDTH, _HEADING)

    def paintSection(self, painter: QPainter, rect: QRect, logicalIndex: int) -> None:
        _paint_ground(painter, rect, is_chosen=False)
        if person := self._contents.columns[logicalIndex]:
            portrait = QRectF(rect.center().x() - _PORTRAIT / 2, 10, _PORTRAIT, _PORTRAIT)
            paint_portrait(painter, portrait, person, self._thumbnails)
            name = QRectF(rect).adjusted(4, _PORTRAIT + 10, -4, -4)
            write(painter, name, person.name, colours().text, font(0.9, bold=person.is_named), CENTRE)


class _Films(QHeaderView):
    """As a header, the names stay in sight while the people scroll by."""

    def __init__(self, table: FilmTable) -> None:
        super().__init__(Qt.Orientation.Vertical, table)
        self._contents = table.contents
        self.setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self.setDefaultSectionSize(_ROW)
        self.setSectionsClickable(True)
        self.setHighlightSections(True)

    def sizeHint(self) -> QSize:
        return QSize(_FILM_WIDTH if self._contents.rows else 0, _ROW)

    def paintSection(self, painter: QPainter, rect: QRect, logicalIndex: int) -> None:
        row, look = self._contents.rows[logicalIndex], colours()
        _paint_ground(painter, rect, self.selectionModel().isSelected(self._contents.index(logicalIndex, 0)))
        area, people = QRectF(rect).adjusted(16, 5, -8, -6), counted(len(row.seconds), "person", "people")
        facts = clock_text(max(row.film.duration, 1)) + (f"  ·  {people}" if row.film.scanned else "")
        write(painter, area.adjusted(0, 0, 0, -18), row.label, look.text, font(bold=True))
        write(painter, area.adjusted(0, 19, 0, 0), facts, look.muted, font(0.9))


class _Cell(QStyledItemDelegate):
    def __init__(self, table: FilmTable) -> None:
        super().__init__(table)
        self._contents = table.contents

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        row, person = self._contents.rows[index.row()], self._contents.columns[index.column()]
        area, look = QRectF(option.rect), colours()
        painter.save()
        _paint_ground(painter, option.rect, bool(option.state & QStyle.StateFlag.State_Selected))
        if person is None:
            paint_icon(painter, QRectF(area.x() + 4, area.center().y() - 8, 16, 16), *row.sign)
            write(painter, area.adjusted(28, 0, -4, 0), row.state, look.muted, font(0.95))
            if row.film.scanned and not row.film.is_scanned:
                bar = QRectF(area.x() + 28, area.bottom() - 12, area.width() - 52, 3)
                fill(painter, bar, look.raised, 1.5)
                bar.setWidth(bar.width() * row.film.scanned / row.film.duration)
                fill(painter, bar, look.accent, 1.5)
        elif seconds := row.seconds.get(person.id):
            shade = QColor(person_colour(person.id))
            shade.setAlphaF(0.1 + 0.45 * sqrt(min(seconds / row.film.duration, 1)))
            fill(painter, area.adjusted(8, 9, -8, -10), shade, 7)
            write(painter, area, duration_text(seconds), look.text, font(0.95), CENTRE)
        painter.restore()
