"""Every command."""

from importlib.metadata import version
from pathlib import Path
from typing import Annotated

import typer

from castviewer.cli import analysis, edits, erasing, exports, finding, research, series, window

app = window.app
for commands in (analysis, series, exports, edits, erasing, finding, research):
    app.add_typer(commands.app)


def _print_version(is_asked: bool) -> None:
    if is_asked:
        print("castviewer", version("castviewer"))
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[bool, typer.Option("--version", callback=_print_version, help="Show the version.")] = False,
) -> None:
    """Open a film and browse its cast. With a film or project and no command, this opens the window."""


def run(arguments: list[str]) -> None:
    """Without a command, the arguments are those of `open`. A word that names no file is a mistyped command."""
    first = arguments[0]
    is_command = first in (*typer.main.get_group(app).commands, "-h", "--help", "--version")
    if not (is_command or (first.isalpha() and not Path(first).exists())):
        arguments = ["open", *arguments]
    app(arguments, prog_name="castviewer")
