"""The page that asks the review's questions."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QHideEvent, QPainter, QPaintEvent, QShowEvent
from PySide6.QtWidgets import QPushButton, QWidget

from castviewer.gui.look.wording import counted
from castviewer.gui.review import sightings, wording
from castviewer.gui.review.asking import Asking
from castviewer.gui.review.parts import MARGINS, headed, key_button
from castviewer.gui.review.side import Side
from castviewer.gui.widgets.empty import Empty
from castviewer.gui.widgets.parts import STRETCH, Label, ShortLabel, button, column, row
from castviewer.gui.window import Window
from castviewer.people.review.batches import BATCH

_PREFETCHED = 2  # questions


class QuestionsPage(QWidget):
    def __init__(self, window: Window) -> None:
        super().__init__()
        self._document = document = window.document
        self._commands = window.commands
        self.asking = Asking(document, self)
        self.known, self.asked = Side(document, "The person", 1), Side(document, "The candidate", BATCH)
        self.title, self._advice = ShortLabel(role="title"), ShortLabel(role="muted")
        self.progress = Label(role="muted")
        self._sides = column(self.known, self.asked, spacing=14)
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
            card.clicked.connect(self._commands.refresh)
        self.asking.question_changed.connect(self._show_question)
        self.asking.changed.connect(self._show_state)
        self._show_question()

    @property
    def empty(self) -> Empty:
        """Why there is no question."""
        if self._document.analysis.is_running:
            return Empty("hourglass", "The film is being analysed", "The questions start when that has finished.")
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
            return (
                wording.choices(asking.question, len(self._picked()))[which]
                if asking.question
                else ("Yes", "No")[which]
            )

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

    def _answer(self, is_yes: bool) -> None:
        """It is said of the picked candidates, and the opposite of the rest. With none picked, it is said of all."""
        assert self.asking.question
        everyone = set(range(len(self.asking.question.candidates)))
        meant = self._picked() or everyone
        self.asking.answer(meant if is_yes else everyone - meant)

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
        self.title.setText(wording.title(question))
        self._advice.setText(wording.advice(question))
        self.known.cards[0].present(sightings.of_person(question), wording.person_caption(question.person))
        for card in self.asked.cards[count:]:
            card.setChecked(False)
        for number, (card, candidate) in enumerate(zip(self.asked.cards, question.candidates, strict=False), 1):
            caption, warning = wording.candidate_caption(candidate), wording.warning(candidate)
            card.present(sightings.of_candidate(question, candidate), caption, warning, number if count > 1 else 0)
        self._sides.setStretch(0, 3)
        self._sides.setStretch(1, 7 if count > 1 else 3)
        self.known.show_cards(1)
        self.asked.show_cards(count)

    def _show_state(self) -> None:
        asking = self.asking
        self.progress.setText(wording.progress(asking.queue, asking.answered))
        self._undo.setVisible(asking.question is not None or asking.can_undo)
        self._again.setVisible(asking.question is None and bool(asking.skipped))
        self.update()
        if self.isVisible():
            self._commands.refresh()
            self._prefetch()

    def _prefetch(self) -> None:
        for question in self.asking.ready[:_PREFETCHED]:
            groups = (sightings.of_candidate(question, candidate) for candidate in question.candidates)
            for group in (sightings.of_person(question), *groups):
                for sighting in group:
                    self._document.thumbnails.get(sighting.face.id)
