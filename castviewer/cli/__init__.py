"""The command line."""

import atexit
import gc
import os
import sys
from pathlib import Path

from castviewer.errors import Cancelled, CastviewerError, unexpected

_INTERRUPTED = 130


def main() -> None:
    # Our own threads fill the cores; BLAS's would only spin beside them.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    atexit.register(gc.freeze)  # or leaving would walk every object of every library
    arguments = sys.argv[1:]
    try:
        if all(Path(argument).suffix and not argument.startswith("-") for argument in arguments):
            from castviewer.gui.app import run  # only files: the parser would take as long to load as the window

            sys.exit(run([Path(argument) for argument in arguments], None))
        from castviewer.cli import commands

        commands.run(arguments)
    except CastviewerError as error:
        sys.exit(f"castviewer: {error}")
    except Cancelled:
        sys.exit(_INTERRUPTED)
    except Exception as error:
        from castviewer.log import log, log_file, start_log

        start_log()
        log.exception("castviewer %s", " ".join(arguments))
        sys.exit(f"castviewer: {unexpected(error)} The details are in {log_file()}.")
