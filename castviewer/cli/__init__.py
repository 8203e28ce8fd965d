"""The command line."""

import atexit
import gc
import os
import sys
from pathlib import Path

from castviewer.common.log import log, log_file, start_log
from castviewer.errors import Cancelled, CastviewerError, unexpected

_INTERRUPTED = 130


def main() -> None:
    # Our own threads fill the cores; BLAS's would only spin beside them.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    atexit.register(gc.freeze)  # or leaving would walk every object of every library
    arguments = sys.argv[1:]
    try:
        _run(arguments)
    except CastviewerError as error:
        sys.exit(f"castviewer: {error}")
    except Cancelled:
        sys.exit(_INTERRUPTED)
    except Exception as error:
        start_log()
        log.exception("castviewer %s", " ".join(arguments))
        sys.exit(f"castviewer: {unexpected(error)} The details are in {log_file()}.")


def _run(arguments: list[str]) -> None:
    """Load only what is asked for: the window shows before the engine loads, and the other commands need no Qt."""
    if all(Path(argument).suffix and not argument.startswith("-") for argument in arguments):
        from castviewer.gui.app import run

        sys.exit(run([Path(argument) for argument in arguments], None))
    elif arguments[0] in ("open", "demo"):
        from castviewer.cli import window

        window.app(arguments, prog_name="castviewer")
    else:
        from castviewer.cli import commands

        commands.run(arguments)
