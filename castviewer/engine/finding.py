"""Finding people in the cast from photos of them."""

import os
import re
from collections.abc import Collection, Iterable, Sequence
from pathlib import Path
from typing import NamedTuple
from unicodedata import normalize

import numpy as np

from castviewer.engine.job import Job
from castviewer.engine.known_people import Known, Projects, known_people
from castviewer.errors import CastviewerError
from castviewer.faces.built_in_embedder import BuiltInEmbedder
from castviewer.faces.models import Models
from castviewer.faces.photos import PhotoFace, photo_faces, pictures_in, subfolders, unread_notice
from castviewer.people.recognition import POSSIBLE, SURE, Gallery, Match
from castviewer.project.editor import Editor
from castviewer.project.models import project_models
from castviewer.project.project import Project
from castviewer.project.records import Person
from castviewer.project.shared_frames import shared_frame
from castviewer.project.shots import name_key

Photo = str | os.PathLike[str]

MAX_NAMES = 1000
MAX_PHOTOS = 10  # of one person

_NOT_A_NAME = re.compile(
    r"(?:(?:person|object)[ _-]*\d+|extras)(?:[ _]\(.*\))*", re.IGNORECASE
)  # as in an export of crops

ROUGH = "Without a face model the order is a rough guess, and true matches are often missed."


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
        self._gallery: Gallery | None = None

    def faces_in(self, photo: Photo) -> list[PhotoFace]:
        """One or more, from left to right."""
        return _faces_in(Path(photo), self._models())

    def person(self, photos: Sequence[Photo | PhotoFace], job: Job | None = None) -> list[Match]:
        """The whole cast, most like the person in the photos first. If that one's `certainty` is "no", nobody is."""
        require_few(photos)
        models, faces = self._models(), []
        for photo in photos:
            found = [photo] if isinstance(photo, PhotoFace) else _faces_in(Path(photo), models)
            if len(found) > 1:
                raise SeveralFacesError(found)
            faces += found
        people, [row] = self._likeness([faces], models, job or Job())
        return [Match(people[at], min(max(float(row[at]), 0), 1)) for at in np.argsort(-row, kind="stable")]

    def names(self, folder: Photo, job: Job | None = None, possible: bool = False) -> list[Suggestion]:
        """Names for the unnamed, from a folder with a subfolder of photos for each name. No name is offered twice.

        Only sure matches are given, unless the `possible` ones are asked for too.
        """
        job, models = job or Job(), self._models()
        by_name = _named_faces(Path(folder), models, job)
        names, faces = list(by_name), list(by_name.values())
        people, table = self._likeness(faces, models, job)
        taken = {name_key(person.name) for person in self._project.cast.people if person.is_named}
        matched: dict[Person, Suggestion] = {}
        pairs = np.argwhere(table >= (POSSIBLE if possible else SURE)).tolist()
        for row, at in sorted(pairs, key=lambda pair: -table[pair[0], pair[1]]):
            if people[at] not in matched and name_key(names[row]) not in taken:
                taken.add(name_key(names[row]))
                matched[people[at]] = Suggestion(
                    names[row], faces[row][0], Match(people[at], min(float(table[row, at]), 1))
                )
        return [each for person, each in matched.items() if not person.is_named]

    def known(self, projects: Projects, films: Collection[int] | None = None, job: Job | None = None) -> list[Known]:
        """Who the unnamed people of these films, or of all, may be among those named in other projects."""
        return known_people(self._project, projects, films, job or Job())

    def confirm(self, suggestions: Iterable[Suggestion | Known]) -> None:
        """Give the names. Somebody who is named as another is merged with them, unless the two share a frame."""
        project, editor = self._project, Editor(self._project)
        with project.changing():
            for each in suggestions:
                person = project.cast.person(each.match.person.id)
                same = [other for other in project.cast.named(each.name) if other in project.cast.people]
                if same and same[0].id != person.id and not shared_frame(same[0].tracks, person.tracks):
                    editor.merge([same[0].id, person.id])
                else:
                    editor.rename(person.id, each.name)

    def _models(self) -> Models:
        if not self._project.cast.people:
            raise CastviewerError("There is nobody in the cast to compare photos with.")
        return project_models(self._project)

    def _likeness(self, queries: list[list[PhotoFace]], models: Models, job: Job) -> tuple[list[Person], np.ndarray]:
        """The people who can be compared, and (queries, those people)."""
        report, cast, gallery = job.stage("Comparing"), self._project.cast, self._gallery
        if not gallery or gallery.cast is not cast or gallery.embedder != models.embedder.name:
            gallery = self._gallery = Gallery(self._project, cast, models.embedder.name, gallery)
        if not gallery.people:
            raise CastviewerError("Nobody in the cast was scanned with the project's face models: analyse it again.")
        if others := sum(film.embedder not in ("", gallery.embedder) for film in cast.films.values()):
            job.notice(f"Films that were scanned with other face models are not searched: {others:,}.")
        if isinstance(models.embedder, BuiltInEmbedder):
            job.notice(ROUGH)
        means = []
        for done, faces in enumerate(queries):
            report(done / len(queries))
            means.append(np.mean([models.embedder.embed(f.crop, models.detector.landmarks(f.crop)) for f in faces], 0))
        return gallery.people, gallery.likeness(np.array(means))


def require_few(photos: Sequence[object]) -> None:
    if not 0 < len(photos) <= MAX_PHOTOS:
        raise CastviewerError(f"Give from 1 to {MAX_PHOTOS} photos of one person.")


def _faces_in(photo: Path, models: Models) -> list[PhotoFace]:
    if not (faces := photo_faces(photo, models)):
        raise CastviewerError(f"No face was found in {photo.name}.")
    return faces


def _named_faces(folder: Path, models: Models, job: Job) -> dict[str, list[PhotoFace]]:
    """A bad photo is passed over. A group photo counts only for a name with no other, by its largest face."""
    folders = [each for each in subfolders(folder) if not _NOT_A_NAME.fullmatch(each.name)]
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
