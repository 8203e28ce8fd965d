"""The commands that open the window. They load no part of the engine, so that the window shows first."""

from pathlib import Path
from typing import Annotated

import typer

Models = Annotated[
    str | None,
    typer.Option(
        metavar="DIR|none|default",
        help="A folder of face models, 'none' for the built-in ones, or 'default' to download them once.",
    ),
]

app = typer.Typer(
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)


@app.command("open")
def open_window(
    paths: Annotated[list[Path] | None, typer.Argument(metavar="[FILM... | FOLDER | PROJECT]")] = None,
    models: Models = None,
) -> None:
    """Open the window. Several films become one project. The word 'open' can be left out."""
    _show(paths or [], models)


@app.command()
def demo(models: Models = None) -> None:
    """Open the window on a short film with drawn actors."""
    _show([], models, demo=True)


def _show(paths: list[Path], models: str | None, demo: bool = False) -> None:
    from castviewer.gui.app import run  # the other commands work without Qt

    raise typer.Exit(run(paths, models, demo))
