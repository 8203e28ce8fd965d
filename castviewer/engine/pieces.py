"""Giving each piece of a cut track a face of its own, to show and to group by."""

from castviewer.engine.films.locate import film_video
from castviewer.faces.describe import describe_face
from castviewer.faces.models import Models
from castviewer.project.project import Project
from castviewer.project.records import Track
from castviewer.project.tracks import read_descriptions
from castviewer.video.reader import Reader


def is_described(project: Project, track: Track) -> bool:
    """A scan embeds only a track's best few faces, which may all lie on one side of a cut."""
    own = (face.id for face in track.faces if track.covers(face.time))
    return bool(read_descriptions(project.database, "embedding", own))


def describe_pieces(project: Project, pieces: list[Track], models: Models) -> None:
    for piece in pieces:
        if not is_described(project, piece):
            video = film_video(project, piece.film)
            with Reader(video) as reader:
                picture = reader.picture(video.frame_at((piece.start + piece.end) / 2))
                time = picture.time if piece.covers(picture.time) else piece.start
                project.add_faces(piece.id, [describe_face(models, picture, time, piece.box_at(time))])
