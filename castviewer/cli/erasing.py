"""The command that erases for good."""

import sys
from typing import Annotated

import typer

from castviewer.api import Session
from castviewer.cli.terminal import ProjectFile, watched_job
from castviewer.common.wording import clock_text
from castviewer.errors import CastviewerError

app = typer.Typer()


@app.command()
def erase(
    project: ProjectFile,
    person: Annotated[int | None, typer.Option(metavar="ID", help="The person or object to erase.")] = None,
    track: Annotated[list[int] | None, typer.Option(metavar="ID", help="A track to erase. Can be repeated.")] = None,
    film: Annotated[int | None, typer.Option(metavar="ID", help="The film to erase. Its file is not touched.")] = None,
    likely: Annotated[bool, typer.Option("--likely", help="Also the faces among Extras that look like them.")] = False,
    only_here: Annotated[bool, typer.Option("--only-here", help="Leave the film's other projects alone.")] = False,
    yes: Annotated[bool, typer.Option("--yes", help="Do not ask first.")] = False,
) -> None:
    """Erase a person or a film, with crops, descriptors, caches and history. There is no undo."""
    tracks = track or []
    if (person is None and not tracks) == (film is None):
        raise CastviewerError("Give either --person or --film.")
    with Session(project) as session:
        cast = session.cast
        if film is not None:
            _confirm(name := cast.film(film).name, "the project", yes)
            with watched_job() as job:
                session.erase.film(film, job)
        else:
            name = "those tracks" if person is None else cast.person(person).name
            if person is not None:
                tracks += _likely_tracks(session, person, tracks, likely, yes)
            others = [] if only_here else session.erase.other_projects()
            _confirm(name, " and ".join(["the project", *map(str, others)]), yes)
            with watched_job() as job:
                session.erase.person(person, tracks, not only_here, job)
    print(f"Erased {name}.")


def _likely_tracks(session: Session, person: int, named: list[int], likely: bool, yes: bool) -> list[int]:
    """List the Extras that look like the person, and give them if the user wants them erased too."""
    cast = session.cast
    faces = [track for track in session.erase.likely_faces(person) if track.id not in named]
    if not faces:
        return []
    rows = (f"  track {track.id}, at {clock_text(track.start)} in {cast.films[track.film].name}" for track in faces)
    print(f"These faces among Extras look like {cast.person(person).name}:", *rows, sep="\n", file=sys.stderr)
    if likely or (not yes and sys.stdin.isatty() and typer.confirm("Erase them too?")):
        return [track.id for track in faces]
    print("They stay, unless you name them with --track or add --likely.", file=sys.stderr)
    return []


def _confirm(name: str, where: str, yes: bool) -> None:
    if yes:
        return
    if not sys.stdin.isatty():
        raise CastviewerError(f"Erasing {name} from {where} cannot be undone: add --yes to go ahead.")
    typer.confirm(f"Erase {name} from {where}? This cannot be undone.", abort=True)
