"""Loading code after the window has shown, each part on the thread that may.

PySide builds a class when it is first named, and meanwhile gives any other thread the half-built class. So a worker
may import a module that uses Qt only after `qt_class_builds`.
"""

from collections.abc import Callable, Iterator
from functools import cache, partial
from importlib import import_module
from types import ModuleType

from PySide6 import QtCore, QtGui, QtWidgets

from castviewer.gui import registry

_CLASSES_A_STEP = 50


@cache
def load_engine() -> None:
    """For a worker: PyAV and OpenCV, which must not be first imported by two threads at once."""
    import_module("castviewer.engine.analysis")


def view_imports() -> Iterator[Callable[[], object]]:
    """Steps for the window's thread, which load what an open project first shows."""
    parts = "shell.project_page", "player.player", "timeline.timeline", "cast.people_panel", "cast.gallery_panel"
    for module in (*parts, registry.WORKSPACES[0].module, *registry.PROJECT_FEATURES):
        yield partial(import_module, f"castviewer.gui.{module}")


def qt_class_builds() -> Iterator[Callable[[], object]]:
    """Steps for the window's thread."""
    for module in (QtCore, QtGui, QtWidgets):
        names = dir(module)
        for start in range(0, len(names), _CLASSES_A_STEP):
            yield partial(_build, module, names[start : start + _CLASSES_A_STEP])


def _build(module: ModuleType, names: list[str]) -> None:
    for name in names:
        getattr(module, name)
