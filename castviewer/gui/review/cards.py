"""One side of a question: cards of faces, beside a player that shows one of them in its frame."""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QAbstractButton, QGridLayout, QSizePolicy, QWidget

from castviewer.api import Face, Track
from castviewer.api.review import Candidate, Question, examples
from castviewer.gui.look.icons import paint_icon
from castviewer.gui.look.painting import CENTRE, SMOOTH, fill, inset, outline, paint_face, write
from castviewer.gui.look.theme import colours, font
from castviewer.gui.player.player import Player
from castviewer.gui.state.document import Document
from castviewer.gui.state.thumbnails import Thumbnails
from castviewer.gui.widgets.parts import row

_ALONE, _IN_A_BATCH = 6, 3  # faces
_COLUMNS = 3
_CAPTION = 24
_PADDING = 7
_GAP = 4


class Sighting(NamedTuple):
    track: Track
    face: Face
    time: float  # where the player shows it
    beside: Track | None = None  # is boxed as well


def person_sightings(question: Question) -> list[Sighting]:
    return _sightings(question.examples, _ALONE)


def candidate_sightings(question: Question, candidate: Candidate) -> list[Sighting]:
    """A frame shared with the person comes first: it usually settles the question."""
    count = _ALONE if len(question.candidates) == 1 else _IN_A_BATCH
    found = _sightings(examples(candidate.tracks, lambda track: track.best_face.quality, count), count)
    if shared := candidate.shared:
        track, beside = shared.tracks
        face = min(track.faces, key=lambda face: abs(face.time - shared.time))
        found = [Sighting(track, face, shared.time, beside), *(each for each in found if each.face != face)]
    return found[:count]


def _sightings(tracks: tuple[Track, ...], count: int) -> list[Sighting]:
    """Each track's best face, or several along it where the tracks are few."""
    found: list[Sighting] = []
    for place, track in enumerate(tracks):
        share = -(-(count - len(found)) // (len(tracks) - place))
        faces = track.faces
        stretches = (faces[len(faces) * part // share : len(faces) * (part + 1) // share] for part in range(share))
        for face in (max(stretch, key=lambda face: face.quality) for stretch in stretches if stretch):
            found.append(Sighting(track, face, face.time if track.covers(face.time) else track.start))
    return found


class Card(QAbstractButton):
    """With a `number`, it can be picked."""

    pointed = Signal(int)  # the mouse is on this face

    def __init__(self, thumbnails: Thumbnails) -> None:
        super().__init__()
        self.sightings: Sequence[Sighting] = ()
        self.shown: int | None = None  # the face that the player is at
        self._thumbnails = thumbnails
        self._number = 0
        self._caption = self._warning = ""
        self.setMouseTracking(True)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)  # the page's keys reach every card
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        thumbnails.loaded.connect(self.update)

    def present(self, sightings: Sequence[Sighting], caption: str, warning: str = "", number: int = 0) -> None:
        self.sightings, self._caption, self._warning, self._number = sightings, caption, warning, number
        self.setChecked(False)
        self.setCheckable(bool(number))
        self.setCursor(Qt.CursorShape.PointingHandCursor if number else Qt.CursorShape.ArrowCursor)
        self.setAccessibleName(f"Candidate {number}" if number else caption)
        self.setAccessibleDescription(f"{caption} {warning}".strip())
        self.update()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        super().mouseMoveEvent(event)
        for place, area in enumerate(self.face_areas()):
            if area.contains(event.position()) and place != self.shown:
                self.pointed.emit(place)

    def face_areas(self) -> list[QRectF]:
        """In one row or two, whichever makes them larger."""
        count = len(self.sightings)
        room = inset(QRectF(self.rect()), _PADDING).adjusted(0, _CAPTION, _GAP, _GAP)
        step, columns = max(
            (min(room.width() / columns, room.height() / -(-max(count, 1) // columns)), columns)
            for columns in (_COLUMNS, 2 * _COLUMNS)
        )
        first = QPointF(room.x(), room.center().y() - step * -(-count // columns) / 2)
        corners = (first + QPointF(place % columns, place // columns) * step for place in range(count))
        return [QRectF(corner.x(), corner.y(), step - _GAP, step - _GAP) for corner in corners]

    def paintEvent(self, event: QPaintEvent) -> None:
        look, whole = colours(), inset(QRectF(self.rect()), 1)
        line = QRectF(_PADDING, _PADDING - 1, self.width() - 2 * _PADDING, _CAPTION - 4)
        with QPainter(self) as painter:
            painter.setRenderHints(SMOOTH)
            fill(painter, whole, look.chosen if self.isChecked() else look.panel, 10)
            outline(painter, whole, look.accent if self.isChecked() else look.line, 10, 2 if self.isChecked() else 1)
            if self._number:
                self._paint_key(painter, QRectF(line.x(), line.y(), line.height(), line.height()))
                line.setLeft(line.left() + _CAPTION + 3)
            write(
                painter, line, self._warning or self._caption, look.danger if self._warning else look.muted, font(0.9)
            )
            for place, (sighting, area) in enumerate(zip(self.sightings, self.face_areas(), strict=True)):
                paint_face(painter, area, self._thumbnails.get(sighting.face.id), 6)
                if place == self.shown:  # not a ring, which would look like a pick
                    badge = QRectF(area.left() + 3, area.bottom() - 21, 18, 18)
                    fill(painter, badge, look.panel, 9)
                    paint_icon(painter, inset(badge, 3), "eye", look.text)

    def _paint_key(self, painter: QPainter, area: QRectF) -> None:
        look = colours()
        fill(painter, area, look.accent if self.isChecked() else look.raised, 5)
        if self.isChecked():
            paint_icon(painter, inset(area, 3), "check-bold", look.on_accent)
        else:
            write(painter, area, str(self._number), look.text, font(0.9, bold=True), CENTRE)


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
