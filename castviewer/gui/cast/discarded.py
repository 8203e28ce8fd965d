"""What was marked as not a face, to take some of it back without undoing later work."""

from PySide6.QtWidgets import QWidget

from castviewer.gui.cast.tiles import Tiles
from castviewer.gui.look.wording import counted
from castviewer.gui.state.document import Document
from castviewer.gui.widgets.parts import well
from castviewer.gui.widgets.question import Question
from castviewer.project.cast import Cast
from castviewer.project.records import Track


def discarded_faces(cast: Cast) -> list[Track]:
    tracks = (cast.track(id) for id in cast.verdicts.not_faces)
    return sorted((track for track in tracks if track.origin != "object"), key=lambda track: (track.film, track.start))


class DiscardedQuestion(Question):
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
