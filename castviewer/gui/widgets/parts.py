"""Labels, buttons and layouts in the program's style. resources/style.qss styles each `role`."""

from collections.abc import Callable
from typing import TypeVar

from PySide6.QtCore import QEvent, QObject, QSize, Qt
from PySide6.QtGui import QAction, QKeyEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QBoxLayout, QFrame, QLabel, QLayout, QPushButton, QSizePolicy, QToolButton, QWidget

from castviewer.gui.look.icons import icon
from castviewer.gui.look.theme import font

Key = Qt.Key
W = TypeVar("W", bound=QWidget)
ARROW_KEYS = (Key.Key_Left, Key.Key_Right, Key.Key_Up, Key.Key_Down, Key.Key_Home, Key.Key_End)
STRETCH = None
_FEWEST_LETTERS = 4  # a label cut shorter says nothing
_TYPE = {"hero": (2.3, True), "title": (1.25, True), "heading": (1.0, True), "caption": (0.9, False)}

Part = QWidget | QLayout | int | None
"""A widget, a layout, a gap in pixels, or `STRETCH`."""


class Label(QLabel):
    """Always plain text. Roles: hero, title, heading, muted, caption."""

    def __init__(self, text: str = "", role: str = "", wrap: bool = False) -> None:
        super().__init__(text, textFormat=Qt.TextFormat.PlainText, wordWrap=wrap)
        self.setProperty("role", role)
        if role in _TYPE:
            self.setFont(font(*_TYPE[role]))


class ShortLabel(Label):
    """One line that is cut short rather than widen its panel."""

    def __init__(self, text: str = "", role: str = "") -> None:
        super().__init__(text, role)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            text = self.fontMetrics().elidedText(self.text(), Qt.TextElideMode.ElideRight, self.width())
            if text == self.text() or len(text) > _FEWEST_LETTERS:
                painter.drawText(self.rect(), self.alignment(), text)


def named(widget: W, name: str) -> W:
    """The widget, with the name that a screen reader gives it."""
    widget.setAccessibleName(name)
    return widget


def button(text: str, clicked: Callable[[], object], role: str = "", icon_name: str = "") -> QPushButton:
    """Roles: primary, danger, quiet."""
    result = named(QPushButton(f" {text}" if icon_name else text), text)
    result.setProperty("role", role)
    if icon_name:
        result.setIcon(icon(icon_name, "on_accent" if role == "primary" else "text"))
        result.setIconSize(QSize(18, 18))
    result.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    result.clicked.connect(lambda: clicked())
    keep_keys(result, Key.Key_Space)
    return result


def tool_button(action: QAction, size: int = 18, labelled: bool = False) -> QToolButton:
    """An icon that stands for a command."""
    result = named(QToolButton(autoRaise=True), action.iconText())
    result.setIconSize(QSize(size, size))
    result.setDefaultAction(action)
    if labelled:
        result.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        result.setIconSize(QSize(size + 8, size))  # the style leaves no gap before the words
    result.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    keep_keys(result, Key.Key_Space)
    return result


def icon_button(name: str, icon_name: str, clicked: Callable[[], object]) -> QToolButton:
    """An icon that does something which is in no menu."""
    action = QAction(icon(icon_name), name)
    action.triggered.connect(lambda: clicked())
    result = tool_button(action, 16)
    action.setParent(result)
    return result


def row(*parts: Part, margins: tuple[int, int, int, int] = (0, 0, 0, 0), spacing: int = 8) -> QBoxLayout:
    return _filled(QBoxLayout(QBoxLayout.Direction.LeftToRight), parts, margins, spacing)


def column(*parts: Part, margins: tuple[int, int, int, int] = (0, 0, 0, 0), spacing: int = 8) -> QBoxLayout:
    return _filled(QBoxLayout(QBoxLayout.Direction.TopToBottom), parts, margins, spacing)


class Panel(QFrame):
    """A surface. Roles: panel, side, bar, foot, card, well, notice, error."""

    def __init__(self, layout: QLayout | None = None, role: str = "panel") -> None:
        super().__init__()
        self.setProperty("role", role)
        if layout is not None:
            self.setLayout(layout)


def well(*parts: Part) -> Panel:
    """A frame with round corners, for a list that stands on the window's ground."""
    return Panel(column(*parts, margins=(4, 4, 4, 4), spacing=4), "well")


def keep_keys(widget: QWidget, *keys: Qt.Key) -> None:
    """While the widget has the focus, these keys are its own and not the window's shortcuts."""
    widget.installEventFilter(_KeyKeeper(keys, widget))


class _KeyKeeper(QObject):
    def __init__(self, keys: tuple[Qt.Key, ...], parent: QObject) -> None:
        super().__init__(parent)
        self._keys = keys

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if isinstance(event, QKeyEvent) and event.type() == QEvent.Type.ShortcutOverride and event.key() in self._keys:
            event.setAccepted(not event.modifiers() & Qt.KeyboardModifier.AltModifier)
            return event.isAccepted()
        return False


def _filled(
    layout: QBoxLayout, parts: tuple[Part, ...], margins: tuple[int, int, int, int], spacing: int
) -> QBoxLayout:
    layout.setContentsMargins(*margins)
    layout.setSpacing(spacing)
    for part in parts:
        if part is STRETCH:
            layout.addStretch(1)
        elif isinstance(part, int):
            layout.addSpacing(part)
        elif isinstance(part, QLayout):
            layout.addLayout(part)
        elif part is not None:
            layout.addWidget(part)
    return layout
