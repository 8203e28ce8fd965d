"""Drawn faces outlast a scan, so other models must describe them again."""

from collections.abc import Callable, Iterable

from castviewer.faces import crops
from castviewer.faces.models import Models
from castviewer.project.project import Project
from castviewer.project.records import Film
from castviewer.project.tracks import describe_face, read_crop

# Also those whose drawing was undone, as it can be redone.
_DRAWN = "SELECT faces.id FROM faces JOIN tracks ON tracks.id = track WHERE film = ? AND origin = 'drawn'"


def with_drawn_faces(
    project: Project, films: Iterable[Film], models: Models, after_chunk: Callable[[], None]
) -> Callable[[], None]:
    """`after_chunk`, but first the drawn faces of each film whose new scan has started are described."""
    drawn_in = {film for (film,) in project.database.rows("SELECT film FROM tracks WHERE origin = 'drawn'")}
    waiting = {film.id for film in films} & drawn_in

    def describe_first() -> None:
        for film in filter(None, map(project.films.get, list(waiting))):
            if (film.detector, film.embedder) == models.names:
                _describe(project, film.id, models)
                waiting.remove(film.id)
        after_chunk()

    return describe_first


def _describe(project: Project, film: int, models: Models) -> None:
    database = project.database
    for (face,) in database.rows(_DRAWN, [film]):
        crop = crops.decode(read_crop(database, face))
        landmarks = models.detector.landmarks(crop)
        embedding = models.embedder.embed(crop, landmarks)
        with database.transaction():
            describe_face(database, face, "landmarks", landmarks)
            describe_face(database, face, "embedding", embedding)
