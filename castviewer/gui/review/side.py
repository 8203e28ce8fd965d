"""One side of a question: cards of faces, beside a player that shows one of them in its frame."""

from functools import partial

from PySide6.QtWidgets import QGridLayout, QWidget

from castviewer.gui.player.player import Player
from castviewer.gui.review.card import Card
from castviewer.gui.state.document import Document
from castviewer.gui.widgets.parts import row

_COLUMNS = 3


class Side(QWidget):
    def __init__(self, document: Document, name: str, most_cards: int) -> None:
        super().__init__()
        self.player = Player(document)
        self.player.view.shows_names = False
        self.player.view.setAccessibleName(name)
        self.player.playback.speaker.set_muted(True)  # both sides play at once
        self.cards = [Card(document.thumbnails) for _ in range(most_cards)]
        self._count = self._card = self._face = 0
        self._grid = QGridLayout()
        self._grid.setSpacing(6)
        for place, card in enumerate(self.cards):
            card.pointed.connect(partial(self.point_at, place))
            self._grid.addWidget(card, *divmod(place, _COLUMNS))
        layout = row(self.player, self._grid)
        layout.setStretch(0, 1)
        layout.setStretch(1, 2)
        self.setLayout(layout)

    @property
    def is_playing(self) -> bool:
        return bool(self.player.playback.speed)

    def show_cards(self, count: int) -> None:
        """Show the first few, which have been given their faces. In a batch, each number keeps its place."""
        self._count = count
        for place, card in enumerate(self.cards):
            card.setVisible(place < count)
        for line in range(_COLUMNS):
            self._grid.setRowStretch(line, count > 1 or not line)
            self._grid.setColumnStretch(line, count > 1 or not line)
        self.point_at(0, 0)

    def point_at(self, card: int, face: int) -> None:
        self._card = card % self._count
        self._face = face % len(self.cards[self._card].sightings)
        for place, each in enumerate(self.cards):
            each.shown = self._face if place == self._card else None
            each.update()
        self.play(self.is_playing)

    def step(self, cards: int = 0, faces: int = 0) -> None:
        self.point_at(self._card + cards, 0 if cards else self._face + faces)

    def play(self, is_playing: bool) -> None:
        """Loop the track of the face pointed at, or stand still on that face."""
        track, _, time, beside = self.cards[self._card].sightings[self._face]
        if is_playing:
            self.player.loop_track(track)
        else:
            self.player.playback.pause()
            self.player.playhead.seek(time, track.film)
        self.player.view.only = frozenset(each.id for each in (track, beside) if each)
        self.player.view.update()
