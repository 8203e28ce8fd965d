"""The page that deals random frames to tick, and reports what they show."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence, QShowEvent
from PySide6.QtWidgets import QLineEdit, QWidget

from castviewer.errors import CastviewerError
from castviewer.gui.player.player import Player
from castviewer.gui.review.findings import Findings
from castviewer.gui.review.parts import MARGINS, headed, key_button
from castviewer.gui.review.ticks import NUMBERED, Ticks
from castviewer.gui.widgets.parts import Panel, ShortLabel, column, keep_keys, named, row
from castviewer.gui.widgets.splitter import splitter
from castviewer.gui.window import Window
from castviewer.people.review.audit import Moment, Report

_ADVICE = "Tick every face that you can see, even in profile. Each frame narrows the screen times below."


class AuditPage(QWidget):
    def __init__(self, window: Window) -> None:
        super().__init__()
        self.moment: Moment | None = None
        self.player = Player(window.document)
        self.player.view.only = frozenset()
        self.ticks, self.findings = Ticks(window.document), Findings()
        self.title, self.advice = ShortLabel("Audit", "title"), ShortLabel(role="muted")
        self._document = document = window.document
        self._commands = window.commands
        self._worker = document.worker("audit", self)
        self._is_saving = False
        self._search = named(QLineEdit(placeholderText="Search", clearButtonEnabled=True), "Search the cast")
        self._search.textChanged.connect(self.ticks.search)
        self._search.returnPressed.connect(self._tick_found)
        choosing = Panel(column(self._search, self.ticks, self._add_commands(), margins=(8, 8, 8, 8)))
        choosing.setFixedWidth(320)
        top = QWidget()
        top.setLayout(row(self.player, choosing, spacing=0))
        halves = splitter("audit", Qt.Orientation.Vertical, {top: 420, self.findings: 170}, window.preferences, top)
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
        for place in range(NUMBERED):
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
