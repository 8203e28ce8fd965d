"""The command that takes a cast to other tools."""

import sys
from io import BytesIO
from pathlib import Path
from typing import Annotated

import typer

from castviewer.api import DEFAULT_GAP, DEFAULT_HANDLES, FORMATS, METHODS, Choices, Session, find_format
from castviewer.cli.terminal import ProjectFile, watched_job
from castviewer.errors import CastviewerError

_BINARY = ("png", "npz")
# Click leaves a paragraph that starts with \b unwrapped.
_FORMAT_LIST = "\b\nFormats:\n" + "\n".join(f"  {name:9}{each.description}" for name, each in FORMATS.items())

app = typer.Typer()


@app.command(epilog=_FORMAT_LIST)
def export(
    project: ProjectFile,
    format: Annotated[str, typer.Option(metavar="F", help="What to write: see the list below.")] = "json",
    output: Annotated[Path | None, typer.Option(help="The file or folder. By default, standard output.")] = None,
    person: Annotated[
        list[str] | None, typer.Option(metavar="ID|NAME", help="Only this person or object. Can be repeated.")
    ] = None,
    film: Annotated[list[str] | None, typer.Option(metavar="ID|NAME", help="Only this film. Can be repeated.")] = None,
    gap: Annotated[float, typer.Option(metavar="SECONDS", help="Join appearances this close.")] = DEFAULT_GAP,
    handles: Annotated[
        float, typer.Option(metavar="SECONDS", help="For xml and otio: keep this much around each appearance.")
    ] = DEFAULT_HANDLES,
    whole_shots: Annotated[
        bool, typer.Option("--whole-shots", help="For xml and otio: from cut to cut, with no gap or handles.")
    ] = False,
    timeline_start: Annotated[
        str | None, typer.Option(metavar="TIMECODE", help="For edl: where the film starts. By default, as it says.")
    ] = None,
    method: Annotated[
        str | None, typer.Option(metavar="|".join(METHODS), help="For npz: whose distances. By default, the project's.")
    ] = None,
) -> None:
    """Write the cast for another tool."""
    find_format(format)
    destination = None if output == Path("-") else output
    if destination is None and format in _BINARY and sys.stdout.isatty():
        raise CastviewerError(f"A {format} file cannot be shown in a terminal: name one with --output.")
    choices = Choices(person or (), film or (), gap, handles, timeline_start, method, whole_shots)
    held = BytesIO()  # until the progress bar has left the terminal
    with Session(project) as session, watched_job() as job:
        session.export(format, destination or held, job, **choices._asdict())
    sys.stdout.buffer.write(held.getbuffer())
