"""Small dialogs: a shared frame, a role and notes, hiding extras, and bringing faces back."""

from collections.abc import Callable

from PySide6.QtWidgets import QDoubleSpinBox, QLineEdit, QPlainTextEdit, QWidget

from castviewer.api import MAX_NAME, Cast, Person, SharedFrameError, Track
from castviewer.common.wording import counted, duration_text
from castviewer.gui.cast.tiles import Tiles
from castviewer.gui.player.player import Player
from castviewer.gui.state.document import Document
from castviewer.gui.widgets.dialog import Dialog
from castviewer.gui.widgets.parts import STRETCH, Label, button, named, row, well

_USUAL_MINOR_SECONDS = 3.0


class SharedFrameDialog(Dialog):
    """Shows the frame. Enter keeps them apart, as that is nearly always right."""

    def __init__(self, parent: QWidget, document: Document, error: SharedFrameError, force: Callable[[], None]) -> None:
        advice = "Two faces in one frame are usually two people, unless one is in a mirror, a photo or a split screen."
        super().__init__(parent, str(error), advice, "Leave Them Apart")
        self.player = Player(document)
        self.player.view.only = frozenset(track.id for track in error.frame.tracks)
        self.player.playhead.seek(error.frame.time, error.frame.film)
        anyway = button("They Are One Person", self.accept)
        anyway.clicked.connect(lambda: force())
        self.choices.addWidget(anyway)
        self.cancel.hide()
        self.show_parts(self.player, focus=self.yes, width=720, height=540)


class DetailsDialog(Dialog):
    def __init__(self, parent: QWidget, document: Document, person: Person) -> None:
        super().__init__(parent, person.name, "The role shows beside the name. Both go into exports.", "Save")
        role = named(QLineEdit(person.role, maxLength=MAX_NAME), "Role")
        notes = named(QPlainTextEdit(plainText=person.notes, tabChangesFocus=True), "Notes")

        def save() -> None:
            texts = role.text(), notes.toPlainText()
            document.edit(lambda edit: edit.describe(person.id, *texts))

        self.accepted.connect(save)
        self.show_parts(Label("Role", "heading"), role, Label("Notes", "heading"), notes, focus=role, width=460)


class HideExtrasDialog(Dialog):
    def __init__(self, parent: QWidget, document: Document) -> None:
        advice = "Their tracks move to Extras. People whom you have named or confirmed stay."
        super().__init__(parent, "Hide Minor People", advice, "Hide")
        self._document = document
        self.seconds = named(QDoubleSpinBox(suffix=" s", decimals=1, minimum=0.1, maximum=36_000), "Screen time")
        self.seconds.setButtonSymbols(QDoubleSpinBox.ButtonSymbols.NoButtons)
        self.seconds.setValue(_USUAL_MINOR_SECONDS)
        self._effect = Label()
        self.seconds.valueChanged.connect(self._preview)
        self.accepted.connect(self._hide)
        self._preview()
        limit = row(Label("Everyone visible for less than"), self.seconds, STRETCH)
        self.show_parts(limit, self._effect, focus=self.seconds, width=460)
        self.seconds.selectAll()

    def _preview(self) -> None:
        cast = self._document.cast
        minor = cast.minor_people(self.seconds.value())
        seconds = duration_text(sum(person.screen_time for person in minor))
        self._effect.setText(
            f"That is {len(minor):,} of {counted(len(cast.people), 'person', 'people')}, with {seconds}."
        )
        self.yes.setEnabled(bool(minor))

    def _hide(self) -> None:
        under = self.seconds.value()
        self._document.edit(lambda edit: edit.hide_extras(under))


def discarded_faces(cast: Cast) -> list[Track]:
    tracks = (cast.track(id) for id in cast.verdicts.not_faces)
    return sorted((track for track in tracks if track.origin != "object"), key=lambda track: (track.film, track.start))


class DiscardedDialog(Dialog):
    def __init__(self, parent: QWidget, document: Document) -> None:
        advice = (
            "You marked these as not a face. Those that you choose return to Extras, where Move gives them a person."
        )
        super().__init__(parent, "Bring Back Faces", advice, "Bring Back")
        self._document = document
        self.tiles = Tiles(document, "Marked as not a face")
        self.tiles.show_tracks(discarded_faces(document.cast))
        self.tiles.setDragEnabled(False)
        self.tiles.chosen.connect(self._count)
        self.tiles.doubleClicked.connect(self.yes.click)
        self.accepted.connect(self._bring_back)
        self._count()
        self.show_parts(well(4, self.tiles), focus=self.tiles, width=640, height=440)

    def _count(self) -> None:
        chosen = len(self.tiles.chosen_tracks)
        self.yes.setEnabled(bool(chosen))
        self.yes.setText(f"Bring Back {counted(chosen, 'Track')}" if chosen else "Bring Back")

    def _bring_back(self) -> None:
        document, tracks = self._document, self.tiles.chosen_tracks
        document.edit(lambda edit: edit.set_aside(tracks), lambda _: document.select(tracks=tracks))
