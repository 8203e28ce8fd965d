"""The commands that open the window."""

from pathlib import Path
from typing import Annotated

import typer

from castviewer.cli.options import Models

app = typer.Typer()


@app.command("open")
def open_window(
    paths: Annotated[list[Path] | None, typer.Argument(metavar="[FILM... | FOLDER | PROJECT]")] = None,
    models: Models = None,
) -> None:
    """Open the window. Several films become one project. The word 'open' can be left out."""
    from castviewer.gui.app import run

    raise typer.Exit(run(paths or [], models))


@app.command()
def demo(models: Models = None) -> None:
    """Open the window on a short film that is made on the spot."""
    from castviewer.gui.app import run

    raise typer.Exit(run([], models, demo=True))
