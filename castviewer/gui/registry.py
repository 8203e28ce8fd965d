"""What the window is made of. A new workspace or feature is one line here; its module loads when needed."""

from typing import NamedTuple


class Workspace(NamedTuple):
    title: str
    icon: str
    module: str  # under castviewer.gui; its `build(window)` gives the widget, once for each open project


WORKSPACES = (
    # In the switcher's order.
    Workspace("Cast", "users", "cast.workspace"),
    Workspace("Review", "check-circle", "review.workspace"),
    Workspace("Films", "film-strip", "films.workspace"),
    Workspace("Distances", "grid-four", "distances.workspace"),
    Workspace("Landmarks", "crosshair", "landmarks.workspace"),
)

FEATURES = (
    "shell.file_menu",
    "shell.edit_menu",
    "shell.view_menu",
    "shell.help_menu",
)
"""Modules whose `install(window)` runs at start-up, so they must import nothing heavy at the top."""

PROJECT_FEATURES = (
    # In menu order.
    "films.menu",
    "exporting.menu",
    "shell.analysis_menu",
    "drawing.menu",
    "finding.menu",
    "shell.erase_menu",
)
"""Modules whose `install(window, owner)` runs for each open project. `owner` is a widget that closes with it."""
