"""Who a long film is probably about, shown above the cast until its scan ends."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QAbstractButton, QGridLayout, QWidget

from castviewer.api import Lead
from castviewer.gui.look.painting import SMOOTH, inset, outline, paint_face
from castviewer.gui.look.theme import colours
from castviewer.gui.state.document import Document
from castviewer.gui.state.thumbnails import array_image
from castviewer.gui.widgets.keys import keep_keys
from castviewer.gui.widgets.parts import Label, column, named

_SIDE, _COLUMNS = 32, 5  # as many as fit the narrowest panel


class LikelyLeads(QWidget):
    def __init__(self, document: Document) -> None:
        super().__init__(visible=False)
        self._document = document
        self._shown: Sequence[Lead] = ()
        self._grid = QGridLayout()
        self._grid.setSpacing(4)
        self._grid.setColumnStretch(_COLUMNS, 1)
        self.setLayout(
            column(Label("Likely leads, from all over the film", "caption", wrap=True), self._grid, spacing=4)
        )
        document.jobs.changed.connect(self._refresh)
        document.analysis.changed.connect(self._refresh)

    def _refresh(self) -> None:
        leads = self._document.analysis.leads
        if leads is self._shown:
            return
        self._shown = leads
        for old in self.findChildren(_Portrait):
            old.deleteLater()
        for place, lead in enumerate(leads):
            portrait = named(_Portrait(lead), f"Likely lead {place + 1}")
            portrait.clicked.connect(partial(self._show, lead))
            self._grid.addWidget(portrait, *divmod(place, _COLUMNS))
        self.setVisible(bool(leads))

    def _show(self, lead: Lead) -> None:
        if lead.film in self._document.cast.films:
            self._document.playhead.seek(lead.time, lead.film)


class _Portrait(QAbstractButton):
    def __init__(self, lead: Lead) -> None:
        super().__init__()
        self.setToolTip("Show this moment")
        self._image = array_image(lead.crop[..., ::-1])
        self.setFixedSize(_SIDE, _SIDE)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        keep_keys(self, Qt.Key.Key_Space)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHints(SMOOTH)
            paint_face(painter, QRectF(self.rect()), self._image, 8)
            if self.hasFocus():
                outline(painter, inset(QRectF(self.rect()), 1), colours().accent, 8, 2)
