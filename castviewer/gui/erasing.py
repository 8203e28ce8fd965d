"""Erasing a person for good."""

from pathlib import Path

from PySide6.QtWidgets import QCheckBox, QWidget

from castviewer.api import Job, Person, Track
from castviewer.common.wording import counted
from castviewer.gui.cast.gallery_panel import Portrait
from castviewer.gui.cast.tiles import Tiles
from castviewer.gui.commands import Commands
from castviewer.gui.state.document import Document
from castviewer.gui.widgets.dialog import Dialog
from castviewer.gui.widgets.parts import Label, row, well

_LISTED_PROJECTS = 5


class EraseDialog(Dialog):
    def __init__(
        self, parent: QWidget, document: Document, person: Person, likely: list[Track], others: list[Path]
    ) -> None:
        advice = (
            f"Their {counted(len(person.tracks), 'track')}, name and history, and the pictures and measurements of"
            " their face, are removed from the disk. A new scan does not bring them back. This cannot be undone."
        )
        super().__init__(parent, f"Erase {person.name} for good?", advice, "Erase", Portrait(document))
        self.tiles = Tiles(document, "Likely faces among Extras")
        self.tiles.setSelectionMode(Tiles.SelectionMode.MultiSelection)
        self.tiles.setDragEnabled(False)
        self.tiles.setFixedHeight(130 if len(likely) < 5 else 250)
        self.tiles.show_tracks(likely, [track.id for track in likely])
        self.everywhere = QCheckBox(
            f"Also look for them in {counted(len(others), 'other project')}, and erase them there"
        )
        self.everywhere.setChecked(True)
        faces = QWidget(self)
        faces.setLayout(row(well(self.tiles)))
        hint = Label(
            "These Extras look like them. The outlined ones go too: click any that is someone else.", wrap=True
        )
        listed = [*map(str, others[:_LISTED_PROJECTS]), *(["…"] if others[_LISTED_PROJECTS:] else [])]
        paths = Label("\n".join(listed), "caption", wrap=True)
        for part, is_shown in ((hint, likely), (faces, likely), (self.everywhere, others), (paths, others)):
            self.body.addWidget(part)
            part.setVisible(bool(is_shown))

        def erase() -> None:
            tracks, everywhere = self.tiles.chosen_tracks, self.everywhere.isChecked()
            document.jobs.start(
                "Erasing",
                lambda job: document.session.erase.person(person.id, tracks, everywhere, job),
                lambda _: document.thumbnails.clear(),
            )

        self.accepted.connect(erase)
        self.warn()


def add_erase_command(owner: QWidget, document: Document, commands: Commands) -> None:
    def chosen() -> Person | None:
        """Nobody while a scan runs: it would go on finding them."""
        people = document.selection.people
        return document.cast.find_person(people[0]) if len(people) == 1 and not document.analysis.is_running else None

    def ask(person: Person) -> Job:
        def look(_: Job) -> tuple[list[Track], list[Path]]:
            return document.session.erase.likely_faces(person.id), document.session.erase.other_projects()

        return document.jobs.start("Looking", look, lambda found: EraseDialog(owner, document, person, *found))

    commands.add(
        "People/erase",
        "Erase Person for Good…",
        lambda: (person := chosen()) and ask(person),
        owner=owner,
        enabled=chosen,
        contexts=["people"],
    )
