"""Saying for a moment what an edit did, since one key can move a whole person."""

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QAccessible, QAccessibleAnnouncementEvent
from PySide6.QtWidgets import QLayout, QWidget

from castviewer.gui.state.document import Document
from castviewer.gui.widgets.parts import STRETCH, Label, column, row

_MILLISECONDS = 3000
_MARGIN = 14


class Toast(Label):
    def __init__(self, over: QWidget, document: Document) -> None:
        super().__init__(role="toast")
        self._over = over
        self._document = document
        self._history = document.cast.history
        self._timer = QTimer(self, singleShot=True, interval=_MILLISECONDS)
        self._timer.timeout.connect(self.hide)
        self.setParent(over)
        place = column(STRETCH, row(STRETCH, self, STRETCH), margins=(0, 0, 0, _MARGIN))
        place.setSizeConstraint(QLayout.SizeConstraint.SetNoConstraint)
        over.setLayout(place)
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self.hide()
        document.cast_changed.connect(self._tell)

    def _tell(self) -> None:
        before, now = self._history, self._document.cast.history
        self._history = now
        if now.head == before.head or not self._over.isVisible():
            return
        if now.head > before.head:
            text = f"Done: {now.done[-1].title}"
        else:
            text = f"Undone: {now.undone[0].title}" if now.undone else ""
        self.setText(self.fontMetrics().elidedText(text, Qt.TextElideMode.ElideRight, self._over.width() - 4 * _MARGIN))
        self.show()
        self._timer.start()
        QAccessible.updateAccessibility(QAccessibleAnnouncementEvent(self, text))
