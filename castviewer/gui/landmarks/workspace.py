"""Where the window enters this workspace."""

from PySide6.QtWidgets import QWidget

from castviewer.gui.widgets.deferred import Deferred
from castviewer.gui.window import Window


def build(window: Window) -> QWidget:
    return Deferred(window, f"{__package__}.view")
