"""The commands that do what drawing in the player does."""

from typing import Annotated

import typer

from castviewer.cli.options import ProjectFile
from castviewer.cli.terminal import watched_job

Time = Annotated[float, typer.Option("--time", metavar="SECONDS", help="The moment, from the film's first frame.")]
Sides = Annotated[
    tuple[float, float, float, float], typer.Option("--box", metavar="X Y W H", help="In fractions of the picture.")
]

app = typer.Typer()


@app.command()
def draw(
    project: ProjectFile,
    time: Time,
    box: Sides,
    is_object: Annotated[bool, typer.Option("--object/--face", help="What is in the box.")] = False,
    film: Annotated[int, typer.Option(metavar="ID", help="Which of the project's films.")] = 1,
) -> None:
    """Follow a missed face, or an object, through its shot."""
    from castviewer.api import Session

    with Session(project) as session, watched_job() as job:
        id = (session.draw.object if is_object else session.draw.face)(film, time, box, job)
        cast = session.cast
    track, owner = cast.track(id), cast.person_of(id)
    place = f"{owner.name} (id {owner.id})" if owner else "Extras"
    print(f"Track {id}, from {track.start:.2f} to {track.end:.2f} s, is listed under {place}.")


@app.command()
def adjust(
    project: ProjectFile, track: Annotated[int, typer.Argument(metavar="TRACK")], time: Time, box: Sides
) -> None:
    """Put a track's box right at one moment."""
    from castviewer.api import Session
    from castviewer.engine.drawing import inside_picture

    with Session(project) as session:
        session.edit.adjust_box(track, time, inside_picture(box))
    print(f"Adjusted track {track} at {time:.2f} s.")
