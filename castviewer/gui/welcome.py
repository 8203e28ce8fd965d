"""The first page: open a film, a recent project or the demo."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QLabel, QProgressBar, QPushButton, QStackedWidget, QWidget

from castviewer.common.folders import resource
from castviewer.gui.look.wording import tooltip
from castviewer.gui.state.preferences import Preferences
from castviewer.gui.widgets.parts import STRETCH, Glyph, Label, Panel, ShortLabel, button, column, named, row

_RECENT_SHOWN = 4


class Welcome(QWidget):
    def __init__(
        self,
        preferences: Preferences,
        choose: Callable[[], None],
        demo: Callable[[], None],
        open: Callable[[Path], None],
    ) -> None:
        super().__init__()
        self._preferences = preferences
        self._open = open
        logo = QLabel()
        logo.setPixmap(QIcon(str(resource("icon.svg"))).pixmap(72, 72))
        self._busy = Label(role="muted")
        self._recent = column(spacing=2)
        self._card = QStackedWidget()
        self._card.addWidget(_invitation(choose, demo))
        bar = named(QProgressBar(maximum=0, textVisible=False), "Opening")
        self._card.addWidget(Panel(column(STRETCH, _centred(self._busy), bar, STRETCH, margins=(90, 0, 90, 0)), "card"))
        self._card.setFixedSize(520, 148)
        title, promise = Label("castviewer", "hero"), Label("See who is in a film, when, and for how long.", "muted")
        content = column(STRETCH, *map(_centred, (logo, title, promise)), 22, self._card, 18, self._recent, STRETCH, 24)
        self.setLayout(row(STRETCH, content, STRETCH))
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self.setFocus()
        self.refresh()

    def show_busy(self, words: str) -> None:
        """Say what is being opened; with no words, offer to open again."""
        self._busy.setText(words)
        self._card.setCurrentIndex(bool(words))

    def refresh(self) -> None:
        while item := self._recent.takeAt(0):
            if widget := item.widget():
                widget.hide()
                widget.deleteLater()
        recent = self._preferences.recent[:_RECENT_SHOWN]
        if recent:
            heading = Label("Recent", "caption")
            heading.setContentsMargins(12, 0, 0, 4)
            self._recent.addWidget(heading)
        for project in recent:
            self._recent.addWidget(self._recent_button(project))

    def _recent_button(self, project: Path) -> QPushButton:
        result = button("", partial(self._open, project), "entry")
        result.setAccessibleName(f"Open {project.stem}")
        result.setToolTip(tooltip(str(project)))
        words = column(ShortLabel(project.stem, "heading"), ShortLabel(str(project.parent), "caption"), spacing=0)
        result.setLayout(row(Glyph("film-strip", side=22), words, margins=(12, 6, 12, 6), spacing=12))
        result.setFixedHeight(48)
        return result


def _invitation(choose: Callable[[], None], demo: Callable[[], None]) -> QWidget:
    buttons = button("Open a Film…", choose, "primary", "folder-open"), button("Try the Demo", demo, "", "play-circle")
    hint = Label("or drop one here. It never leaves this computer.", "caption")
    return Panel(column(STRETCH, row(STRETCH, *buttons, STRETCH), _centred(hint), STRETCH, spacing=14), "card")


def _centred(label: QLabel) -> QLabel:
    label.setAlignment(Qt.AlignmentFlag.AlignCenter)
    return label
