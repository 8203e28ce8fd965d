"""The command that takes a cast to other tools."""

import sys
from io import BytesIO
from pathlib import Path
from typing import Annotated

import typer

from castviewer.api import (
    CHARTS,
    DEFAULT_GAP,
    DEFAULT_HANDLES,
    FORMATS,
    METHODS,
    SIZES,
    TOGETHER,
    Choices,
    Query,
    Session,
    find_format,
)
from castviewer.cli.terminal import ProjectFile, watched_job
from castviewer.errors import CastviewerError

_BINARY = ("png", "pdf", "npz", "mp4")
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
    with_people: Annotated[
        list[str] | None,
        typer.Option("--with", metavar="ID|NAME", help="Find shots with all of these. Can be repeated."),
    ] = None,
    without: Annotated[
        list[str] | None, typer.Option(metavar="ID|NAME", help="Find shots with none of these. Can be repeated.")
    ] = None,
    says: Annotated[
        str | None, typer.Option(metavar="TEXT", help="Find shots whose subtitles have these words.")
    ] = None,
    size: Annotated[str | None, typer.Option(metavar="|".join(SIZES), help="Find shots of this size.")] = None,
    bin: Annotated[str | None, typer.Option(metavar="NAME", help="Find shots in this bin, in its order.")] = None,
    chart: Annotated[
        str | None, typer.Option(metavar="NAME", help=f"For svg, pdf, png and table: {', '.join(CHARTS)}.")
    ] = None,
    by: Annotated[
        str | None, typer.Option(metavar="FIELD", help="For groups and charts: count by this field, not by person.")
    ] = None,
    together: Annotated[
        str, typer.Option(metavar="|".join(TOGETHER), help="For the network: what two people must share.")
    ] = Choices().together,
    gap: Annotated[float, typer.Option(metavar="SECONDS", help="Join appearances this close.")] = DEFAULT_GAP,
    handles: Annotated[
        float | None,
        typer.Option(
            metavar="SECONDS",
            help=f"Keep this much around each select. By default {DEFAULT_HANDLES}, or none around found shots.",
        ),
    ] = None,
    whole_shots: Annotated[
        bool, typer.Option("--whole-shots", help="Selects run from cut to cut, with no gap or handles.")
    ] = False,
    burn_in: Annotated[bool, typer.Option("--burn-in", help="For mp4: show names and source timecode.")] = False,
    timeline_start: Annotated[
        str | None, typer.Option(metavar="TIMECODE", help="For markers: where the film starts. By default, as it says.")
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
    is_search = with_people or without or any(each is not None for each in (says, size, bin))
    shots = Query(with_people or (), without or (), size=size, says=says or "", bin=bin) if is_search else None
    held = BytesIO()  # until the progress bar has left the terminal
    stream = held if sys.stdout.isatty() else sys.stdout.buffer
    with Session(project) as session, watched_job() as job:
        session.export(
            format,
            destination or stream,
            job,
            people=person or (),
            films=film or (),
            shots=shots,
            chart=chart,
            by=by,
            together=together,
            gap=gap,
            handles=handles,
            whole_shots=whole_shots,
            burn_in=burn_in,
            timeline_start=timeline_start,
            method=method,
        )
    sys.stdout.buffer.write(held.getbuffer())
