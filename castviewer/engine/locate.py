"""From a film in a project to its file."""

from castviewer.errors import CastviewerError
from castviewer.project.project import Project
from castviewer.video.film import Video, fingerprint, open_video


class MissingFilm(CastviewerError):
    """The film's file is not where it was. Its cast can still be browsed and exported."""


def film_video(project: Project, film: int) -> Video:
    """The film's file, checked to be the very film that was added."""
    stored = project.films[film]
    try:
        found = fingerprint(stored.path)
    except OSError as error:
        raise MissingFilm(f"{stored.path.name} is no longer at {stored.path.parent}.") from error
    if found != stored.fingerprint:
        raise MissingFilm(f"{stored.path} is now a different film from the one that was analysed.")
    return open_video(stored.path)
