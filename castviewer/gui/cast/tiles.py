"""A grid of tracks. A long track has several tiles, and an opened one a tile for each face."""

from collections.abc import Collection, Hashable, Iterable, Iterator
from itertools import groupby
from typing import NamedTuple

from PySide6.QtCore import QItemSelectionModel, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QPainter
from PySide6.QtWidgets import QStyle, QStyleOptionViewItem

from castviewer.api import Face, Track
from castviewer.common.wording import clock_text, duration_text
from castviewer.gui.cast.dragging import Cargo, drag
from castviewer.gui.look.icons import paint_icon
from castviewer.gui.look.painting import CENTRE, RIGHT, fill, inset, outline, paint_face, write
from castviewer.gui.look.theme import colours, font
from castviewer.gui.state.document import Document
from castviewer.gui.state.selection import Selection
from castviewer.gui.widgets.keyed_list import KeyedGrid, RowPainter

_CAPTION = 18
_TILE_SECONDS = 5.0
_DOUBTFUL = 0.5


class Tile(NamedTuple):
    track: Track
    faces: tuple[Face, ...]  # those of its stretch of the track
    place: int  # among its track's tiles
    parts: int

    @property
    def face(self) -> Face:
        return max(self.faces, key=lambda face: face.quality)

    @property
    def start(self) -> float:
        return self.faces[0].time if self.place else self.track.start


def tiles_of(track: Track, is_open: bool) -> Iterator[tuple[Hashable, Tile]]:
    """With their keys: the track's id for the first, and with its place for the others."""
    parts, stretches = int(track.duration / _TILE_SECONDS), [track.faces]
    if is_open:
        stretches = [(face,) for face in track.faces]
    elif parts > 1:
        grouped = groupby(track.faces, lambda face: int((face.time - track.start) / track.duration * parts))
        stretches = [tuple(faces) for _, faces in grouped]
    for place, faces in enumerate(stretches):
        yield (track.id, place) if place else track.id, Tile(track, faces, place, len(stretches))


class Tiles(KeyedGrid):
    """Its items are `Tile`s. Choosing any tile of a track chooses the whole track."""

    narrowest = 92
    dragging = Signal(bool)

    def __init__(self, document: Document, name: str = "Gallery") -> None:
        super().__init__(name, self._describe)
        self.document = document
        self.tracks: list[Track] = []
        self.opened: set[int] = set()
        self.chosen_tracks: frozenset[int] = frozenset()
        _TilePainter(self)
        self.chosen.connect(self._note_choice)
        document.thumbnails.loaded.connect(self.viewport().update)

    @property
    def current(self) -> Tile | None:
        return self.contents.item(self.currentIndex()) if self.currentIndex().isValid() else None

    def show_tracks(self, tracks: Iterable[Track], chosen: Collection[int] = ()) -> None:
        self.tracks = list(tracks)
        items = {key: tile for track in self.tracks for key, tile in tiles_of(track, track.id in self.opened)}
        self.show_items(items, self.selected_keys())
        self.show_choice(chosen)

    def show_choice(self, tracks: Collection[int], reveal: bool = False) -> None:
        """Follow a choice of tracks made elsewhere."""
        self._note_choice()
        if self.chosen_tracks != frozenset(tracks):
            self.show_selection(tracks, reveal)
            self._note_choice()

    def toggle_open(self) -> None:
        """Show the chosen tracks face by face, or whole again."""
        if self.current and not self.chosen_tracks:  # the cursor rests on the first tile without choosing it
            self.selectionModel().select(self.currentIndex(), QItemSelectionModel.SelectionFlag.Select)
        chosen = self.chosen_tracks
        self.opened = self.opened - chosen if chosen <= self.opened else self.opened | chosen
        self.show_tracks(self.tracks, chosen)

    def face_under_mouse(self, tile: Tile, area: QRectF) -> int:
        """The place in `tile.faces` that hovering has scrubbed to."""
        return min(max(int((self.mouse.x() - area.left()) / area.width() * len(tile.faces)), 0), len(tile.faces) - 1)

    def startDrag(self, supportedActions: Qt.DropAction) -> None:
        if self.current:
            self.dragging.emit(True)
            drag(self, Cargo(Selection((), self.chosen_tracks), self.current.face.id), self.document.thumbnails)
            self.dragging.emit(False)

    def cell_height(self, width: int) -> int:
        return width + _CAPTION

    def _note_choice(self) -> None:
        self.chosen_tracks = frozenset(self.contents.items[key].track.id for key in self.selected_keys())
        self.viewport().update()

    def _describe(self, tile: Tile) -> str:
        cast, track = self.document.cast, tile.track
        film = f"{cast.films[track.film].name}\n" if len(cast.films) > 1 else ""
        state = ", confirmed" if cast.is_confirmed(track.id) else ""
        if not state and cast.person_of(track.id):
            state = f", confidence {cast.confidence(track.id):.0%}"
        part = f"\nTile {tile.place + 1} of {tile.parts}" if tile.parts > 1 else ""
        return f"{film}At {clock_text(track.start)}, for {duration_text(track.duration)}{state}{part}"


def _paint_film(painter: QPainter, area: QRectF, name: str) -> None:
    """The end of the name, where an episode's number usually is."""
    painter.setFont(small := font(0.72))
    name = painter.fontMetrics().elidedText(name, Qt.TextElideMode.ElideLeft, int(area.width()) - 14)
    tag = QRectF(area.left() + 3, area.bottom() - 17, painter.fontMetrics().horizontalAdvance(name) + 8, 14)
    fill(painter, tag, QColor(0, 0, 0, 170), 5)
    write(painter, tag, name, "white", small, CENTRE)


class _TilePainter(RowPainter):
    view: Tiles

    def paint_row(self, painter: QPainter, option: QStyleOptionViewItem, tile: Tile) -> None:
        view, look, cell, state = self.view, colours(), QRectF(option.rect), option.state
        track, thumbnails = tile.track, view.document.thumbnails
        area = inset(QRectF(cell.x(), cell.y(), cell.width(), cell.width()), 5)
        is_chosen, is_hovered = track.id in view.chosen_tracks, state & QStyle.StateFlag.State_MouseOver
        if tile.parts > 1:  # a band ties one track's tiles together
            before, after = 5 * (tile.place > 0), 5 * (tile.place < tile.parts - 1)
            fill(painter, area.adjusted(-before, 20, after, -20), look.faint, 0)
        paint_face(painter, area, thumbnails.get(tile.face.id), 8)
        if is_hovered and len(tile.faces) > 1:
            self._paint_scrub(painter, area, tile)
        if is_chosen:
            outline(painter, inset(area, -2.5), look.accent, 10, 2.5 if state & QStyle.StateFlag.State_Selected else 1)
        elif is_hovered or state & QStyle.StateFlag.State_HasFocus:
            outline(painter, inset(area, -2.5), look.faint, 10, 1.5)
        self._paint_badge(painter, QRectF(area.right() - 20, area.top() + 4, 16, 16), track)
        if len(films := view.document.cast.films) > 1 and track.film in films and not is_hovered:
            _paint_film(painter, area, films[track.film].stem)
        caption = QRectF(area.left() + 1, area.bottom() + 4, area.width() - 2, 16)
        length = f"{tile.place + 1}/{tile.parts}" if tile.place else duration_text(track.duration)
        write(painter, caption, clock_text(tile.start), look.text, font(0.82, is_chosen))
        write(painter, caption, length, look.muted, font(0.82), RIGHT)

    def _paint_scrub(self, painter: QPainter, area: QRectF, tile: Tile) -> None:
        place, step = self.view.face_under_mouse(tile, area), (area.width() - 12) / len(tile.faces)
        pictures = [self.view.document.thumbnails.get(face.id) for face in tile.faces]
        if pictures[place]:
            paint_face(painter, area, pictures[place], 8)
        fill(painter, QRectF(area.left() + 6 + place * step, area.bottom() - 7, step, 3), "white", 1.5)

    def _paint_badge(self, painter: QPainter, badge: QRectF, track: Track) -> None:
        cast, look = self.view.document.cast, colours()
        if cast.is_confirmed(track.id):
            fill(painter, badge, look.accent, 8)
            paint_icon(painter, inset(badge, 3), "check-bold", look.on_accent)
        elif cast.person_of(track.id) and cast.confidence(track.id) < _DOUBTFUL:
            fill(painter, badge, look.panel, 8)
            paint_icon(painter, badge, "question-fill", look.muted)
