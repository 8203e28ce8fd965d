"""What the user can do with a project's films, from the menu or the workspace."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QFileDialog, QWidget

from castviewer.api import Job, Person
from castviewer.common.files import FILM_SUFFIXES
from castviewer.common.wording import counted
from castviewer.errors import CastviewerError
from castviewer.gui.commands import Commands
from castviewer.gui.look.wording import file_kinds
from castviewer.gui.state.document import Document
from castviewer.gui.widgets.dialog import Dialog

_MISSING = "missing films"


class FilmActions:
    def __init__(self, document: Document, parent: QWidget) -> None:
        self._document = document
        self._films = document.session.films
        self._parent = parent

    def choose_files(self) -> None:
        kinds = file_kinds("Films and projects", [*FILM_SUFFIXES, ".cast"])
        self.add(QFileDialog.getOpenFileNames(self._parent, "Add Films", self._document.preferences.folder(), kinds)[0])

    def choose_folder(self) -> None:
        if folder := QFileDialog.getExistingDirectory(
            self._parent, "Add a Folder of Films", self._document.preferences.folder()
        ):
            self.add([folder])

    def add(self, paths: Sequence[str]) -> None:
        document, before = self._document, set(self._document.cast.films)

        def added(films: list[int]) -> None:
            self.report_refused()
            if set(films) - before:
                document.analysis.begin()
            elif films and not any(path.lower().endswith(".cast") for path in paths):
                document.notices.tell(f"The project has {'that film' if len(films) == 1 else 'those films'} already.")

        if paths:
            document.preferences.remember_folder(paths[0])
            document.jobs.start("Adding films", lambda job: self._films.add(paths, job), added)

    def offer_new(self, files: list[Path]) -> None:
        if files:
            what = f"{files[0].name} is" if len(files) == 1 else f"{len(files):,} films are"
            offer = "Add It" if len(files) == 1 else "Add Them", partial(self.add, list(map(str, files)))
            self._document.notices.tell(f"{what} new in {files[0].parent.name}.", offer, "new films")

    def report_refused(self) -> None:
        if self._films.refused:
            self._document.notices.report(CastviewerError("\n".join(self._films.refused)))

    def report_missing(self, missing: list[int]) -> None:
        films, notices = self._document.cast.films, self._document.notices
        if lost := [films[film] for film in missing if film in films]:
            what = lost[0].name if len(lost) == 1 else counted(len(lost), "film")
            text = f"{what} cannot be found. You can still review and export the cast."
            notices.tell(text, ("Find in a Folder…", self.choose_where_lost), _MISSING)
        else:
            notices.withdrawn.emit(_MISSING)

    def choose_where_lost(self) -> None:
        document = self._document

        def relinked(outcome: tuple[list[int], list[int]]) -> None:
            found, lost = outcome
            words = f"Found {counted(len(found), 'film')}." if found else "No missing film is in that folder."
            document.notices.tell(words if found or lost else "Every film is in its place.", topic="relinked")
            self.report_missing(lost)
            document.playhead.seek(document.playhead.time)  # so that the player tries again
            if found and not document.analysis.is_finished:
                document.analysis.resume()

        if folder := QFileDialog.getExistingDirectory(
            self._parent, "The Folder or Drive That Holds the Films", self._document.preferences.folder()
        ):
            document.jobs.start("Looking for the films", lambda job: self._films.relink(folder, job), relinked)

    def lock(self, films: list[int]) -> None:
        self._document.jobs.start("Locking", lambda job: self._films.lock(films, job))

    def unlock(self, films: list[int]) -> None:
        self._document.edit(lambda _: self._films.unlock(films))

    def ask_to_remove(self, films: list[int]) -> None:
        document = self._document

        def erase(job: Job) -> None:
            document.session.erase.films(films, job)

        what = document.cast.films[films[0]].name if len(films) == 1 else counted(len(films), "film")
        advice = (
            "The faces found, your edits to them, and people who are in no other film are erased from the project."
            " This cannot be undone. No film file is touched."
        )
        question = Dialog(self._parent, f"Remove {what}?", advice, "Remove")
        question.accepted.connect(lambda: document.jobs.start("Removing", erase))
        question.warn()


def add_film_commands(owner: QWidget, document: Document, commands: Commands) -> None:
    actions = FilmActions(document, owner)
    add = partial(commands.add, "File/films", owner=owner)
    add("Add Films…", actions.choose_files, "Ctrl+Shift+O")
    add("Add a Folder of Films…", actions.choose_folder)
    add("Find Missing Films…", actions.choose_where_lost)
    actions.report_refused()
    worker = document.worker("missing films", owner)
    worker.submit(document.session.films.missing, actions.report_missing)
    worker.submit(document.session.films.new_in_folders, actions.offer_new)

    def chosen() -> Person | None:
        people = document.selection.persons(document.cast)
        return people[0] if len(people) == 1 else None

    def show_page() -> None:
        if person := chosen():
            document.person_page_asked.emit(person.id)

    commands.add("People/find", "Show Their Films", show_page, owner=owner, enabled=chosen, contexts=["people"])
