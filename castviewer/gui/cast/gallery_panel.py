"""The chosen people's tracks, under a heading that says who they are."""

from PySide6.QtCore import QModelIndex, QRectF
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from castviewer.clock import duration_text
from castviewer.gui.cast.person_row import paint_portrait
from castviewer.gui.cast.tiles import Tiles
from castviewer.gui.look.painting import SMOOTH, inset
from castviewer.gui.look.wording import counted
from castviewer.gui.state.document import Document
from castviewer.gui.state.selection import EXTRAS
from castviewer.gui.widgets.empty import Empty
from castviewer.gui.widgets.parts import STRETCH, Panel, ShortLabel, column, row
from castviewer.project.spans import length


class GalleryPanel(Panel):
    def __init__(self, document: Document) -> None:
        super().__init__()
        self._document = document
        self._people: tuple[int, ...] = ()
        self.tiles = Tiles(document)
        self.tiles.empty = Empty("squares-four", "Choose a person", "Click a name or a face to see every appearance.")
        self.name, self._facts = ShortLabel(role="title"), ShortLabel(role="caption")
        self.tools = row(spacing=2)  # buttons that act on the chosen people
        self._heading = QWidget()
        self._heading.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)
        words = column(STRETCH, self.name, self._facts, STRETCH, spacing=2)
        self._heading.setLayout(
            column(row(_Portrait(document), words, spacing=12), self.tools, margins=(16, 14, 14, 0))
        )
        self.setLayout(column(self._heading, self.tiles, spacing=6))
        self.setMinimumWidth(230)
        self.tiles.chosen.connect(self._choose)
        self.tiles.clicked.connect(self._show_again)
        self.tiles.activated.connect(self._show_again)
        document.cast_changed.connect(self._refresh)
        document.selection_changed.connect(self._follow_selection)
        self._refresh()

    def _choose(self, tracks: list[int]) -> None:
        self._document.select(self._document.selection.people, tracks)
        if len(tracks) == 1:
            self._document.show_track(self.tiles.contents.items[tracks[0]])

    def _show_again(self, index: QModelIndex) -> None:
        track = self.tiles.contents.item(index)
        if self._document.selection.tracks == {track.id}:
            self._document.show_track(track)

    def _follow_selection(self) -> None:
        selection = self._document.selection
        if selection.people != self._people:
            self._refresh()
            self.tiles.scrollToTop()
            if selection.tracks:
                self.tiles.scrollTo(self.tiles.currentIndex())
        else:
            self.tiles.show_selection(selection.tracks, reveal=True)

    def _refresh(self) -> None:
        cast, selection = self._document.cast, self._document.selection
        self._people = selection.people
        tracks = selection.gallery(cast)
        self.tiles.show_items({track.id: track for track in tracks}, selection.tracks)
        names = [person.name for person in selection.persons(cast)] + ["Extras"] * (EXTRAS in selection.people)
        seconds = sum(map(length, cast.appearances(tracks).values()))
        self.name.setText(", ".join(names))
        self._facts.setText(f"{duration_text(seconds)} on screen  ·  {counted(len(tracks), 'track')}")
        self._heading.setVisible(bool(names))
        self._heading.update()


class _Portrait(QWidget):
    def __init__(self, document: Document) -> None:
        super().__init__()
        self._document = document
        self.setFixedSize(58, 58)
        document.thumbnails.loaded.connect(self.update)

    def paintEvent(self, event: QPaintEvent) -> None:
        people = self._document.selection.persons(self._document.cast)
        with QPainter(self) as painter:
            painter.setRenderHints(SMOOTH)
            person = people[0] if len(people) == 1 else None
            paint_portrait(painter, inset(QRectF(self.rect()), 1), person, self._document.thumbnails)
