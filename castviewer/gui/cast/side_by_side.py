"""Two galleries side by side: two people to compare, or a split or a proposal to look over."""

from collections.abc import Callable, Collection
from dataclasses import replace
from functools import partial

from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QWidget

from castviewer.api import Person, Proposal, Track, time_together
from castviewer.common.wording import counted, duration_text
from castviewer.gui.cast.dragging import Cargo, Drop, DropTarget
from castviewer.gui.cast.tiles import Tiles
from castviewer.gui.look.painting import Empty
from castviewer.gui.state.document import Document
from castviewer.gui.widgets.dialog import Dialog
from castviewer.gui.widgets.parts import Label, ShortLabel, button, row, well

_HOW_TO_MOVE = "To move a tile across, drag it, double-click it or press Space."


class _SideBySide(Dialog):
    def __init__(self, parent: QWidget, document: Document, title: str, yes: str) -> None:
        super().__init__(parent, title, _HOW_TO_MOVE, yes)
        self._document = document
        self.sides = Tiles(document, "Left side"), Tiles(document, "Right side")
        self._headings = [(ShortLabel(role="heading"), Label(role="caption")) for _ in self.sides]
        panels = []
        for tiles, (name, facts) in zip(self.sides, self._headings, strict=True):
            tiles.empty = Empty("squares-four", "No tracks")
            heading = row(name, facts, margins=(15, 6, 15, 0))
            heading.setStretch(0, 1)
            panels.append(well(heading, tiles))
        self.show_parts(row(*panels, spacing=12), focus=self.sides[1], width=1060, height=640)

    def _show_side(self, side: int, title: str, tracks: Collection[Track]) -> None:
        name, facts = self._headings[side]
        name.setText(title)
        facts.setText(f"{counted(len(tracks), 'track')}  ·  {duration_text(sum(t.duration for t in tracks))}")
        self.sides[side].setAccessibleName(title)
        self.sides[side].show_tracks(tracks)

    def _let_tracks_cross(self, move_to: Callable[[int, frozenset[int]], object]) -> None:
        """`move_to(side, tracks)` is called when the user sends tracks across."""
        self._move_to = move_to
        for side, tiles in enumerate(self.sides):
            tiles.doubleClicked.connect(partial(self._send_across, side))
            across = QShortcut(QKeySequence("Space"), tiles, context=Qt.ShortcutContext.WidgetShortcut)
            across.activated.connect(partial(self._send_across, side))
            DropTarget(tiles.viewport(), partial(self._offer, side))

    def _send_across(self, side: int, *_: object) -> None:
        if tracks := self.sides[side].chosen_tracks:
            self._move_to(1 - side, tracks)

    def _offer(self, side: int, cargo: Cargo, _point: QPoint) -> Drop | None:
        is_here = any(track.id in cargo.selection.tracks for track in self.sides[side].tracks)
        return None if is_here else partial(self._move_to, side, cargo.selection.tracks)


class Comparison(_SideBySide):
    """Accepting it means that they are one person. Tracks sent across go to `move(tracks, person)` at once."""

    def __init__(
        self,
        parent: QWidget,
        document: Document,
        title: str,
        pair: tuple[Person, Person],
        move: Callable[[Collection[int], int], object],
    ) -> None:
        super().__init__(parent, document, title, "Merge")
        self._let_tracks_cross(lambda side, tracks: move(tracks, pair[side].id))
        self._pair = pair
        document.cast_changed.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        cast = self._document.cast
        people = [cast.find_person(person.id) for person in self._pair]
        for side, person in enumerate(people):
            self._show_side(side, self._pair[side].name, person.tracks if person else ())
        seconds = sum(time_together(cast, filter(None, people)).values())
        fact = f"They share the screen for {duration_text(seconds)}." if seconds else "They never share a frame."
        self.advice.setText(f"{fact} {_HOW_TO_MOVE}")
        self.yes.setEnabled(all(people))


class SplitProposal(_SideBySide):
    """Nothing changes until it is accepted. `leaving` is then the tracks to split off."""

    def __init__(self, parent: QWidget, document: Document, person: Person, leaving: Collection[int]) -> None:
        super().__init__(parent, document, f"Split {person.name} in two?", "Split")
        self._let_tracks_cross(self._send)
        self._person = person
        self.leaving: frozenset[int] = frozenset()
        self._send(1, frozenset(leaving))

    def _send(self, side: int, tracks: frozenset[int]) -> None:
        self.leaving = self.leaving | tracks if side else self.leaving - tracks
        person = self._person
        self._show_side(0, person.name, [track for track in person.tracks if track.id not in self.leaving])
        self._show_side(1, "A new person", [track for track in person.tracks if track.id in self.leaving])
        self.yes.setEnabled(0 < len(self.leaving) < len(person.tracks))


class ProposalDialog(_SideBySide):
    """The answer is about the proposed tracks that are chosen or, with none chosen, about them all."""

    def __init__(self, parent: QWidget, document: Document, proposal: Proposal) -> None:
        super().__init__(parent, document, proposal.text, "Accept")
        self._proposal = proposal
        self._decline = button("Decline", self.reject)
        self._decline.clicked.connect(lambda: document.proposals.decline(self._meant()))
        self.choices.addWidget(self._decline)
        self.accepted.connect(lambda: document.proposals.accept(self._meant()))
        self.advice.setText("To answer for only some of the proposed tracks, choose them first.")
        owners = dict.fromkeys(person for track in proposal.tracks if (person := document.cast.person_of(track.id)))
        people = [proposal.person] if proposal.person else list(owners)
        staying = [track for person in people for track in person.tracks if track.id not in proposal.placements]
        self._show_side(0, ", ".join(person.name for person in people), staying)
        self._show_side(
            1, f"Proposed, now under {', '.join(each.name for each in owners) or 'Extras'}", proposal.tracks
        )
        self.sides[1].chosen.connect(self._count)

    def _meant(self) -> Proposal:
        proposal, chosen = self._proposal, self.sides[1].chosen_tracks
        tracks = tuple(track for track in proposal.tracks if track.id in chosen or not chosen)
        return replace(proposal, tracks=tracks, placements={each.id: proposal.placements[each.id] for each in tracks})

    def _count(self) -> None:
        chosen = len(self.sides[1].chosen_tracks)
        for each in (self.yes, self._decline):
            each.setText(f"{each.accessibleName()} {counted(chosen, 'Track') if chosen else ''}".strip())
