"""The user's own folders for castviewer's files."""

from pathlib import Path

import platformdirs


def data_folder() -> Path:
    """Downloaded models, the demo, and projects that cannot lie beside their films."""
    return platformdirs.user_data_path("castviewer", appauthor=False)


def cache_folder() -> Path:
    """What can be deleted at any time."""
    return platformdirs.user_cache_path("castviewer", appauthor=False)
