"""Erasing a person or a film for good."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QWidget

from castviewer.gui.cast.dialog import Question
from castviewer.gui.look.wording import counted
from castviewer.gui.state.document import Document
from castviewer.gui.widgets.parts import button
from castviewer.project.records import Film, Person

if TYPE_CHECKING:
    from castviewer.gui.window import Window


class EraseQuestion(Question):
    """Enter keeps, as there is no undo."""

    def __init__(self, parent: QWidget, document: Document, name: str, advice: str, erase: Callable[[], None]) -> None:
        super().__init__(parent, f"Erase {name} for good?", f"{advice} This cannot be undone.", "Keep")

        def go_ahead() -> None:
            self.accept()
            document.edit(lambda _: erase(), lambda _: document.thumbnails.clear())

        self.choices.addWidget(button("Erase", go_ahead))
        self.cancel.hide()
        self.show_parts(focus=self.yes, width=460)


def ask_to_erase_person(parent: QWidget, document: Document, person: Person) -> None:
    advice = (
        f"Their {counted(len(person.tracks), 'track')}, face pictures, descriptors, name and history are removed from"
        " the disk. Faces of theirs that are listed under Extras or someone else stay."
    )
    EraseQuestion(parent, document, person.name, advice, lambda: document.session.erase.person(person.id))


def ask_to_erase_film(parent: QWidget, document: Document, film: Film) -> None:
    advice = (
        "Its face pictures, descriptors and history are removed from the disk, with the people who are in no other"
        " film. The film's own file is not touched."
    )
    EraseQuestion(parent, document, film.path.name, advice, lambda: document.session.erase.film(film.id))


def install(window: Window, owner: QWidget) -> None:
    document = window.document

    def chosen() -> Person | None:
        """Nobody while a scan runs: it would go on finding them."""
        people = document.selection.people
        return document.cast.find_person(people[0]) if len(people) == 1 and not document.analysis.is_running else None

    window.commands.add(
        "People/erase",
        "Erase Person for Good…",
        lambda: (person := chosen()) and ask_to_erase_person(owner, document, person),
        owner=owner,
        enabled=chosen,
        contexts=["people"],
    )
    window.commands.add(
        "File/films",
        "Erase Film from Project…",
        lambda: (film := document.film) and ask_to_erase_film(owner, document, film),
        owner=owner,
        enabled=lambda: document.film and not document.analysis.is_running,
    )
