"""The faces being dealt, and the points on the one in hand."""

from collections.abc import Callable

from PySide6.QtCore import QObject, Signal

from castviewer.api.research import POINTS, Card, Point, faces_to_mark
from castviewer.gui.state.document import Document
from castviewer.methods.aidm import Problem

_LEFT_OUT = "Correct them, or press Enter to go on: the prior leaves this face out."
_REMARKS: dict[Problem | None, str] = {
    Problem.SWAPPED_EYES: "The eyes of that face were swapped, which has been put right.",
    Problem.TILTED: "That face is now aligned by your points. It tilts too far to teach the prior.",
}


class Deck(QObject):
    """
    card     the face in hand; None before the first, and when `is_empty`
    points   in fractions of the picture, with `moved` for each
    clicks   how many of the three have been clicked since the face was dealt
    remark   what there is to say about the last points, and `is_warning` if they need correcting
    """

    changed = Signal()

    def __init__(self, document: Document, view: QObject) -> None:
        super().__init__(view)
        self.card: Card | None = None
        self.points: list[Point] = []
        self.moved: list[bool] = []
        self.clicks = 0
        self.remark, self.is_warning, self.is_empty = "", False, False
        self._document = document
        self._worker = document.worker("deck", view)
        self._dealt: list[Card] = []
        self._place = -1
        self._faces = faces_to_mark(document.session)
        self._stored = document.cast.verdicts.landmarks
        self._edits = 0  # on their way to the project
        self._is_busy = False
        document.cast_changed.connect(self._follow_cast)
        self._advance()

    @property
    def is_ready(self) -> bool:
        return self.card is not None and not self._is_busy

    @property
    def can_accept(self) -> bool:
        return self.is_ready and len(self.points) == len(POINTS)

    @property
    def can_go_back(self) -> bool:
        return not self._is_busy and self._earlier() is not None

    def click(self, point: Point) -> None:
        """Place the next of the three points. After the third, the next face comes."""
        turn = self.clicks % len(POINTS)
        self.points[turn : turn + 1], self.moved[turn : turn + 1] = [point], [True]
        self.clicks = turn + 1
        self.store(then_advance=self.clicks == len(POINTS))

    def move(self, which: int, point: Point) -> None:
        """Show a point elsewhere, until `store`."""
        self.points[which], self.moved[which] = point, True
        self.changed.emit()

    def store(self, then_advance: bool = False) -> None:
        if not self.card:
            return
        card, points, moved, priors = self.card, [*self.points], [*self.moved], self._document.session.priors

        def stored(problem: Problem | None) -> None:
            if card is not self.card:
                return
            self.is_warning = problem in (Problem.COLLINEAR, Problem.OUTLIER)
            self.remark = f"{problem} {_LEFT_OUT}" if self.is_warning else ""
            if then_advance and not self.is_warning:
                self._advance(_REMARKS.get(problem, ""))
            self.changed.emit()

        self._edit(lambda: priors.place(card.mark, points, moved), stored, then_advance)

    def accept(self) -> None:
        placed = self.card and self._stored.get(self.card.mark)
        if self.is_warning or (placed and list(map(tuple, placed.points)) == self.points and not self._edits):
            self._advance()
        else:
            self.store(then_advance=True)

    def skip(self) -> None:
        self._advance()

    def back(self) -> None:
        if (place := self._earlier()) is not None:
            self._show(place)

    def not_a_face(self) -> None:
        if card := self.card:
            edit = self._document.session.edit
            self._edit(lambda: edit.not_a_face([card.track.id]), lambda _: self._advance(), blocks=True)

    def _edit(self, change: Callable[[], object], done: Callable, blocks: bool) -> None:
        """With `blocks`, the deck takes no more input until the edit is saved."""

        def end(then: Callable, outcome: object) -> None:
            self._edits -= 1
            if blocks:
                self._is_busy = False
            then(outcome)
            self.changed.emit()

        self._edits += 1
        self._is_busy |= blocks
        report = self._document.notices.report
        self._document.edit(lambda _: change(), lambda result: end(done, result), lambda error: end(report, error))
        self.changed.emit()

    def _is_present(self, card: Card) -> bool:
        return card.track.id in self._document.cast.tracks

    def _earlier(self) -> int | None:
        return next((place for place in reversed(range(self._place)) if self._is_present(self._dealt[place])), None)

    def _advance(self, remark: str = "") -> None:
        later = (place for place in range(self._place + 1, len(self._dealt)) if self._is_present(self._dealt[place]))
        if (place := next(later, None)) is not None:
            self._show(place, remark)
            return

        def dealt(card: Card | None) -> None:
            self._is_busy = False
            self._dealt += [card] if card else []
            self._show(len(self._dealt) - bool(card), remark)

        def failed(error: BaseException) -> None:
            self._is_busy = False
            self._document.notices.report(error)
            self.changed.emit()

        self._is_busy = True
        cast, seen = self._document.cast, {card.face.id for card in self._dealt}
        self._worker.submit(lambda: self._faces.next(cast, seen), dealt, failed)

    def _show(self, place: int, remark: str = "") -> None:
        self._place, self.remark, self.is_warning = place, remark, False
        self.is_empty = place == len(self._dealt)
        self.card = card = None if self.is_empty else self._dealt[place]
        if card and (placed := self._stored.get(card.mark)):
            self.points, self.moved = [(x, y) for x, y in placed.points], list(placed.moved)
        else:
            self.points = list(card.suggested) if card else []
            self.moved = [False] * len(self.points)
        self.clicks = len(self.points) % len(POINTS)
        self.changed.emit()

    def _follow_cast(self) -> None:
        """Undo and redo bring back the face that they change."""
        before, self._stored = self._stored, self._document.cast.verdicts.landmarks
        if self._edits or self._is_busy:
            return
        changed = [
            place for place, card in enumerate(self._dealt) if before.get(card.mark) != self._stored.get(card.mark)
        ]
        if changed and self._is_present(self._dealt[changed[-1]]):
            self._show(changed[-1])
        elif not (self.card and self._is_present(self.card)):
            self._advance()
