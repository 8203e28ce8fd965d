"""Labels, buttons and layouts in the program's style. resources/style.qss styles each `role`."""

from collections.abc import Callable, Mapping
from typing import TypeVar

from PySide6.QtCore import QByteArray, QSize, Qt
from PySide6.QtGui import QAction, QDropEvent, QEnterEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import (
    QBoxLayout,
    QFrame,
    QHeaderView,
    QLabel,
    QLayout,
    QLineEdit,
    QPushButton,
    QScrollArea,
    QSizePolicy,
    QSplitter,
    QToolButton,
    QTreeWidget,
    QWidget,
)

from castviewer.gui.look.icons import icon
from castviewer.gui.look.theme import font
from castviewer.gui.look.wording import tooltip
from castviewer.gui.state.preferences import Preferences
from castviewer.gui.widgets.keys import Key, keep_keys

W = TypeVar("W", bound=QWidget)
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
    """One line that is cut short rather than widen its panel, and then shows whole as a tooltip."""

    def __init__(self, text: str = "", role: str = "") -> None:
        super().__init__(text, role)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)

    def enterEvent(self, event: QEnterEvent) -> None:
        self.setToolTip(tooltip(self.text()) if self.sizeHint().width() > self.width() else "")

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
    show_label(result, labelled)
    result.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    keep_keys(result, Key.Key_Space)
    return result


def show_label(tool: QToolButton, shown: bool) -> None:
    style, size = Qt.ToolButtonStyle, tool.iconSize().height()
    tool.setToolButtonStyle(style.ToolButtonTextBesideIcon if shown else style.ToolButtonIconOnly)
    tool.setIconSize(QSize(size + 8 * shown, size))  # the style leaves no gap before the words


def tab_button(action: QAction, size: int = 18, labelled: bool = False) -> QToolButton:
    result = tool_button(action, size, labelled)
    result.setProperty("role", "tab")
    return result


def icon_button(name: str, icon_name: str, clicked: Callable[[], object]) -> QToolButton:
    """An icon that does something which is in no menu."""
    action = QAction(icon(icon_name), name)
    action.triggered.connect(lambda: clicked())
    result = tool_button(action, 16)
    action.setParent(result)
    return result


def search_field(name: str, placeholder: str = "") -> QLineEdit:
    result = named(QLineEdit(placeholderText=placeholder or name, clearButtonEnabled=True), name)
    result.setProperty("role", "search")
    result.addAction(icon("magnifying-glass", "muted"), QLineEdit.ActionPosition.LeadingPosition)
    return result


def row(*parts: Part, margins: tuple[int, int, int, int] = (0, 0, 0, 0), spacing: int = 8) -> QBoxLayout:
    return _filled(QBoxLayout(QBoxLayout.Direction.LeftToRight), parts, margins, spacing)


def column(*parts: Part, margins: tuple[int, int, int, int] = (0, 0, 0, 0), spacing: int = 8) -> QBoxLayout:
    return _filled(QBoxLayout(QBoxLayout.Direction.TopToBottom), parts, margins, spacing)


class Panel(QFrame):
    """A surface. Roles: panel, side, bar, foot, card, well, notice, floating, error, divider."""

    def __init__(self, layout: QLayout | None = None, role: str = "panel") -> None:
        super().__init__()
        self.setProperty("role", role)
        if layout is not None:
            self.setLayout(layout)


def well(*parts: Part) -> Panel:
    """A frame with round corners, for a list that stands on the window's ground."""
    return Panel(column(*parts, margins=(4, 4, 4, 4), spacing=4), "well")


def dropped_files(event: QDropEvent) -> list[str]:
    return [url.toLocalFile() for url in event.mimeData().urls() if url.isLocalFile()]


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


class Glyph(QWidget):
    def __init__(self, name: str, colour: str = "muted", side: int = 18) -> None:
        super().__init__()
        self._icon = icon(name, colour)
        self.setFixedSize(side, side)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            self._icon.paint(painter, self.rect())


def scroller(content: QLayout) -> QScrollArea:
    area = QScrollArea(widgetResizable=True)
    area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    area.setProperty("role", "panel")
    area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    area.setWidget(Panel(content))
    return area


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


class Table(QTreeWidget):
    def __init__(self, name: str, headings: Mapping[str, str]) -> None:
        """Each heading comes with what it means, if that needs saying."""
        super().__init__()
        self.setAccessibleName(name)
        self.setHeaderLabels(list(headings))
        for place, meaning in enumerate(headings.values()):
            self.headerItem().setToolTip(place, meaning and tooltip(meaning))
        self.setRootIsDecorated(False)
        self.setUniformRowHeights(True)
        self.setSelectionMode(QTreeWidget.SelectionMode.NoSelection)
        self.header().setStretchLastSection(False)
        self.header().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
