"""The command that lists a cast."""

from pathlib import Path
from typing import Annotated

import typer

from castviewer import api
from castviewer.api import METHODS, FilmsFailed
from castviewer.cli.terminal import print_cast, watched_job
from castviewer.cli.window import Models

app = typer.Typer()


@app.command()
def analyze(
    films: Annotated[
        list[Path] | None,
        typer.Argument(metavar="FILM...", help="Films to add, folders of them, or projects to take in."),
    ] = None,
    project: Annotated[Path | None, typer.Option(help="The project file. By default, beside the films.")] = None,
    method: Annotated[str | None, typer.Option(metavar="|".join(METHODS), help="How to group faces.")] = None,
    people: Annotated[int | None, typer.Option(min=1, metavar="K", help="How many people to list.")] = None,
    models: Models = None,
    scheduler: Annotated[
        str | None,
        typer.Option(metavar="ADDRESS", help="Scan on this Dask scheduler's workers. Use a trusted network."),
    ] = None,
    names_from: Annotated[
        list[Path] | None, typer.Option(metavar="PROJECT", help="Name the people who are named there. Can be repeated.")
    ] = None,
    afresh: Annotated[bool, typer.Option("--afresh", help="Do not take in the films' own projects.")] = False,
    rescan: Annotated[bool, typer.Option("--rescan", help="Scan again what was taken in with other models.")] = False,
) -> None:
    """List the cast of films.

    On an existing project this adds new films and resumes unfinished ones. The other films change
    only if you name other models, another method or another number of people, and your decisions
    are kept. A bad file does not stop the rest.
    """
    try:
        with watched_job() as job:
            cast = api.analyze(
                *films or (),
                project=project,
                models=models,
                method=method,
                people=people,
                job=job,
                scheduler=scheduler,
                names_from=names_from or (),
                afresh=afresh,
                rescan=rescan,
            )
    except FilmsFailed as error:
        if error.cast.tracks:
            print_cast(error.cast)
        raise
    print_cast(cast)
