"""Every command. Each imports what it needs when it runs, so that `--help` is quick."""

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


def run(arguments: list[str]) -> None:
    """Without a command, the arguments are those of `open`."""
    is_command = arguments and arguments[0] in (*typer.main.get_group(app).commands, "-h", "--help")
    app(arguments if is_command else ["open", *arguments], prog_name="castviewer")
