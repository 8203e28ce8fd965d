"""The colours of the light and dark looks, and applying one."""

import sys
from string import Template
from typing import NamedTuple

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QFont, QGuiApplication, QPalette
from PySide6.QtWidgets import QApplication

from castviewer.common.folders import resource

APPEARANCES = {"System": Qt.ColorScheme.Unknown, "Light": Qt.ColorScheme.Light, "Dark": Qt.ColorScheme.Dark}
STAGE = "#0b0b0d"  # around a film, in both looks
ON_PERSON = "#121216"  # text on a person's colour
_SMALLEST_POINTS = 10.0


class Colours(NamedTuple):
    window: str
    panel: str
    raised: str
    hover: str
    line: str
    text: str
    muted: str
    faint: str
    accent: str
    on_accent: str
    accent_edge: str
    chosen: str
    danger: str
    danger_back: str


DARK = Colours(
    window="#151518",
    panel="#1d1d21",
    raised="#2a2a30",
    hover="#27272d",
    line="#32323a",
    text="#ececf1",
    muted="#a0a0ad",
    faint="#62626e",
    accent="#7c9cff",
    on_accent="#10131f",
    accent_edge="#d3deff",
    chosen="#2a3352",
    danger="#ff8f87",
    danger_back="#40232a",
)
LIGHT = Colours(
    window="#f2f2f5",
    panel="#ffffff",
    raised="#e7e7ed",
    hover="#efeff3",
    line="#dcdce3",
    text="#1b1b21",
    muted="#62626f",
    faint="#a6a6b2",
    accent="#3558d6",
    on_accent="#ffffff",
    accent_edge="#1d3590",
    chosen="#e1e8ff",
    danger="#b9271f",
    danger_back="#fde8e6",
)
_current = LIGHT


def colours() -> Colours:
    """Those of the look in use. Ask while painting: every widget is painted again when the look changes."""
    return _current


def font(scale: float = 1.0, bold: bool = False) -> QFont:
    """The program's type, with figures of one width so that times do not jitter."""
    result = QApplication.font()
    result.setPointSizeF(result.pointSizeF() * scale)
    result.setWeight(QFont.Weight.DemiBold if bold else QFont.Weight.Normal)
    if not bold:
        result.setFeature(QFont.Tag("tnum"), 1)
    return result


def apply_theme(appearance: str) -> None:
    """Take on one of `APPEARANCES`."""
    global _current
    application = QApplication.instance()
    assert isinstance(application, QApplication)
    hints, wanted = QGuiApplication.styleHints(), APPEARANCES.get(appearance, Qt.ColorScheme.Unknown)
    hints.setColorScheme(wanted)  # for the title bar, where the platform heeds it
    scheme = hints.colorScheme() if wanted == Qt.ColorScheme.Unknown else wanted
    _current = DARK if scheme == Qt.ColorScheme.Dark else LIGHT
    sheet = Template(resource("style.qss").read_text(encoding="utf-8")).substitute(
        _current._asdict(), resources=resource("").as_posix()
    )
    if not application.styleSheet():
        application.setStyle("Fusion")
        application.setFont(_base_font())
    if sheet != application.styleSheet():
        application.setPalette(_palette(_current))
        application.setStyleSheet(sheet)


def _base_font() -> QFont:
    base = QApplication.font()
    if sys.platform == "linux":
        base.setFamilies(["Inter", base.family()])
    base.setPointSizeF(max(base.pointSizeF(), _SMALLEST_POINTS))
    return base


def _palette(look: Colours) -> QPalette:
    role = QPalette.ColorRole
    palette = QPalette(QColor(look.raised), QColor(look.window))
    for roles, shade in (
        ((role.Base, role.ToolTipBase), look.panel),
        ((role.AlternateBase,), look.hover),
        ((role.Highlight, role.Accent, role.Link), look.accent),
        ((role.HighlightedText,), look.on_accent),
        ((role.PlaceholderText,), look.muted),
    ):
        for each in roles:
            palette.setColor(each, QColor(shade))
    for each in (role.Text, role.WindowText, role.ButtonText, role.ToolTipText):
        palette.setColor(each, QColor(look.text))
        palette.setColor(QPalette.ColorGroup.Disabled, each, QColor(look.faint))
    return palette
