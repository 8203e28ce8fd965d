import os
import subprocess
import sys
from unittest.mock import patch

import pytest

from castviewer.cli import main


def command(*arguments):
    return subprocess.run([sys.executable, "-m", "castviewer", *map(str, arguments)], capture_output=True, text=True)


def exit_of(*arguments):
    """Run a command in this process. Gives its status, or the words that it exited with."""
    with (
        patch("sys.argv", ["castviewer", *map(str, arguments)]),
        patch.dict(os.environ),
        pytest.raises(SystemExit) as ending,
    ):
        main()
    return ending.value.code
