"""The page that deals random frames to tick, and reports what they show."""

from functools import partial

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QKeySequence, QPainter, QShowEvent
from PySide6.QtWidgets import QListView, QStyle, QStyleOptionViewItem, QTreeWidgetItem, QWidget

from castviewer.api import Person
from castviewer.api.review import Finding, Moment, Report
from castviewer.common.wording import clock_text
from castviewer.errors import CastviewerError
from castviewer.gui.commands import Commands
from castviewer.gui.look.icons import paint_icon
from castviewer.gui.look.painting import RIGHT, Empty, fill, inset, outline, paint_face, write
from castviewer.gui.look.theme import colours, font
from castviewer.gui.player.player import Player
from castviewer.gui.review.questions import MARGINS, headed, key_button
from castviewer.gui.state.document import Document
from castviewer.gui.widgets.keyed_list import KeyedList, RowPainter
from castviewer.gui.widgets.keys import Key, keep_keys
from castviewer.gui.widgets.parts import Panel, ShortLabel, Table, column, row, search_field, splitter

_ADVICE = "Tick every face that you can see, even in profile. A frame without faces counts too: just press Enter."
_NUMBERED = 9
_HEADINGS = {
    "Person": "",
    "In the cast": "The screen time of their tracks",
    "Audited": "That time, corrected by what you ticked",
    "95% interval": "Where their true screen time lies. More frames narrow it.",
    "Frames seen in": "The frames in which you ticked them",
    "Missed": "Frames where you saw them and the cast does not have them",
    "Mistaken": "Frames where the cast has them and you did not see them",
}
_LISTED_TIMES = 4


class AuditPage(QWidget):
    def __init__(self, document: Document, commands: Commands) -> None:
        super().__init__()
        self.moment: Moment | None = None
        self.player = Player(document)
        self.player.view.only = frozenset()
        self.ticks, self.findings = Ticks(document), Findings()
        self.title, self.advice = ShortLabel("Audit", "title"), ShortLabel(role="muted")
        self._document = document
        self._commands = commands
        self._worker = document.worker("audit", self)
        self._is_saving = False
        self._search = search_field("Search the cast", "Search")
        self._search.textChanged.connect(self.ticks.search)
        self._search.returnPressed.connect(self._tick_found)
        choosing = Panel(column(self._search, self.ticks, self._add_commands(), margins=(8, 8, 8, 8)))
        choosing.setFixedWidth(320)
        top = QWidget()
        top.setLayout(row(self.player, choosing, spacing=0))
        halves = splitter("audit", Qt.Orientation.Vertical, {top: 420, self.findings: 170}, document.preferences, top)
        self.setLayout(column(headed(self.title, self.advice, halves), margins=MARGINS))
        self.setFocusProxy(self.ticks)
        document.cast_changed.connect(self._refresh)

    def showEvent(self, event: QShowEvent) -> None:
        self._refresh()

    def _add_commands(self) -> QWidget:
        def is_ready() -> bool:
            """No answer counts for a picture that has not shown."""
            return bool(self.moment and self.player.playback.frame) and not self._is_saving

        add = partial(self._commands.add, "People/review", owner=self)
        done = add("Next Frame", self._save, ["Enter", "Return"], enabled=is_ready)
        add("Search the Cast", self._search.setFocus, QKeySequence.StandardKey.Find)
        add("Start a New Audit", self._restart, enabled=lambda: self._document.cast.verdicts.seen)
        for place in range(_NUMBERED):
            self.addAction("", str(place + 1), partial(self.ticks.toggle, place))
        self.player.playback.frame_changed.connect(self._commands.refresh)
        keep_keys(self._search, Qt.Key.Key_Return, Qt.Key.Key_Enter)
        return key_button(done, "primary")

    def _tick_found(self) -> None:
        if self._search.text():
            self.ticks.toggle(0)
        self._search.clear()
        self.ticks.setFocus()

    def _save(self) -> None:
        def failed(error: BaseException) -> None:
            self._is_saving = False
            self._document.notices.report(error)

        assert self.moment
        moment, people, audit = self.moment, sorted(self.ticks.ticked), self._document.session.audit
        self._is_saving = True
        self._document.edit(lambda _: audit.tick(moment, people), failed=failed)

    def _restart(self) -> None:
        audit = self._document.session.audit
        self._document.edit(lambda _: audit.restart(audit.seed + 1))

    def _refresh(self) -> None:
        if self.isVisible():
            audit = self._document.session.audit
            self.ticks.follow_cast()
            self._worker.submit(
                lambda: (audit.next_frame(), audit.report()), lambda now: self._show(*now), self._refuse
            )

    def _show(self, moment: Moment, report: Report) -> None:
        self.title.setText(f"Who is visible in random frame {report.frames + 1}?")
        self.advice.setText(_ADVICE)
        self.findings.show_report(report)
        if moment != self.moment:
            self.moment, self._is_saving = moment, False
            self.ticks.tick(set())
            self.player.playback.frame = None
            self.player.playhead.seek(moment.time, moment.film)
        self._commands.refresh()

    def _refuse(self, error: BaseException) -> None:
        if not isinstance(error, CastviewerError):
            self._document.notices.report(error)
            return
        self.moment = None
        self.title.setText("Audit")
        self.advice.setText(str(error))
        self._commands.refresh()


class Ticks(KeyedList):
    """`ticked` holds people's ids, also those that a search hides."""

    def __init__(self, document: Document) -> None:
        super().__init__("Who is visible", lambda person: person.name)
        self.document = document
        self.ticked: set[int] = set()
        self.empty = Empty("users", "Nobody to tick")
        self._wanted = ""
        self.setSelectionMode(QListView.SelectionMode.MultiSelection)
        _TickPainter(self)
        keep_keys(self, Key.Key_Space)
        self.chosen.connect(lambda ids: self.tick(self.ticked - set(self.contents.keys) | set(ids)))
        document.thumbnails.loaded.connect(self.viewport().update)

    def tick(self, people: set[int]) -> None:
        self.ticked = people
        self.show_selection(people)

    def toggle(self, row: int) -> None:
        self.tick(self.ticked ^ set(self.contents.keys[row : row + 1]))

    def search(self, text: str) -> None:
        self._wanted = text.strip().casefold()
        self.follow_cast()

    def follow_cast(self) -> None:
        people = self.document.cast.people
        self.ticked &= {person.id for person in people}
        self.show_items({person.id: person for person in people if self._wanted in person.name.casefold()}, self.ticked)


class _TickPainter(RowPainter):
    view: Ticks
    height = 46

    def paint_row(self, painter: QPainter, option: QStyleOptionViewItem, person: Person) -> None:
        look, cell, place = colours(), inset(QRectF(option.rect), 2), self.view.contents.rows[person.id]
        is_ticked = person.id in self.view.ticked
        if is_ticked or option.state & QStyle.StateFlag.State_MouseOver:
            fill(painter, cell, look.chosen if is_ticked else look.hover, 8)
        if option.state & QStyle.StateFlag.State_HasFocus:
            outline(painter, cell, look.faint, 8)
        box = QRectF(cell.x() + 6, cell.center().y() - 11, 22, 22)
        paint_icon(
            painter, box, "check-square-fill" if is_ticked else "square", look.accent if is_ticked else look.muted
        )
        face = QRectF(box.right() + 8, cell.y() + 2, cell.height() - 4, cell.height() - 4)
        paint_face(painter, face, self.view.document.thumbnails.portrait(person), 6)
        write(painter, cell.adjusted(face.right() - cell.x() + 10, 0, -28, 0), person.name, look.text, font())
        if place < _NUMBERED:
            write(painter, cell.adjusted(0, 0, -10, 0), str(place + 1), look.muted, font(0.9), RIGHT)


class Findings(Table):
    def __init__(self) -> None:
        super().__init__("Audited screen time", _HEADINGS)

    def show_report(self, report: Report) -> None:
        scrolled = self.verticalScrollBar().value()
        self.clear()
        self.addTopLevelItems([QTreeWidgetItem(_cells(finding, report.frames)) for finding in report.findings])
        self.doItemsLayout()
        self.verticalScrollBar().setValue(scrolled)


def _cells(finding: Finding, frames: int) -> list[str]:
    listed = [finding.person.name, f"{finding.person.screen_time:,.1f} s"]
    seconds, low, high = finding.screen_time
    audited = [f"{seconds:,.1f} s", f"{low:,.1f} – {high:,.1f} s", f"{finding.seen} of {frames}"]
    return [*listed, *audited, _times(finding.missed), _times(finding.mistaken)] if frames else listed


def _times(moments: tuple[Moment, ...]) -> str:
    times = ", ".join(clock_text(moment.time) for moment in sorted(moments)[:_LISTED_TIMES])
    return f"{len(moments)}, at {times}{'…' if len(moments) > _LISTED_TIMES else ''}" if moments else "0"
