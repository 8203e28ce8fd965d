"""Faces that the scan did not describe: those of a cut track's pieces, and drawn ones after a change of models."""

from collections.abc import Callable, Iterable

from castviewer.engine.films.locate import film_video
from castviewer.faces import crops
from castviewer.faces.describe import describe_face
from castviewer.faces.models import Models
from castviewer.project import tracks
from castviewer.project.editor import Editor
from castviewer.project.footage import piece_of
from castviewer.project.models import project_models
from castviewer.project.project import Project
from castviewer.project.records import Film, Track
from castviewer.video.reader import Reader

# Also those whose drawing was undone, as it can be redone.
_DRAWN = "SELECT faces.id FROM faces JOIN tracks ON tracks.id = track WHERE film = ? AND origin = 'drawn'"


class FilmEditor(Editor):
    """Adds the edits that must look at the film."""

    def cut_track(self, track: int, time: float) -> int:
        """Cut a track in two before the frame at `time`, each piece with a face of its own. Gives the second."""
        project = self._project
        whole = self._cuttable(track, time)
        pieces = [piece_of(whole, 0, *span) for span in ((whole.start, time), (time, whole.end))]
        if bare := [piece for piece in pieces if piece.origin != "object" and not is_described(project, piece)]:
            describe_pieces(project, bare, project_models(project, whole.film))
        return super().cut_track(track, time)


def is_described(project: Project, track: Track) -> bool:
    """A scan embeds only a track's best few faces, which may all lie on one side of a cut."""
    own = (face.id for face in track.faces if track.covers(face.time))
    return bool(tracks.read_descriptions(project.database, "embedding", own))


def describe_pieces(project: Project, pieces: list[Track], models: Models) -> None:
    for piece in pieces:
        if not is_described(project, piece):
            video = film_video(project, piece.film)
            with Reader(video) as reader:
                picture = reader.picture(video.frame_at((piece.start + piece.end) / 2))
                time = picture.time if piece.covers(picture.time) else piece.start
                project.add_faces(piece.id, [describe_face(models, picture, time, piece.box_at(time))])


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
        crop = crops.decode(tracks.read_crop(database, face))
        landmarks = models.detector.landmarks(crop)
        embedding = models.embedder.embed(crop, landmarks)
        with database.transaction():
            tracks.describe_face(database, face, "landmarks", landmarks)
            tracks.describe_face(database, face, "embedding", embedding)
