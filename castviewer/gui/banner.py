"""The cards that show notices. They float over the foot of the window, so nothing moves when one comes."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QEvent, QObject
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QWidget

from castviewer.gui.state.notices import PASSING, Notice, Notices
from castviewer.gui.widgets.parts import STRETCH, Glyph, Label, Panel, button, column, icon_button, row

_MOST_STRIPS = 3
_MOST_LINES = 4
_WIDTH = 620
_ABOVE_FOOT = 10
_ABOVE_BUTTONS = 60


class Banner(QWidget):
    def __init__(self, notices: Notices, over: QWidget) -> None:
        super().__init__(over)
        self._over = over
        self._lift = _ABOVE_FOOT
        self._has_own_room = False
        self._strips: dict[str, tuple[Notice, QWidget]] = {}
        self._column = column(spacing=6)
        self.setLayout(self._column)
        self.hide()
        over.installEventFilter(self)
        notices.posted.connect(self._show)
        notices.withdrawn.connect(self._dismiss)
        notices.cleared.connect(self._clear)

    @property
    def texts(self) -> list[str]:
        return [notice.text for notice, _ in self._strips.values()]

    def keep_clear(self, of_buttons: bool) -> None:
        """Whether the window has buttons along its foot. If not, the cards lie low, where they hide least.

        Cards that follow the user there would hide its text for good, so they get room below the buttons.
        """
        self._lift = _ABOVE_BUTTONS if of_buttons else _ABOVE_FOOT
        self._has_own_room = of_buttons
        self._place()

    def dismiss_news(self) -> None:
        """The user has moved on, so notices that ask nothing of them would only be in the way."""
        for notice, _ in list(self._strips.values()):
            if notice.topic == PASSING or not (notice.is_error or notice.offers):
                self._dismiss(notice.topic)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize:
            self._place()
        return False

    def _show(self, notice: Notice) -> None:
        self._dismiss(notice.topic)
        if len(self._strips) == _MOST_STRIPS:
            self._dismiss(next(iter(self._strips)))
        lines = notice.text.splitlines()
        more = [f"and {len(lines) - _MOST_LINES} more"] if len(lines) > _MOST_LINES else []
        buttons = [button(words, partial(self._take_up, notice, act), "quiet") for words, act in notice.offers]
        if notice.details or more:
            copy = partial(QGuiApplication.clipboard().setText, notice.details or notice.text)
            buttons.append(button("Copy Details", copy, "quiet"))
        sign = Glyph("warning-circle", "danger") if notice.is_error else Glyph("info", "accent")
        words = Label("\n".join(lines[:_MOST_LINES] + more), wrap=True)
        beside, below = (buttons, []) if len(buttons) < 2 else ([], [row(18, *buttons, STRETCH, spacing=0)])
        top = row(sign, words, *beside, icon_button("Dismiss", "x", partial(self._dismiss, notice.topic)), spacing=10)
        top.setStretch(1, 1)
        strip = Panel(column(top, *below, margins=(14, 8, 8, 8), spacing=2), "error" if notice.is_error else "floating")
        strip.setAccessibleName(notice.text)
        self._strips[notice.topic] = notice, strip
        self._column.addWidget(strip)
        strip.show()
        self._place()

    def _take_up(self, notice: Notice, act: Callable[[], object]) -> None:
        """Choosing a folder may be cancelled, so a notice with several offers stays until one of them has worked."""
        if len(notice.offers) == 1:
            self._dismiss(notice.topic)
        act()

    def _dismiss(self, topic: str) -> None:
        for each in [each for each in self._strips if each == topic or each.startswith(f"{topic}: ")]:
            _, strip = self._strips.pop(each)
            strip.hide()
            strip.deleteLater()
        self._place()

    def _clear(self) -> None:
        for topic in list(self._strips):
            self._dismiss(topic)

    def _place(self) -> None:
        self.setVisible(bool(self._strips))
        room, width = self._over.size(), min(_WIDTH, self._over.width() - 32)
        height = self._column.totalHeightForWidth(width)
        self._has_own_room &= bool(self._strips)
        lift = _ABOVE_FOOT if self._has_own_room else self._lift
        self._over.setContentsMargins(0, 0, 0, height + lift if self._has_own_room else 0)
        self.setGeometry((room.width() - width) // 2, room.height() - height - lift, width, height)
        self.raise_()
