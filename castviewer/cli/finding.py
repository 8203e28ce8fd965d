"""The command that finds people from photos."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from castviewer.api import PhotoFace, Session, require_few, total_length
from castviewer.cli.terminal import ProjectFile, watched_job
from castviewer.common.wording import clock_text, duration_text
from castviewer.errors import CastviewerError

app = typer.Typer()


@app.command()
def find(
    project: ProjectFile,
    photos: Annotated[list[Path], typer.Argument(metavar="PHOTO... | FOLDER")],
    face: Annotated[
        list[int] | None,
        typer.Option(min=1, metavar="N", help="Which face, from the left. Give it for each photo that shows several."),
    ] = None,
    confirm: Annotated[bool, typer.Option("--confirm", help="For a folder: take every sure name.")] = False,
) -> None:
    """Rank the cast by likeness to photos, or suggest names.

    The photos are of one person. A folder has a subfolder of photos for each name.
    """
    is_folder = len(photos) == 1 and photos[0].is_dir()
    if (face and is_folder) or (confirm and not is_folder):
        raise CastviewerError("--face is for photos, and --confirm for a folder of names.")
    with Session(project) as session:
        if is_folder:
            _suggest(session, photos[0], confirm)
        else:
            _rank(session, photos, list(face or ()))


def _rank(session: Session, photos: list[Path], choices: list[int]) -> None:
    require_few(photos)
    faces = [_chosen(session.find.faces_in(photo), choices) for photo in photos]
    with watched_job() as job:
        matches = session.find.person(faces, job)
    best, cast = matches[0], session.cast
    who = f"{best.person.name} (id {best.person.id})"
    if best.certainty == "no":
        print("Nobody like this.")
    else:
        print(f"Most like {who}. That is sure." if best.certainty == "sure" else f"Possibly {who}.")
        for film, spans in cast.appearances(best.person.tracks).items():
            seconds = duration_text(total_length({film: spans}))
            print(f"  {seconds} in {cast.films[film].name}, from {clock_text(spans[0][0])}")
    print("\n  Id  Likeness  Match     Name")
    for match in matches:
        print(f"{match.person.id:4}  {match.likeness:8.2f}  {match.certainty:8}  {match.person.name}")


def _chosen(faces: list[PhotoFace], choices: list[int]) -> PhotoFace:
    """Takes the next of `choices` if there are several faces."""
    if len(faces) == 1:
        return faces[0]
    places = ", ".join(f"{number} is {face.box.centre[0]:.0%} across" for number, face in enumerate(faces, 1))
    seen = f"{faces[0].photo.name} shows {len(faces)} faces ({places})"
    if choices:
        number = choices.pop(0)
    elif sys.stdin.isatty():
        number = typer.prompt(f"{seen}. Which", type=int)
    else:
        number = 0
    if not 1 <= number <= len(faces):
        raise CastviewerError(f"{seen}: choose one with --face.")
    return faces[number - 1]


def _suggest(session: Session, folder: Path, confirm: bool) -> None:
    with watched_job() as job:
        suggestions = session.find.names(folder, job, possible=True)
    if not suggestions:
        print("Nobody who is still unnamed is like these photos.")
        return
    print("  Id  Likeness  Match     Suggested name")
    for name, _, match in suggestions:
        print(f"{match.person.id:4}  {match.likeness:8.2f}  {match.certainty:8}  {name}")
    if confirm:
        session.find.confirm(each for each in suggestions if each.match.is_alike)
        print("\nThe sure ones are named.")
    else:
        print("\nNothing was changed: add --confirm, or use `castviewer rename`.")
