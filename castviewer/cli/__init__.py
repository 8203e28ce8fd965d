"""The command line. Each command imports what it needs when it runs, so that `--help` is quick."""

import atexit
import gc
import os
import sys

import typer

from castviewer.cli import analysis, drawing, edits, erasing, exports, finding, image_sets, priors, series, window
from castviewer.errors import Cancelled, CastviewerError, unexpected

_INTERRUPTED = 130

app = typer.Typer(
    help="Open a film and browse its cast. With a film or project and no command, this opens the window.",
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)
for commands in (window, analysis, series, exports, edits, erasing, drawing, finding, image_sets, priors):
    app.add_typer(commands.app)


def main() -> None:
    # Our own threads fill the cores; BLAS's would only spin beside them.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    atexit.register(gc.freeze)  # or leaving would walk every object of every library
    arguments = sys.argv[1:]
    commands = typer.main.get_group(app).commands
    if not arguments or arguments[0] not in (*commands, "-h", "--help"):
        arguments.insert(0, "open")
    try:
        app(arguments, prog_name="castviewer")
    except CastviewerError as error:
        sys.exit(f"castviewer: {error}")
    except Cancelled:
        sys.exit(_INTERRUPTED)
    except Exception as error:
        from castviewer.log import log, log_file, start_log

        start_log()
        log.exception("castviewer %s", " ".join(arguments))
        sys.exit(f"castviewer: {unexpected(error)} The details are in {log_file()}.")
