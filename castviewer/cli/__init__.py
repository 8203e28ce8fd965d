"""The command line."""

import atexit
import gc
import glob
import io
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
    _print_any_name()
    arguments = _expanded(sys.argv[1:])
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


def _print_any_name() -> None:
    """Windows gives redirected output an old code page, which lacks most letters. It gets UTF-8, as exports do."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding=None if stream.isatty() else "utf-8", errors="backslashreplace")


def _expanded(arguments: list[str]) -> list[str]:
    """Windows' shells leave `*.mp4` and `~` to the program. Names and options' values are not patterns."""
    expanded = []
    for before, argument in zip(["", *arguments], arguments, strict=False):
        if argument.startswith(("~/", "~\\")):
            argument = os.path.expanduser(argument)  # noqa: PTH111 (never raises)
        is_path = arguments[0] in ("analyze", "open") or Path(argument).suffix or len(Path(argument).parts) > 1
        is_pattern = is_path and {"*", "?"} & set(argument) and not before.startswith("--")
        matches = []
        if is_pattern and not os.path.lexists(argument):
            matches = sorted(glob.glob(argument.replace("[", "[[]")))  # noqa: PTH207 (a pattern may be absolute)
        expanded += matches or [argument]
    return expanded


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
