"""Whether a path can hold a project."""

import os
from pathlib import Path

JOURNAL = "-journal"  # SQLite's ending for the file that it keeps beside a project during a change
MAX_NAME_BYTES = 255 - len(JOURNAL)
_MAX_PATH_BYTES = 512 - len(JOURNAL)  # SQLite's own limit on Linux and macOS


def length_trouble(path: Path) -> str | None:
    """Why the path is too long for a project, as a clause; None if it is not."""
    real = Path(os.path.realpath(path))
    if len(os.fsencode(real.name)) > MAX_NAME_BYTES:
        return f"its name is longer than {MAX_NAME_BYTES} bytes"
    if len(os.fsencode(real)) > _MAX_PATH_BYTES:
        return f"its path is longer than {_MAX_PATH_BYTES} bytes"
    return None
