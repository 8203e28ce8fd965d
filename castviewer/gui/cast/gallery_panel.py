"""The chosen people's tracks, under a heading that says who they are."""

from PySide6.QtCore import QModelIndex, QRectF, Qt
from PySide6.QtGui import QAction, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QSizePolicy, QToolButton, QWidget

from castviewer.api import total_length
from castviewer.common.wording import counted, duration_text
from castviewer.gui.cast.person_row import traits
from castviewer.gui.cast.proposal_strip import ProposalStrip
from castviewer.gui.cast.tiles import Tiles
from castviewer.gui.look.painting import SMOOTH, Empty, inset
from castviewer.gui.look.people import paint_portrait
from castviewer.gui.look.theme import font
from castviewer.gui.state.document import Document
from castviewer.gui.state.selection import EXTRAS
from castviewer.gui.widgets.choices import Choice
from castviewer.gui.widgets.parts import (
    STRETCH,
    Label,
    Panel,
    ShortLabel,
    column,
    row,
    show_label,
    tool_button,
)

_AROUND_NAME = 185  # pixels of the portrait, the button with its word, and the margins
_SORTS = {"Time": "By time", "Confidence": "Least sure first", "Likeness": "Odd ones first"}


class GalleryPanel(Panel):
    def __init__(self, document: Document) -> None:
        super().__init__()
        self._document = document
        self._worker = document.worker("likeness", self)
        self._people: tuple[int, ...] = ()
        self._scores: dict[int, float] = {}  # as they were when sorted, so that edits do not shuffle the tiles
        self.tiles = Tiles(document)
        self.tiles.empty = Empty("squares-four", "Choose a person", "Click a name or a face to see every appearance.")
        self.name, self._role = ShortLabel(role="title"), ShortLabel(role="muted")
        self.facts, self._count = ShortLabel(role="caption"), Label(role="caption")
        self.portrait = Portrait(document)
        self.portrait.setToolTip("Drop a tile here to make it the portrait")
        self._tools = row(spacing=0)
        self.steps = row(self._count, 4, spacing=0)  # for buttons that step through their appearances
        self.sort = Choice("Sort the gallery", _SORTS)
        self._heading = QWidget()
        self._heading.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)
        self._name_row = row(self.name, spacing=2)
        self._beside_name: QToolButton | None = None
        words = column(STRETCH, self._name_row, self._role, self.facts, STRETCH, spacing=1)
        parts = row(self.portrait, words, spacing=12), self._tools, row(self.sort, STRETCH, self.steps)
        self._heading.setLayout(column(*parts, margins=(16, 8, 14, 0), spacing=6))
        self.strip = ProposalStrip(document)
        self.setLayout(column(self._heading, self.tiles, self.strip, spacing=6))
        self.setMinimumWidth(300)
        self.setFocusProxy(self.tiles)
        self.tiles.chosen.connect(self._choose)
        self.tiles.clicked.connect(self._show_again)
        self.tiles.activated.connect(self.tiles.toggle_open)
        self.sort.currentIndexChanged.connect(self._change_sort)
        document.cast_changed.connect(self._refresh)
        document.selection_changed.connect(self._follow_selection)
        self._refresh()

    def add_tool(self, word: str, action: QAction) -> None:
        """A button that acts on the chosen people or tracks."""
        action.setIconText(word)
        tool = tool_button(action)
        tool.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextUnderIcon)
        tool.setFont(font(0.78))
        tool.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        tool.setProperty("role", "tight")
        self._tools.addWidget(tool, len(word) + 2)

    def add_beside_name(self, tool: QToolButton) -> None:
        self._beside_name = tool
        self._name_row.addWidget(tool)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit_name()

    def _fit_name(self) -> None:
        """The button gives up its word to a long name."""
        if self._beside_name:
            show_label(self._beside_name, self.name.sizeHint().width() <= self.width() - _AROUND_NAME)

    def _choose(self, keys: list[object]) -> None:
        self._document.select(self._document.selection.people, self.tiles.chosen_tracks)
        if len(keys) == 1:
            self._show_again(self.tiles.index_of(keys[0]))

    def _show_again(self, index: QModelIndex) -> None:
        tile = self.tiles.contents.item(index)
        if self._document.selection.tracks == {tile.track.id}:
            time = tile.face.time
            self._document.playhead.seek(time if tile.track.covers(time) else tile.track.start, tile.track.film)

    def _follow_selection(self) -> None:
        if self._document.selection.people != self._people:
            self.tiles.opened.clear()
            self._sort_afresh()
        else:
            self.tiles.show_choice(self._document.selection.tracks, reveal=True)
            self._show_count()

    def _change_sort(self) -> None:
        """A sort is for what it puts first, so the gallery goes to its top rather than follow a chosen tile."""
        self._document.select(self._document.selection.people)
        self.tiles.selectionModel().clearCurrentIndex()
        self._sort_afresh()

    def _sort_afresh(self) -> None:
        document, asked = self._document, (self.sort.value, self._document.selection.people)

        def show(scores: dict[int, float]) -> None:
            if asked == (self.sort.value, document.selection.people):
                self._scores = scores
                self._refresh()
                self.tiles.scrollToTop()
                if document.selection.tracks:
                    self.tiles.scrollTo(self.tiles.currentIndex())

        if asked[0] == "Likeness":
            self._worker.submit(document.session.inspect.likeness, show)
            show(self._scores)
        else:
            cast = document.cast
            show({id: cast.confidence(id) for id in cast.tracks} if asked[0] == "Confidence" else {})

    def _refresh(self) -> None:
        cast, selection = self._document.shown, self._document.selection
        self._people = selection.people
        tracks, people = selection.gallery(cast), selection.persons(cast)
        self.tiles.show_tracks(sorted(tracks, key=lambda track: self._scores.get(track.id, 0.0)), selection.tracks)
        names = [person.name for person in people] + (["Extras"] if EXTRAS in selection.people else [])
        visible, in_shot = (
            duration_text(total_length(spans)) for spans in (cast.appearances(tracks), cast.shots(tracks))
        )
        is_object = bool(tracks) and tracks[0].origin == "object"
        self.name.setText(", ".join(names))
        self._fit_name()
        self._role.setText(traits(people[0]) if len(people) == len(names) == 1 else "")
        self._role.setVisible(bool(self._role.text()))
        self.facts.setText(f"{visible} {'visible' if is_object else 'face visible'}  ·  {in_shot} in shot")
        self._show_count()
        self._heading.setVisible(bool(names))
        self._heading.update()

    def _show_count(self) -> None:
        chosen, total = len(self._document.selection.tracks), len(self.tiles.tracks)
        self._count.setText(f"{chosen:,} of {total:,}" if chosen else counted(total, "track"))


class Portrait(QWidget):
    """That of the chosen person."""

    def __init__(self, document: Document) -> None:
        super().__init__()
        self._document = document
        self.setFixedSize(60, 60)
        self.setAccessibleName("Portrait")
        document.thumbnails.loaded.connect(self.update)

    def paintEvent(self, event: QPaintEvent) -> None:
        people = self._document.selection.persons(self._document.cast)
        with QPainter(self) as painter:
            painter.setRenderHints(SMOOTH)
            person = people[0] if len(people) == 1 else None
            paint_portrait(painter, inset(QRectF(self.rect()), 1), person, self._document.thumbnails)
