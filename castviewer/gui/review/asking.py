"""Which question shows, and which are ready behind it."""

from collections.abc import Callable, Collection
from dataclasses import dataclass
from functools import partial

from PySide6.QtCore import QObject, Signal

from castviewer.api import Editor
from castviewer.api.review import Question, Queue
from castviewer.errors import CastviewerError, unexpected
from castviewer.gui.state.document import Document


@dataclass
class _Step:
    question: Question
    is_skip: bool
    edit: int | None = None  # in the history, once the answer is saved


class Asking(QObject):
    """A question never changes under the user's eyes: a new queue replaces only those behind it.

    question  None while there is none
    queue     None until the present one has been worked out
    problem   why that failed, if it did
    """

    question_changed = Signal()
    changed = Signal()

    def __init__(self, document: Document, parent: QObject) -> None:
        super().__init__(parent)
        self.question: Question | None = None
        self.queue: Queue | None = None
        self.problem = ""
        self.ready: list[Question] = []
        self._document = document
        self._worker = document.worker("review", self)
        self._steps: list[_Step] = []
        self._head = document.cast.history.head
        self._saving = 0  # edits of ours that the cast does not show yet
        self._turn = 0  # moves on whenever a queue being worked out would be out of date
        self._is_active = self._is_working = False
        document.cast_changed.connect(self._follow)
        document.analysis.changed.connect(self._start_over)

    @property
    def answered(self) -> int:
        return sum(not step.is_skip for step in self._steps)

    @property
    def skipped(self) -> list[Question]:
        return [step.question for step in self._steps if step.is_skip]

    @property
    def can_undo(self) -> bool:
        return bool(self._steps) and (
            self._steps[-1].is_skip or bool(self._saving) or self._steps[-1].edit == self._head
        )

    def set_active(self, is_active: bool) -> None:
        """Nothing is worked out while the page is hidden."""
        self._is_active = is_active
        self._refresh()

    def answer(self, same: Collection[int]) -> None:
        assert self.question
        step, session = _Step(self.question, is_skip=False), self._document.session

        def save(_: Editor) -> None:
            session.review.answer(step.question, same)
            step.edit = session.cast.history.head

        self._steps.append(step)
        self._save(save)
        self._advance()

    def skip(self) -> None:
        assert self.question
        self._steps.append(_Step(self.question, is_skip=True))
        self._advance()

    def undo(self) -> None:
        """Go back to the last question that was answered or skipped."""
        step, session = self._steps.pop(), self._document.session
        if not step.is_skip:
            self._save(lambda edit: session.cast.history.head == step.edit and edit.undo())
        self._start_over(step.question)

    def ask_skipped(self) -> None:
        self._steps = [step for step in self._steps if not step.is_skip]
        self._start_over()

    def _save(self, change: Callable[[Editor], object]) -> None:
        def saved(_: object) -> None:
            self._saving -= 1
            self._head = self._document.cast.history.head
            self._refresh()

        def failed(error: BaseException) -> None:
            self._saving -= 1
            self._steps = [step for step in self._steps if step.is_skip or step.edit]
            self._document.notices.report(error)
            self._start_over()

        self._saving += 1
        self._document.edit(change, saved, failed)

    def _follow(self) -> None:
        """An edit made anywhere else may have settled any question. Undoing an answer brings its question back."""
        cast = self._document.cast
        if self._saving or cast.history.head == self._head:
            self._refresh()
            return
        self._head = cast.history.head
        undone = {edit.id for edit in cast.history.undone}
        place = next((place for place, step in enumerate(self._steps) if step.edit in undone), len(self._steps))
        taken_back, self._steps = self._steps[place:], self._steps[:place]
        self._start_over(taken_back[0].question if taken_back else None)

    def _start_over(self, question: Question | None = None) -> None:
        is_current = question and question.asked_tracks <= self._document.cast.tracks.keys()
        self.ready = [question] if question and is_current else []
        self._advance()

    def _advance(self) -> None:
        self.question = self.ready.pop(0) if self.ready else None
        if self.question is None:
            self.queue = None
        self.question_changed.emit()
        self._refresh()

    def _refresh(self) -> None:
        self._turn += 1
        self.changed.emit()
        document = self._document
        if self._is_active and not (self._is_working or self._saving or document.analysis.is_running):
            self._is_working = True
            skipped = self.skipped
            self._worker.submit(
                lambda: document.session.review.queue(skipped), partial(self._take, self._turn), self._give_up
            )

    def _take(self, turn: int, queue: Queue) -> None:
        self._is_working = False
        if turn != self._turn:
            self._refresh()
            return
        self.queue, self.problem = queue, ""
        self.ready = [each for each in queue.questions if not (self.question and each.depends_on(self.question))]
        if self.question is None and self.ready:
            self.question = self.ready.pop(0)
            self.question_changed.emit()
        self.changed.emit()

    def _give_up(self, error: BaseException) -> None:
        self._is_working = False  # the next change tries again
        self.problem = str(error) if isinstance(error, CastviewerError) else unexpected(error)
        self.changed.emit()
        self._document.notices.report(error)
