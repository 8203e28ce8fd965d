"""A proposal for the chosen person, under their gallery."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QWidget

from castviewer.api import Proposal
from castviewer.gui.cast.side_by_side import ProposalDialog
from castviewer.gui.state.document import Document
from castviewer.gui.state.selection import owner
from castviewer.gui.widgets.parts import STRETCH, Label, Panel, button, column, row


class ProposalStrip(Panel):
    def __init__(self, document: Document) -> None:
        super().__init__(role="notice")
        self.proposal: Proposal | None = None
        self.words = Label(wrap=True)
        self._document = document
        proposals = document.proposals
        self._buttons = QWidget()
        self._buttons.setLayout(
            row(
                button("Show", partial(self._answer, partial(ProposalDialog, self, document)), "quiet"),
                button("Accept", partial(self._answer, proposals.accept), "quiet"),
                STRETCH,
                button("Decline", partial(self._answer, proposals.decline), "quiet"),
                spacing=2,
            )
        )
        self.setLayout(column(row(10, self.words, 10, spacing=0), self._buttons, margins=(6, 10, 6, 6), spacing=4))
        proposals.changed.connect(self._refresh)
        document.selection_changed.connect(self._refresh)
        self._refresh()

    def _answer(self, how: Callable[[Proposal], object]) -> None:
        if self.proposal:
            how(self.proposal)

    def _refresh(self) -> None:
        self.proposal = self._first()
        self.words.setText(self.proposal.text if self.proposal else "")
        self._buttons.setEnabled(self._document.proposals.is_current)
        self.setVisible(self.proposal is not None)

    def _first(self) -> Proposal | None:
        """Tracks that would come to the person are first, and then those of theirs that would go to nobody known."""
        cast, chosen, proposals = self._document.cast, self._document.selection.people, self._document.proposals
        coming = (each for each in proposals.latest if each.person and each.person.id in chosen)
        going = (
            each
            for each in proposals.latest
            if not each.person and any(owner(cast, track.id) in chosen for track in each.tracks)
        )
        return next(coming, None) or next(going, None)
