"""Where castviewer's own files are."""

from pathlib import Path

import platformdirs

_PACKAGE = Path(__file__).parents[1]


def resource(name: str) -> Path:
    """A file of `resources/`, which a wheel carries inside the package and a checkout beside it."""
    bundled = _PACKAGE / "_resources"
    return (bundled if bundled.is_dir() else _PACKAGE.parent / "resources") / name


def data_folder() -> Path:
    """Downloaded models, the demo, and projects that cannot lie beside their films."""
    return platformdirs.user_data_path("castviewer", appauthor=False)


def cache_folder() -> Path:
    """What can be deleted at any time."""
    return platformdirs.user_cache_path("castviewer", appauthor=False)
