"""Marking a range of the film, to find its shots, leave it out of every count or count it again."""

from functools import partial

from PySide6.QtCore import QObject

from castviewer.api import Query, Span
from castviewer.common.wording import clock_text
from castviewer.gui.commands import Commands
from castviewer.gui.state.document import Document
from castviewer.gui.timeline.timeline import Timeline
from castviewer.gui.widgets.parts import STRETCH, column, row, tool_button


class Ranges(QObject):
    """As in an editor, a start alone runs to the end of the film, and an end alone from its start."""

    def __init__(self, document: Document, timeline: Timeline, commands: Commands) -> None:
        super().__init__(timeline)
        self.marked: Span | None = None
        self._document = document
        self._timeline = timeline
        self._commands = commands
        add = partial(commands.add, "Edit/range", owner=timeline, contexts=["timeline"])
        add("Mark the Start of a Range", self._mark_start, "I", enabled=lambda: document.film)
        add("Mark the End of a Range", self._mark_end, "O", enabled=lambda: document.film)
        add(self._leave_out_text, self._leave_out, "Ctrl+L", enabled=lambda: self.marked)
        add("Count This Range Again", self._count_again, "Ctrl+Shift+L", enabled=self._left_out_here)
        shots = add("Find the Range's Shots", self._find_shots, "Shift+I", "film-strip", enabled=lambda: self.marked)
        shots.setIconText("Shots in the Range")
        self._button = tool_button(shots, 16, labelled=True)
        self._button.setProperty("role", "floating")
        timeline.viewport().setLayout(column(STRETCH, row(STRETCH, self._button), margins=(0, 0, 14, 6)))
        self._button.hide()
        timeline.range_dragged.connect(self.mark)
        document.playhead.film_changed.connect(self.mark)
        document.playhead.moved.connect(self._follow_playhead)
        self._was_left_out = False

    def mark(self, span: Span | None = None) -> None:
        self.marked = span if span and span[0] < span[1] else None
        self._timeline.show_band("range", {self._document.playhead.film: [self.marked]} if self.marked else {})
        self._button.setVisible(self.marked is not None)
        self._commands.refresh()

    def _find_shots(self) -> None:
        self._document.shots_asked.emit(Query(films=(self._document.playhead.film,), during=self.marked))

    def _mark_start(self) -> None:
        time, film = self._document.playhead.time, self._document.film
        if film:
            self.mark((time, self.marked[1] if self.marked and self.marked[1] > time else film.duration))

    def _mark_end(self) -> None:
        """The frame that shows is in the range."""
        time, film = self._document.playhead.time, self._document.film
        if film:
            self.mark((self.marked[0] if self.marked and self.marked[0] <= time else 0.0, time + 1 / film.rate))

    def _leave_out_text(self) -> str:
        return f"Leave Out {' to '.join(map(clock_text, self.marked)) if self.marked else 'the Range'}"

    def _left_out_here(self) -> Span | None:
        """The marked range if some of it is left out, or else the left-out range under the playhead."""
        playhead = self._document.playhead
        holes = self._document.cast.verdicts.left_out.get(playhead.film, ())
        if self.marked and any(start < self.marked[1] and self.marked[0] < end for start, end in holes):
            return self.marked
        return next((hole for hole in holes if hole[0] <= playhead.time < hole[1]), None)

    def _follow_playhead(self) -> None:
        if (is_left_out := bool(self._left_out_here())) != self._was_left_out:
            self._was_left_out = is_left_out
            self._commands.refresh()

    def _leave_out(self) -> None:
        self._change(self.marked, left_out=True)

    def _count_again(self) -> None:
        self._change(self._left_out_here(), left_out=False)

    def _change(self, span: Span | None, left_out: bool) -> None:
        film = self._document.playhead.film
        if span:
            self._document.edit(lambda edit: edit.leave_out(film, *span, left_out))
            self.mark()
