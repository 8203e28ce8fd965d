"""Panels side by side, whose sizes are remembered."""

from PySide6.QtCore import QByteArray, Qt
from PySide6.QtWidgets import QSplitter, QWidget

from castviewer.gui.state.preferences import Preferences


def splitter(
    name: str,
    orientation: Qt.Orientation,
    sizes: dict[QWidget, int],
    preferences: Preferences,
    grows: QWidget | None = None,
) -> QSplitter:
    """`sizes` gives the panels in order, each with its size until the user drags it.

    Room that the window gains goes to `grows`, or else to all in proportion.
    """
    result = QSplitter(orientation, childrenCollapsible=False, handleWidth=1)
    for place, panel in enumerate(sizes):
        result.addWidget(panel)
        result.setStretchFactor(place, int(panel is grows))
    key = f"layout/{name}"
    if not result.restoreState(preferences.get(key, QByteArray())):
        result.setSizes(list(sizes.values()))
    result.splitterMoved.connect(lambda: preferences.setValue(key, result.saveState()))
    return result
