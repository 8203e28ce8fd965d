"""The matrix of who appears with whom, and a filter such as "A and B, not C" that plays just those shots."""

from collections import deque
from collections.abc import Mapping, Sequence
from math import sqrt
from typing import Any

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QObject, QRect, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QHideEvent, QPainter, QPaintEvent, QShowEvent
from PySide6.QtWidgets import QHeaderView, QListView, QStyle, QStyledItemDelegate, QStyleOptionViewItem, QTableView

from castviewer.api import Person, Span, shots_with, total_length
from castviewer.common.clock import clock_text, duration_text
from castviewer.gui.look.painting import CENTRE, SMOOTH, Empty, fill, inset, outline, write
from castviewer.gui.look.people import paint_portrait
from castviewer.gui.look.theme import colours, font
from castviewer.gui.look.wording import counted, tooltip
from castviewer.gui.player.playback import Playback
from castviewer.gui.state.document import Document
from castviewer.gui.state.thumbnails import Thumbnails
from castviewer.gui.timeline.timeline import Timeline
from castviewer.gui.widgets.keyed_list import Index, KeyedList, RowPainter, paint_card
from castviewer.gui.widgets.parts import ARROW_KEYS, Label, Panel, button, column, keep_keys, row

_WITH, _NOT, _ANY = "With", "Not", "Any"
_NEXT = {_ANY: _WITH, _WITH: _NOT, _NOT: _ANY}
_NOBODY = Empty("users", "Nobody yet", "This shows who shares the screen with whom.")
_CELL = 34
_ROOT = QModelIndex()
_Role = Qt.ItemDataRole
_ROUNDING_SECONDS = 1e-3


class Reel(QObject):
    """It can be paused. It ends with its last stretch, or when the user seeks."""

    def __init__(self, playback: Playback) -> None:
        super().__init__(playback)
        self._playback = playback
        self._left: deque[tuple[int, Span]] = deque()
        self._is_seeking = False
        playback.playhead.sought.connect(self._on_seek)
        playback.playhead.moved.connect(self._keep_inside)

    def play(self, spans: dict[int, list[Span]]) -> None:
        self._left = deque((film, span) for film in sorted(spans) for span in spans[film])
        if self._left:
            self._start_next()
            self._playback.play()

    def _start_next(self) -> None:
        film, (start, _) = self._left[0]
        self._is_seeking = True
        self._playback.playhead.seek(start, film)
        self._is_seeking = False

    def _on_seek(self) -> None:
        if not self._is_seeking:
            self._left.clear()

    def _keep_inside(self) -> None:
        playback = self._playback
        if self._is_seeking or not (self._left and playback.video and playback.speed > 0):
            return
        next_frame = playback.video.time_of(playback.video.frame_at(playback.playhead.time) + 1)
        if next_frame > self._left[0][1][1] - _ROUNDING_SECONDS:
            self._left.popleft()
            self._start_next() if self._left else playback.pause()


class TogetherPanel(Panel):
    def __init__(self, document: Document, timeline: Timeline, reel: Reel) -> None:
        super().__init__()
        self.shots: dict[int, list[Span]] = {}
        self._document = document
        self._timeline = timeline
        self._worker = document.worker("together", self)
        self._rules: dict[int, str] = {}
        self.matrix = Matrix(document.thumbnails)
        self.list = KeyedList("Filter", lambda item: f"{item[0].name}: {item[1].lower()}")
        self.list.setSelectionMode(QListView.SelectionMode.NoSelection)
        _FilterPainter(self.list, document.thumbnails)
        self.summary = Label(wrap=True)
        self._play = button("Play These Shots", lambda: reel.play(self.shots), "primary", "play-fill")
        self._clear = button("Clear", lambda: self._filter({}))
        self._body = Panel(
            column(
                column(Label("Seconds on screen together", "caption"), self.matrix, margins=(16, 8, 6, 0)),
                row(Label("Click a person for With, and again for Not", "caption", True), margins=(16, 4, 16, 0)),
                self.list,
                column(self.summary, row(self._play, self._clear), margins=(16, 0, 16, 12)),
            )
        )
        self.setLayout(column(self._body))
        self.setFocusProxy(self.list)
        for signal in (self.matrix.clicked, self.matrix.activated):
            signal.connect(lambda index: self._filter({each.id: _WITH for each in self.matrix.pairs.pair(index)}))
        self.list.pressed.connect(self._cycle)
        self.list.activated.connect(self._cycle)
        document.cast_changed.connect(self._refresh)
        document.thumbnails.loaded.connect(self.list.viewport().update)

    def showEvent(self, event: QShowEvent) -> None:
        self._rules = self._rules or dict.fromkeys(self._document.selection.people, _WITH)
        self._refresh()

    def hideEvent(self, event: QHideEvent) -> None:
        self._timeline.show_band("filter", {})

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if self._body.isHidden():
            with QPainter(self) as painter:
                _NOBODY.paint(painter, self.rect())

    def _cycle(self, index: QModelIndex) -> None:
        person, rule = self.list.contents.item(index)
        self._filter(self._rules | {person.id: _NEXT[rule]})

    def _refresh(self) -> None:
        if self.isVisible():
            people = self._document.people
            together = self._document.session.inspect.time_together
            self._worker.submit(together, lambda seconds: self.matrix.pairs.replace(people, seconds))
            self._filter(self._rules)

    def _filter(self, rules: dict[int, str]) -> None:
        self._rules = rules
        cast = self._document.cast
        items = {each.id: (each, rules.get(each.id, _ANY)) for each in (*self._document.people, *cast.objects)}
        self.list.show_items(items, ())
        self._body.setVisible(bool(items))
        present, absent = ([person for person, rule in items.values() if rule == each] for each in (_WITH, _NOT))
        self.shots = shots_with(cast, present, absent) if present or absent else {}
        seconds = duration_text(total_length(self.shots))
        found = f"{counted(sum(map(len, self.shots.values())), 'stretch', 'stretches')}, {seconds}"
        self.summary.setText(f"{_filter_text(present, absent)}: {found if self.shots else 'no shots'}")
        self.summary.setVisible(bool(present or absent))
        self._clear.setEnabled(bool(present or absent))
        self._play.setEnabled(bool(self.shots))
        self._timeline.show_band("filter", self.shots)


def _filter_text(present: list[Person], absent: list[Person]) -> str:
    wanted = " and ".join(person.name for person in present) or "Anyone"
    return f"{wanted}, not {' or '.join(person.name for person in absent)}" if absent else wanted


class _FilterPainter(RowPainter):
    height = 36

    def __init__(self, view: KeyedList, thumbnails: Thumbnails) -> None:
        super().__init__(view)
        self._thumbnails = thumbnails

    def paint_row(self, painter: QPainter, option: QStyleOptionViewItem, item: tuple[Person, str]) -> None:
        (person, rule), look, cell = item, colours(), QRectF(option.rect)
        paint_card(painter, option)
        paint_portrait(painter, QRectF(16, cell.top() + 3, 30, 30), person, self._thumbnails)
        write(painter, cell.adjusted(56, 0, -72, 0), person.name, look.text, font(bold=rule != _ANY))
        pill = QRectF(cell.right() - 66, cell.top() + 7, 50, 22)
        back, ink = {_WITH: (look.accent, look.on_accent), _NOT: (look.danger_back, look.danger)}.get(rule, ("", ""))
        fill(painter, pill, back, 11) if back else outline(painter, pill, look.line, 11)
        write(painter, pill, rule, ink or look.muted, font(0.85, bold=bool(back)), CENTRE)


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
