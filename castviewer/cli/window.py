"""The commands that open the window."""

from pathlib import Path
from typing import Annotated

import typer

from castviewer.cli.options import Models

app = typer.Typer()


@app.command("open")
def open_window(
    path: Annotated[Path | None, typer.Argument(metavar="[FILM | PROJECT]")] = None, models: Models = None
) -> None:
    """Open the window. The word 'open' can be left out."""
    from castviewer.gui.app import run

    raise typer.Exit(run(path, models))


@app.command()
def demo(models: Models = None) -> None:
    """Open the window on a short film that is made on the spot."""
    from castviewer.gui.app import run

    raise typer.Exit(run(None, models, demo=True))
