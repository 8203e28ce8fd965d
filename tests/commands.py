import os
from unittest.mock import patch

import pytest

from castviewer.cli import main


def exit_of(*arguments):
    """Run a command in this process. Gives its status, or the words that it exited with."""
    with (
        patch("sys.argv", ["castviewer", *map(str, arguments)]),
        patch.dict(os.environ),
        pytest.raises(SystemExit) as ending,
    ):
        main()
    return ending.value.code
