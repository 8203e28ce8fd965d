"""Keys that belong to the widget with the focus, though the window has shortcuts on them."""

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QWidget

Key = Qt.Key
ARROW_KEYS = (Key.Key_Left, Key.Key_Right, Key.Key_Up, Key.Key_Down, Key.Key_Home, Key.Key_End)


def keep_keys(widget: QWidget, *keys: Qt.Key) -> None:
    """While the widget has the focus, these keys are its own and not the window's shortcuts."""
    widget.installEventFilter(_KeyKeeper(keys, widget))


class _KeyKeeper(QObject):
    def __init__(self, keys: tuple[Qt.Key, ...], parent: QObject) -> None:
        super().__init__(parent)
        self._keys = keys

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if isinstance(event, QKeyEvent) and event.type() == QEvent.Type.ShortcutOverride and event.key() in self._keys:
            modifiers, is_character = event.modifiers(), Key.Key_Space < event.key() <= Key.Key_AsciiTilde
            is_command = is_character and modifiers & Qt.KeyboardModifier.ControlModifier  # Ctrl+1 is not 1
            event.setAccepted(not (is_command or modifiers & Qt.KeyboardModifier.AltModifier))
            return event.isAccepted()
        return False
