"""Finding people in the cast from photos of them."""

import os
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple
from unicodedata import normalize

import numpy as np

from castviewer.engine.job import Job
from castviewer.errors import CastviewerError
from castviewer.faces.models import Models
from castviewer.faces.photos import PhotoFace, photo_faces, pictures_in, subfolders, unread_notice
from castviewer.people.evidence import Evidence
from castviewer.people.photo_matching import LEAST_MATCH, is_rough, match_scores
from castviewer.project.editor import Editor
from castviewer.project.models import project_models
from castviewer.project.project import Project
from castviewer.project.records import Person

Photo = str | os.PathLike[str]

MAX_NAMES = 1000
MAX_PHOTOS = 10  # of one person

ROUGH = "Without a face model the order is a rough guess, and true matches are often missed."


class Match(NamedTuple):
    person: Person
    likeness: float  # 0 for a stranger, to 1

    @property
    def is_alike(self) -> bool:
        return self.likeness >= LEAST_MATCH


class Suggestion(NamedTuple):
    name: str
    face: PhotoFace  # the first of that name
    match: Match


class SeveralFacesError(CastviewerError):
    """A photo shows more than one face: give one of `faces` in its place."""

    def __init__(self, faces: list[PhotoFace]) -> None:
        super().__init__(f"{faces[0].photo.name} shows {len(faces)} faces.")
        self.faces = faces


class Finder:
    """It changes nothing until suggestions are confirmed."""

    def __init__(self, project: Project) -> None:
        self._project = project

    def faces_in(self, photo: Photo) -> list[PhotoFace]:
        """One or more, from left to right."""
        return _faces_in(Path(photo), self._models())

    def person(self, photos: Sequence[Photo | PhotoFace], job: Job | None = None) -> list[Match]:
        """The whole cast, most like the person in the photos first. If that one is not `is_alike`, nobody is."""
        require_few(photos)
        models, faces = self._models(), []
        for photo in photos:
            found = [photo] if isinstance(photo, PhotoFace) else _faces_in(Path(photo), models)
            if len(found) > 1:
                raise SeveralFacesError(found)
            faces += found
        return [match for _, match in self._matches([faces], models, job or Job())]

    def names(self, folder: Photo, job: Job | None = None) -> list[Suggestion]:
        """Names for the unnamed, from a folder with a subfolder of photos for each name. No name is offered twice."""
        job, models = job or Job(), self._models()
        by_name = _named_faces(Path(folder), models, job)
        names, faces = list(by_name), list(by_name.values())
        taken = {person.name.casefold() for person in self._project.cast.people if person.is_named}
        suggestions: dict[int, Suggestion] = {}
        for row, match in self._matches(faces, models, job):
            if match.is_alike and match.person.id not in suggestions and names[row].casefold() not in taken:
                taken.add(names[row].casefold())
                if not match.person.is_named:
                    suggestions[match.person.id] = Suggestion(names[row], faces[row][0], match)
        return list(suggestions.values())

    def confirm(self, suggestions: Iterable[Suggestion]) -> None:
        with self._project.changing():
            for suggestion in suggestions:
                Editor(self._project).rename(suggestion.match.person.id, suggestion.name)

    def _models(self) -> Models:
        cast = self._project.cast
        if len({film.embedder for film in cast.films.values() if film.embedder}) > 1:
            raise CastviewerError("The films were scanned with different face models: finish the analysis first.")
        if not cast.people:
            raise CastviewerError("There is nobody in the cast to compare photos with.")
        return project_models(self._project)

    def _matches(self, queries: list[list[PhotoFace]], models: Models, job: Job) -> list[tuple[int, Match]]:
        """Each query's row with each person, most alike first."""
        cast = self._project.cast
        evidence = Evidence(self._project, cast, [track for person in cast.people for track in person.tracks])
        table = match_scores([[face.crop for face in own] for own in queries], evidence, models, job.stage("Comparing"))
        if is_rough(models):
            job.notice(ROUGH)
        order = zip(*np.unravel_index(np.argsort(-table, axis=None, kind="stable"), table.shape), strict=True)
        return [(int(row), Match(cast.people[at], float(np.clip(table[row, at], 0, 1)))) for row, at in order]


def require_few(photos: Sequence[object]) -> None:
    if not 0 < len(photos) <= MAX_PHOTOS:
        raise CastviewerError(f"Give from 1 to {MAX_PHOTOS} photos of one person.")


def _faces_in(photo: Path, models: Models) -> list[PhotoFace]:
    if not (faces := photo_faces(photo, models)):
        raise CastviewerError(f"No face was found in {photo.name}.")
    return faces


def _named_faces(folder: Path, models: Models, job: Job) -> dict[str, list[PhotoFace]]:
    """A bad photo is passed over. A group photo counts only for a name with no other, by its largest face."""
    folders = subfolders(folder)
    if len(folders) > MAX_NAMES:
        raise CastviewerError(f"{folder.name} is over the limit of {MAX_NAMES:,} names.")
    report, by_name, problems = job.stage("Reading photos"), {}, []
    for done, own in enumerate(folders):
        found = []
        for photo in pictures_in(own)[:MAX_PHOTOS]:
            report(done / len(folders))
            try:
                found.append(_faces_in(photo, models))
            except CastviewerError as error:
                problems.append(f"{own.name}: {error}")
        if found:
            alone = [faces for faces in found if len(faces) == 1]
            name = normalize("NFC", own.name).replace("_", " ")
            by_name[name] = [max(faces, key=lambda face: face.box.h) for faces in alone or found]
    notices = [f"Photos passed over: {len(problems)}. The first, in {problems[0]}"] if problems else []
    notices += filter(None, [unread_notice(folders)])
    if not by_name:
        needed = f"{folder.name} needs a subfolder for each name, with photos of that person's face."
        raise CastviewerError(" ".join([needed, *notices]))
    for notice in notices:
        job.notice(notice)
    return by_name
