"""The matrix of who appears with whom, and a filter such as "A and B, not C" that plays just those shots."""

from PySide6.QtCore import QModelIndex, QRectF, QSize
from PySide6.QtGui import QHideEvent, QPainter, QPaintEvent, QShowEvent
from PySide6.QtWidgets import QListView, QStyledItemDelegate, QStyleOptionViewItem

from castviewer.clock import duration_text
from castviewer.gui.cast.matrix import Matrix
from castviewer.gui.cast.person_row import paint_card, paint_portrait
from castviewer.gui.cast.reel import Reel
from castviewer.gui.look.painting import CENTRE, SMOOTH, fill, outline, write
from castviewer.gui.look.theme import colours, font
from castviewer.gui.look.wording import counted
from castviewer.gui.state.document import Document
from castviewer.gui.state.thumbnails import Thumbnails
from castviewer.gui.timeline.timeline import Timeline
from castviewer.gui.widgets.empty import Empty
from castviewer.gui.widgets.keyed_list import Index, KeyedList
from castviewer.gui.widgets.parts import Label, Panel, button, column, row
from castviewer.project.company import shots_with
from castviewer.project.records import Person, Span
from castviewer.project.spans import length

_WITH, _NOT, _ANY = "With", "Not", "Any"
_NEXT = {_ANY: _WITH, _WITH: _NOT, _NOT: _ANY}
_NOBODY = Empty("users", "Nobody yet", "This shows who shares the screen with whom.")


class TogetherPanel(Panel):
    def __init__(self, document: Document, timeline: Timeline, reel: Reel) -> None:
        super().__init__()
        self.shots: dict[int, list[Span]] = {}
        self._document = document
        self._timeline = timeline
        self._worker = document.worker("together", self)
        self._wishes: dict[int, str] = {}
        self.matrix = Matrix(document.thumbnails)
        self.list = KeyedList("Filter", lambda item: f"{item[0].name}: {item[1].lower()}")
        self.list.setSelectionMode(QListView.SelectionMode.NoSelection)
        self.list.setItemDelegate(_Wish(self.list, document.thumbnails))
        self.summary = Label(wrap=True)
        self._play = button("Play These Shots", lambda: reel.play(self.shots), "primary", "play-fill")
        self._clear = button("Clear", lambda: self._wish({}))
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
            signal.connect(lambda index: self._wish({each.id: _WITH for each in self.matrix.pairs.pair(index)}))
        self.list.pressed.connect(self._cycle)
        self.list.activated.connect(self._cycle)
        document.cast_changed.connect(self._refresh)
        document.thumbnails.loaded.connect(self.list.viewport().update)

    def showEvent(self, event: QShowEvent) -> None:
        self._wishes = self._wishes or dict.fromkeys(self._document.selection.people, _WITH)
        self._refresh()

    def hideEvent(self, event: QHideEvent) -> None:
        self._timeline.show_band("filter", {})

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if self._body.isHidden():
            with QPainter(self) as painter:
                _NOBODY.paint(painter, self.rect())

    def _cycle(self, index: QModelIndex) -> None:
        person, wish = self.list.contents.item(index)
        self._wish(self._wishes | {person.id: _NEXT[wish]})

    def _refresh(self) -> None:
        if self.isVisible():
            people = self._document.people
            together = self._document.session.inspect.time_together
            self._worker.submit(together, lambda seconds: self.matrix.pairs.replace(people, seconds))
            self._wish(self._wishes)

    def _wish(self, wishes: dict[int, str]) -> None:
        self._wishes = wishes
        cast = self._document.cast
        items = {each.id: (each, wishes.get(each.id, _ANY)) for each in (*self._document.people, *cast.objects)}
        self.list.show_items(items, ())
        self._body.setVisible(bool(items))
        present, absent = ([person for person, wish in items.values() if wish == each] for each in (_WITH, _NOT))
        self.shots = shots_with(cast, present, absent) if present or absent else {}
        seconds = duration_text(sum(map(length, self.shots.values())))
        found = f"{counted(sum(map(len, self.shots.values())), 'stretch', 'stretches')}, {seconds}"
        self.summary.setText(f"{_worded(present, absent)}: {found if self.shots else 'no shots'}")
        self.summary.setVisible(bool(present or absent))
        self._clear.setEnabled(bool(present or absent))
        self._play.setEnabled(bool(self.shots))
        self._timeline.show_band("filter", self.shots)


def _worded(present: list[Person], absent: list[Person]) -> str:
    wanted = " and ".join(person.name for person in present) or "Anyone"
    return f"{wanted}, not {' or '.join(person.name for person in absent)}" if absent else wanted


class _Wish(QStyledItemDelegate):
    def __init__(self, view: KeyedList, thumbnails: Thumbnails) -> None:
        super().__init__(view)
        self._view = view
        self._thumbnails = thumbnails

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return QSize(120, 36)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        (person, wish), look, cell = self._view.contents.item(index), colours(), QRectF(option.rect)
        painter.save()
        painter.setRenderHints(SMOOTH)
        paint_card(painter, option)
        paint_portrait(painter, QRectF(16, cell.top() + 3, 30, 30), person, self._thumbnails)
        write(painter, cell.adjusted(56, 0, -72, 0), person.name, look.text, font(bold=wish != _ANY))
        pill = QRectF(cell.right() - 66, cell.top() + 7, 50, 22)
        back, ink = {_WITH: (look.accent, look.on_accent), _NOT: (look.danger_back, look.danger)}.get(wish, ("", ""))
        fill(painter, pill, back, 11) if back else outline(painter, pill, look.line, 11)
        write(painter, pill, wish, ink or look.muted, font(0.85, bold=bool(back)), CENTRE)
        painter.restore()
