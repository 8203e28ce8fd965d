"""What the workspace's pages share."""

from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QBoxLayout, QPushButton, QWidget

from castviewer.gui.widgets.parts import Part, button, column

MARGINS = (16, 12, 16, 12)
_ROOM_FOR_TABS = 230


def headed(title: QWidget, advice: QWidget, body: Part) -> QBoxLayout:
    layout = column(column(title, advice, margins=(0, 0, _ROOM_FOR_TABS, 0), spacing=2), body, spacing=10)
    layout.setStretch(1, 1)
    return layout


def key_button(action: QAction, role: str = "") -> QPushButton:
    """A button that teaches its command's key."""
    result = button(action.text(), action.trigger, role)
    key = action.shortcut().toString(QKeySequence.SequenceFormat.NativeText)

    def follow() -> None:
        result.setText(f"{action.text()}  ({key})" if key else action.text())
        result.setAccessibleName(action.text())
        result.setEnabled(action.isEnabled())

    action.changed.connect(follow)
    follow()
    return result
