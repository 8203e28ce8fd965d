"""The commands that find people from photos."""

from __future__ import annotations

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QFileDialog, QWidget

from castviewer.engine.job import Job
from castviewer.gui.finding.dialogs import FaceChoice, Portraits, Ranking, SuggestedNames
from castviewer.gui.window import Window

if TYPE_CHECKING:
    from castviewer.engine.finding import Match, Suggestion
    from castviewer.faces.photos import PhotoFace

_RANKED = 20


def install(window: Window, owner: QWidget) -> None:
    finding = Finding(window, owner)
    add = partial(window.commands.add, "People/find", owner=owner, enabled=lambda: window.document.cast.people)
    add("Find a Person from Photos…", finding.choose_photos, "Ctrl+Shift+F")
    add("Suggest Names from a Folder…", finding.choose_folder)


class Finding:
    def __init__(self, window: Window, owner: QWidget) -> None:
        self._document = window.document
        self._start = window.document.jobs.start
        self._owner = owner

    def choose_photos(self) -> None:
        from castviewer.faces.photos import SUFFIXES

        patterns = " ".join(f"*{suffix}" for suffix in SUFFIXES)
        kinds = f"Photos ({patterns});;All files (*)"
        if names := QFileDialog.getOpenFileNames(self._owner, "Photos of One Person", self._folder(), kinds)[0]:
            self._document.preferences.setValue("photos", str(Path(names[0]).parent))
            self._start("Reading photos", partial(self._read, names), partial(self._ask_which, []))

    def choose_folder(self) -> None:
        title = "A Folder with a Subfolder of Photos for Each Name"
        if folder := QFileDialog.getExistingDirectory(self._owner, title, self._folder()):
            self._document.preferences.setValue("photos", str(Path(folder).parent))
            self._start("Reading photos", partial(self._suggest, folder), self._show_suggestions)

    def _folder(self) -> str:
        return self._document.preferences.get("photos", str(Path.home()))

    def _read(self, photos: list[str], job: Job) -> list[list[PhotoFace]]:
        from castviewer.engine.finding import require_few

        require_few(photos)
        return [self._document.session.find.faces_in(photo) for photo in photos]

    def _ask_which(self, chosen: list[PhotoFace], waiting: list[list[PhotoFace]]) -> None:
        if not waiting:
            self._start("Comparing", partial(self._rank, chosen), lambda found: self._show_ranking(chosen, *found))
        elif len(waiting[0]) == 1:
            self._ask_which(chosen + waiting[0], waiting[1:])
        else:
            FaceChoice(self._owner, waiting[0], lambda face: self._ask_which([*chosen, face], waiting[1:]))

    def _rank(self, faces: list[PhotoFace], job: Job) -> tuple[list[Match], Portraits]:
        matches = self._document.session.find.person(faces, job)[:_RANKED]
        return matches, self._portraits(matches)

    def _suggest(self, folder: str, job: Job) -> tuple[list[Suggestion], Portraits]:
        suggestions = self._document.session.find.names(folder, job)
        return suggestions, self._portraits([each.match for each in suggestions])

    def _portraits(self, matches: list[Match]) -> Portraits:
        return [self._document.session.crop(match.person.portrait.id) for match in matches]

    def _show_ranking(self, faces: list[PhotoFace], matches: list[Match], portraits: Portraits) -> None:
        Ranking(self._owner, faces, matches, portraits, self._show_person)

    def _show_person(self, match: Match) -> None:
        if person := self._document.cast.find_person(match.person.id):
            self._document.select([person.id])
            self._document.show_track(next(track for track in person.tracks if person.portrait in track.faces))

    def _show_suggestions(self, found: tuple[list[Suggestion], Portraits]) -> None:
        document = self._document

        def confirm(suggestions: list[Suggestion]) -> None:
            document.edit(lambda _: document.session.find.confirm(suggestions))

        if found[0]:
            SuggestedNames(self._owner, *found, confirm)
        else:
            document.notices.tell("Nobody who is still unnamed is like those photos.")
