"""A side panel's contents, which scroll when the window is short."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLayout, QScrollArea

from castviewer.gui.widgets.parts import Panel


def scroller(content: QLayout) -> QScrollArea:
    area = QScrollArea(widgetResizable=True)
    area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    area.setProperty("role", "panel")
    area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    area.setWidget(Panel(content))
    return area
