"""The strips that show notices."""

from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QSizePolicy, QWidget

from castviewer.gui.state.notices import Notice, Notices
from castviewer.gui.widgets.parts import Glyph, Label, Panel, button, column, icon_button, row

_MOST_STRIPS = 3
_MOST_LINES = 4


class Banner(QWidget):
    def __init__(self, notices: Notices) -> None:
        super().__init__()
        self._strips: dict[str, tuple[Notice, QWidget]] = {}
        self._column = column(spacing=0)
        self.setLayout(self._column)
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Maximum)
        notices.posted.connect(self._show)
        notices.withdrawn.connect(self._dismiss)
        notices.cleared.connect(self._clear)

    @property
    def texts(self) -> list[str]:
        return [notice.text for notice, _ in self._strips.values()]

    def _show(self, notice: Notice) -> None:
        self._dismiss(notice.topic)
        if len(self._strips) == _MOST_STRIPS:
            self._dismiss(next(iter(self._strips)))
        lines = notice.text.splitlines()
        more = [f"and {len(lines) - _MOST_LINES} more"] if len(lines) > _MOST_LINES else []
        sign = Glyph("warning-circle", "danger") if notice.is_error else Glyph("info", "accent")
        layout = row(sign, margins=(16, 6, 12, 6), spacing=10)
        layout.addWidget(Label("\n".join(lines[:_MOST_LINES] + more), wrap=True), 1)
        if notice.details or more:
            details = notice.details or notice.text
            layout.addWidget(button("Copy Details", lambda: QGuiApplication.clipboard().setText(details), "quiet"))
        if offer := notice.offer:
            accept = button(offer[0], lambda: self._dismiss(notice.topic), "quiet")
            accept.clicked.connect(lambda: offer[1]())
            layout.addWidget(accept)
        layout.addWidget(icon_button("Dismiss", "x", lambda: self._dismiss(notice.topic)))
        strip = Panel(layout, "error" if notice.is_error else "notice")
        strip.setAccessibleName(notice.text)
        self._strips[notice.topic] = notice, strip
        self._column.addWidget(strip)

    def _dismiss(self, topic: str) -> None:
        if topic in self._strips:
            _, strip = self._strips.pop(topic)
            strip.hide()
            strip.deleteLater()

    def _clear(self) -> None:
        for topic in list(self._strips):
            self._dismiss(topic)
