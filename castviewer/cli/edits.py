"""The commands that correct a cast."""

from typing import Annotated

import typer

from castviewer.api import Session, SharedFrameError, inside_picture
from castviewer.cli.terminal import ProjectFile, watched_job
from castviewer.errors import CastviewerError

Time = Annotated[float, typer.Option("--time", metavar="SECONDS", help="The moment, from the film's first frame.")]
Sides = Annotated[
    tuple[float, float, float, float], typer.Option("--box", metavar="X Y W H", help="In fractions of the picture.")
]

app = typer.Typer()


@app.command()
def rename(project: ProjectFile, person: Annotated[int, typer.Argument(metavar="ID")], name: str) -> None:
    """Name a person. An empty name takes it off."""
    with Session(project) as session:
        session.edit.rename(person, name)
        print(f"{person} is {session.cast.person(person).name}.")


@app.command()
def tag(
    project: ProjectFile,
    person: Annotated[int, typer.Argument(metavar="ID")],
    pairs: Annotated[list[str], typer.Argument(metavar="FIELD=VALUE...")],
) -> None:
    """Set fields of your own, such as gender=female. An empty value takes the field off."""
    if not all("=" in pair for pair in pairs):
        raise CastviewerError('Give each field as FIELD=VALUE, in quotes if it has spaces: "age band=30 to 39".')
    with Session(project) as session:
        session.edit.tag([person], dict(pair.split("=", 1) for pair in pairs))
        tagged = session.cast.person(person)
    fields = {"role": tagged.role, **tagged.fields}
    print(f"{tagged.name}: {', '.join(f'{field}={value}' for field, value in fields.items() if value) or 'no fields'}")


@app.command()
def merge(
    project: ProjectFile,
    people: Annotated[list[int], typer.Argument(metavar="ID ID...")],
    force: Annotated[bool, typer.Option("--force", help="Also if they share a frame, as in a mirror.")] = False,
) -> None:
    """Make several people one. The first with a name keeps their id."""
    with Session(project) as session:
        try:
            kept = session.cast.person(session.edit.merge(people, force))
        except SharedFrameError as error:
            raise CastviewerError(f"{error} If they are one person even so, add --force.") from error
        print(f"Merged into {kept.name} (id {kept.id}).")


@app.command()
def regroup(project: ProjectFile) -> None:
    """Accept all that grouping would now do differently, as one edit. Your own decisions stay."""
    with Session(project) as session, watched_job() as job:
        change = session.proposals.accept_all(job)
    print(change.summary)


@app.command()
def undo(project: ProjectFile) -> None:
    """Take back the last edit, wherever it was made."""
    with Session(project) as session:
        title = session.edit.undo()
        if title is None:
            raise CastviewerError("There is nothing to undo.")
        print(f"Undone: {title}")


@app.command()
def redo(project: ProjectFile) -> None:
    """Make the last undone edit again."""
    with Session(project) as session:
        title = session.edit.redo()
        if title is None:
            raise CastviewerError("There is nothing to redo.")
        print(f"Redone: {title}")


@app.command()
def draw(
    project: ProjectFile,
    time: Time,
    box: Sides,
    is_object: Annotated[bool, typer.Option("--object/--face", help="What is in the box.")] = False,
    film: Annotated[int, typer.Option(metavar="ID", help="Which of the project's films.")] = 1,
) -> None:
    """Follow a missed face, or an object, through its shot."""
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
    with Session(project) as session:
        session.edit.adjust_box(track, time, inside_picture(box))
    print(f"Adjusted track {track} at {time:.2f} s.")
