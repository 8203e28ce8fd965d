"""The page that asks the review's questions."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QHideEvent, QKeySequence, QPainter, QPaintEvent, QShowEvent
from PySide6.QtWidgets import QBoxLayout, QPushButton, QWidget

from castviewer.api import Person
from castviewer.api.review import BATCH, Candidate, Question, Queue
from castviewer.common.wording import clock_text, counted, duration_text
from castviewer.gui.commands import Commands
from castviewer.gui.look.painting import Empty
from castviewer.gui.review.asking import Asking
from castviewer.gui.review.cards import Side, candidate_sightings, person_sightings
from castviewer.gui.state.document import Document
from castviewer.gui.widgets.parts import STRETCH, Label, Part, ShortLabel, button, column, row

_PREFETCHED = 2  # questions
MARGINS = (16, 12, 16, 12)
_ROOM_FOR_TABS = 230


class QuestionsPage(QWidget):
    def __init__(self, document: Document, commands: Commands) -> None:
        super().__init__()
        self._document = document
        self._commands = commands
        self.asking = Asking(document, self)
        self.known, self.asked = Side(document, "The person", 1), Side(document, "The candidate", BATCH)
        self.title, self._advice = ShortLabel(role="title"), ShortLabel(role="muted")
        self.progress = Label(role="muted")
        self.outcomes = ShortLabel(role="muted"), ShortLabel(role="muted")  # of yes, and of no
        self._worker = document.worker("outcomes", self)
        self._foreseen: object = None
        self._sides = column(self.known, self.asked, column(*self.outcomes, spacing=2), spacing=10)
        self._body = QWidget()
        self._body.setLayout(headed(self.title, self._advice, self._sides))
        self._again = button("Ask the Skipped Again", self.asking.ask_skipped, "quiet")
        self._undo, *self._answers = self._add_commands()
        footer = row(self._undo, 4, self.progress, self._again, STRETCH, *self._answers)
        layout = column(self._body, footer, margins=MARGINS)
        layout.setStretch(0, 1)
        layout.setAlignment(footer, Qt.AlignmentFlag.AlignBottom)
        self.setLayout(layout)
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        for card in self.asked.cards:
            card.clicked.connect(self._show_state)
        self.asking.question_changed.connect(self._show_question)
        self.asking.changed.connect(self._show_state)
        self._show_question()

    @property
    def empty(self) -> Empty:
        """Why there is no question."""
        if self._document.analysis.is_running:
            return Empty("hourglass", "The film is being analysed", "The questions start when that has finished.")
        if self.asking.problem:
            return Empty("warning-circle", "No questions can be asked", self.asking.problem)
        if self.asking.queue is None:
            return Empty("magnifying-glass", "Looking for doubts…")
        if not self._document.cast.people:
            return Empty("users", "Nobody to ask about", "Questions come once the cast has people.")
        if skipped := len(self.asking.skipped):
            return Empty("check-circle", "Nothing else to ask", f"You skipped {counted(skipped, 'question')}.")
        return Empty("check-circle", "Nothing is left to ask", "For screen times with an error bar, choose Audit.")

    def showEvent(self, event: QShowEvent) -> None:
        self.asking.set_active(True)

    def hideEvent(self, event: QHideEvent) -> None:
        self.asking.set_active(False)

    def paintEvent(self, event: QPaintEvent) -> None:
        if self.asking.question is None:
            with QPainter(self) as painter:
                self.empty.paint(painter, self.rect())

    def _add_commands(self) -> list[QPushButton]:
        asking = self.asking

        def add(group: str, text: str | Callable[[], str], run: Callable[[], object], *keys: str) -> QAction:
            return self._commands.add(group, text, run, keys, owner=self, enabled=lambda: asking.question)

        def choice(which: int) -> str:
            return _choices(asking.question, len(self._picked()))[which] if asking.question else ("Yes", "No")[which]

        yes = add("People/review", partial(choice, 0), partial(self._answer, True), "Y")
        no = add("People/review", partial(choice, 1), partial(self._answer, False), "N")
        skip = add("People/review", "Skip", asking.skip, "S")
        undo = self._commands.add(
            "People/review", "Take Back", asking.undo, ["U", "Backspace"], owner=self, enabled=lambda: asking.can_undo
        )
        play = add("Play/transport", lambda: "Pause" if self.asked.is_playing else "Play Both", self._play, "Space")
        add("Play/frames", "Previous Candidate", partial(self._step_candidate, -1), "Left")
        add("Play/frames", "Next Candidate", partial(self._step_candidate, 1), "Right")
        add("Play/frames", "Previous Faces", partial(self._step_faces, -1), "Up")
        add("Play/frames", "Next Faces", partial(self._step_faces, 1), "Down")
        for place in range(BATCH):
            self.addAction("", str(place + 1), partial(self._pick, place))
        # None stands out: "no" is right as often as "yes".
        return [key_button(action) for action in (undo, play, skip, no, yes)]

    def _picked(self) -> set[int]:
        return {place for place, card in enumerate(self.asked.cards) if card.isChecked()}

    def _pick(self, place: int) -> None:
        card = self.asked.cards[place]
        if card.isVisible():
            self.asked.point_at(place, 0)
            card.click()

    def _same(self, is_yes: bool) -> set[int]:
        """An answer is said of the picked candidates, and the opposite of the rest. With none picked, it is of all.

        A yes to "two people?" says that the candidate is not the person.
        """
        assert self.asking.question
        everyone = set(range(len(self.asking.question.candidates)))
        meant = self._picked() or everyone
        return meant if is_yes != self.asking.question.is_split else everyone - meant

    def _answer(self, is_yes: bool) -> None:
        self.asking.answer(self._same(is_yes))

    def _foresee(self, question: Question) -> None:
        """Say what each answer would do to the figures."""
        cast, words = self._document.cast, _choices(question, len(self._picked()))
        answers = self._same(True), self._same(False)

        def show(summaries: list[str]) -> None:
            if self._foreseen is asked:
                for label, word, summary in zip(self.outcomes, words, summaries, strict=True):
                    label.setText(summary and f"{word}  →  {summary}")

        if (asked := (question, answers, cast)) != self._foreseen:
            self._foreseen = asked
            show(["", ""])
            # It fails only if an edit has overtaken the question, and then another comes.
            self._worker.submit(lambda: [question.change(cast, same).summary for same in answers], show, lambda _: None)

    def _play(self) -> None:
        is_playing = not self.asked.is_playing
        self.known.play(is_playing)
        self.asked.play(is_playing)

    def _step_candidate(self, direction: int) -> None:
        if self.asked.cards[1].isVisible():
            self.asked.step(cards=direction)
        else:
            self._step_faces(direction)

    def _step_faces(self, direction: int) -> None:
        self.known.step(faces=direction)
        self.asked.step(faces=direction)

    def _show_question(self) -> None:
        question = self.asking.question
        for part in (self._body, *self._answers):
            part.setVisible(question is not None)
        if question is None:
            return
        count = len(question.candidates)
        self.title.setText(_title(question))
        self._advice.setText(_advice(question))
        self.known.cards[0].present(person_sightings(question), _known_caption(question))
        for card in self.asked.cards[count:]:
            card.setChecked(False)
        for number, (card, candidate) in enumerate(zip(self.asked.cards, question.candidates, strict=False), 1):
            caption, warning = _candidate_caption(candidate), _warning(candidate)
            card.present(candidate_sightings(question, candidate), caption, warning, number if count > 1 else 0)
        self._sides.setStretch(0, 3)
        self._sides.setStretch(1, 7 if count > 1 else 3)
        self.known.show_cards(1)
        self.asked.show_cards(count)

    def _show_state(self) -> None:
        asking = self.asking
        self.progress.setText(progress_text(asking.queue, asking.answered))
        self._undo.setVisible(asking.question is not None or asking.can_undo)
        self._again.setVisible(asking.question is None and bool(asking.skipped))
        self.update()
        if self.isVisible():
            self._commands.refresh()
            self._prefetch()
            if asking.question:
                self._foresee(asking.question)

    def _prefetch(self) -> None:
        for question in self.asking.ready[:_PREFETCHED]:
            groups = (candidate_sightings(question, candidate) for candidate in question.candidates)
            for group in (person_sightings(question), *groups):
                for sighting in group:
                    self._document.thumbnails.get(sighting.face.id)


def _title(question: Question) -> str:
    name = question.person.name
    if question.is_split:
        return f"Is {name} two people?"
    if question.is_pair:
        return "Are these the same person?"
    return f"Is this {name}?" if len(question.candidates) == 1 else f"Which of these are {name}?"


def _advice(question: Question) -> str:
    if question.is_split:
        return "These are the two halves that differ most. Skip if you cannot tell."
    if len(question.candidates) == 1:
        return "Point at a face to see it in its frame, or play both. Skip if you cannot tell."
    return "If only some are, click them or press their numbers."


def _person_caption(person: Person) -> str:
    return f"{person.name}  ·  {duration_text(person.screen_time)} in {counted(len(person.tracks), 'track')}"


def _known_caption(question: Question) -> str:
    person, half = question.person, question.candidates[0]
    if not question.is_split:
        return _person_caption(person)
    seconds, tracks = max(person.screen_time - half.seconds, 0), len(person.tracks) - len(half.tracks)
    return f"The rest of {person.name}  ·  {duration_text(seconds)} in {counted(tracks, 'track')}"


def _candidate_caption(candidate: Candidate) -> str:
    if candidate.owner and candidate.is_somebody:
        return _person_caption(candidate.owner)
    tracks = candidate.tracks
    where = f"at {clock_text(tracks[0].start)}" if len(tracks) == 1 else f"in {len(tracks):,} tracks"
    seconds = duration_text(candidate.seconds)
    return f"Now {candidate.owner.name if candidate.owner else 'in Extras'}  ·  {seconds} {where}"


def _warning(candidate: Candidate) -> str:
    return f"In one frame with them at {clock_text(candidate.shared.time)}" if candidate.shared else ""


def _choices(question: Question, picked: int) -> tuple[str, str]:
    """What yes and no would say."""
    if question.is_split:
        return "Two People", "One Person"
    if question.is_pair:
        return "Same Person", "Different People"
    if len(question.candidates) == 1:
        return "Yes", "No"
    others = len(question.candidates) - picked
    if not (picked and others):
        return "All of Them", "None of Them"
    return (
        "Only This One" if picked == 1 else f"Only These {picked}",
        f"Only the Other {'One' if others == 1 else others}",
    )


def progress_text(queue: Queue | None, answered: int) -> str:
    parts = [f"{answered} answered"] if answered else []
    if queue and queue.questions:
        doubt = f"about {duration_text(queue.stake)} in doubt"
        parts.append(f"Little is left to gain: {doubt}" if queue.is_little_left else doubt.capitalize())
    return "  ·  ".join(parts)


def headed(title: QWidget, advice: QWidget, body: Part) -> QBoxLayout:
    layout = column(column(title, advice, margins=(0, 0, _ROOM_FOR_TABS, 0), spacing=2), body, spacing=10)
    layout.setStretch(1, 1)
    return layout


def key_button(action: QAction, role: str = "") -> QPushButton:
    """A button that teaches its command's key."""
    result = button(action.text(), action.trigger, role)
    key = action.shortcut().toString(QKeySequence.SequenceFormat.NativeText)

    def follow() -> None:
        result.setText(f"{action.text()}  ({key})" if key else action.text())
        result.setAccessibleName(action.text())
        result.setEnabled(action.isEnabled())

    action.changed.connect(follow)
    follow()
    return result
