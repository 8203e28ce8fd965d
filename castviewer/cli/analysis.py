"""The command that lists a cast."""

from pathlib import Path
from typing import Annotated

import typer

from castviewer.cli.options import Models
from castviewer.cli.terminal import print_cast, watched_job
from castviewer.people.methods import METHODS

app = typer.Typer()


@app.command()
def analyze(
    films: Annotated[list[Path] | None, typer.Argument(metavar="FILM...", help="Films to add.")] = None,
    project: Annotated[Path | None, typer.Option(help="The project file. By default, beside the first film.")] = None,
    method: Annotated[str | None, typer.Option(metavar="|".join(METHODS), help="How to group faces.")] = None,
    people: Annotated[int | None, typer.Option(min=1, metavar="K", help="How many people to list.")] = None,
    models: Models = None,
) -> None:
    """List the cast of films.

    On an existing project this adds new films, resumes unfinished ones, scans again if the models
    changed, and regroups. Names and other decisions are kept.
    """
    from castviewer import api

    with watched_job() as job:
        cast = api.analyze(*films or (), project=project, models=models, method=method, people=people, job=job)
    print_cast(cast)
