"""Erasing a person for good."""

from PySide6.QtWidgets import QWidget

from castviewer.api import Person
from castviewer.gui.cast.gallery_panel import Portrait
from castviewer.gui.commands import Commands
from castviewer.gui.look.wording import counted
from castviewer.gui.state.document import Document
from castviewer.gui.widgets.parts import Dialog


class EraseDialog(Dialog):
    def __init__(self, parent: QWidget, document: Document, person: Person) -> None:
        advice = (
            f"Their {counted(len(person.tracks), 'track')}, name and history, and the pictures and measurements of"
            " their face, are removed from the disk. Faces of theirs that are listed under Extras or someone else stay."
            " This cannot be undone."
        )
        super().__init__(parent, f"Erase {person.name} for good?", advice, "Erase", Portrait(document))

        def erase() -> None:
            document.edit(lambda _: document.session.erase.person(person.id), lambda _: document.thumbnails.clear())

        self.accepted.connect(erase)
        self.warn()


def add_erase_command(owner: QWidget, document: Document, commands: Commands) -> None:
    def chosen() -> Person | None:
        """Nobody while a scan runs: it would go on finding them."""
        people = document.selection.people
        return document.cast.find_person(people[0]) if len(people) == 1 and not document.analysis.is_running else None

    commands.add(
        "People/erase",
        "Erase Person for Good…",
        lambda: (person := chosen()) and EraseDialog(owner, document, person),
        owner=owner,
        enabled=chosen,
        contexts=["people"],
    )
