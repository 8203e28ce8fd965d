"""The command that takes a cast to other tools."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from castviewer.cli.options import ProjectFile

app = typer.Typer()


@app.command()
def export(
    project: ProjectFile,
    format: Annotated[str, typer.Option(help="What to write.")] = "json",
    output: Annotated[Path | None, typer.Option(help="Where to write it. By default, standard output.")] = None,
) -> None:
    """Write the cast for another tool."""
    from castviewer import api
    from castviewer.export import as_json

    with api.Session(project) as session:
        data = as_json.render(session.cast)
    output.write_bytes(data) if output else sys.stdout.buffer.write(data)
