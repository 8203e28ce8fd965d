"""Every command. Each imports what it needs when it runs, so that `--help` is quick."""

from pathlib import Path
from typing import Annotated

import typer

from castviewer.cli import analysis, drawing, edits, erasing, exports, finding, image_sets, priors, series, window

app = typer.Typer(
    help="Open a film and browse its cast. With a film or project and no command, this opens the window.",
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)
for commands in (window, analysis, series, exports, edits, erasing, drawing, finding, image_sets, priors):
    app.add_typer(commands.app)


def _print_version(is_asked: bool) -> None:
    if is_asked:
        from importlib.metadata import version

        print("castviewer", version("castviewer"))
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[bool, typer.Option("--version", callback=_print_version, help="Show the version.")] = False,
) -> None:
    pass


def run(arguments: list[str]) -> None:
    """Without a command, the arguments are those of `open`. A word that names no file is a mistyped command."""
    first = arguments[0] if arguments else "."
    is_command = first in (*typer.main.get_group(app).commands, "-h", "--help", "--version")
    if not (is_command or (first.isalpha() and not Path(first).exists())):
        arguments = ["open", *arguments]
    app(arguments, prog_name="castviewer")
