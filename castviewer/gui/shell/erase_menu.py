"""Erasing a person for good."""

from __future__ import annotations

from typing import TYPE_CHECKING

from PySide6.QtWidgets import QWidget

from castviewer.gui.cast.gallery_panel import Portrait
from castviewer.gui.look.wording import counted
from castviewer.gui.state.document import Document
from castviewer.gui.widgets.question import Question
from castviewer.project.records import Person

if TYPE_CHECKING:
    from castviewer.gui.window import Window


class EraseQuestion(Question):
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


def install(window: Window, owner: QWidget) -> None:
    document = window.document

    def chosen() -> Person | None:
        """Nobody while a scan runs: it would go on finding them."""
        people = document.selection.people
        return document.cast.find_person(people[0]) if len(people) == 1 and not document.analysis.is_running else None

    window.commands.add(
        "People/erase",
        "Erase Person for Good…",
        lambda: (person := chosen()) and EraseQuestion(owner, document, person),
        owner=owner,
        enabled=chosen,
        contexts=["people"],
    )
