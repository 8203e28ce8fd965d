"""What an export will hold, worked out in the background while the user chooses."""

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QHeaderView, QStackedWidget, QTreeWidgetItem

from castviewer.api import Choices, Glimpse, Job
from castviewer.gui.state.document import Document
from castviewer.gui.state.latest import Latest
from castviewer.gui.widgets.paper import Paper
from castviewer.gui.widgets.parts import Label, Panel, Table, column

_QUIET_MILLISECONDS = 150  # so that stepping through a list starts no work
_PICTURE_WIDTH = 1100


class PreviewPane(Panel):
    def __init__(self, document: Document) -> None:
        super().__init__(role="well")
        self.table, self.paper = Table("Preview", {}), Paper("Preview")
        self.table.header().setSectionResizeMode(QHeaderView.ResizeMode.Interactive)
        self.words = Label(role="caption", wrap=True)
        self._document = document
        self._making = Latest(document, "preview", self)
        self._asked = "", Choices()
        self._pages = QStackedWidget()
        self._pages.addWidget(self.table)
        self._pages.addWidget(self.paper)
        self._delay = QTimer(self, singleShot=True, interval=_QUIET_MILLISECONDS)
        self._delay.timeout.connect(self._start)
        self.setLayout(column(self._pages, column(self.words, margins=(8, 0, 8, 4)), margins=(4, 4, 4, 4), spacing=4))

    def ask(self, format: str, choices: Choices) -> None:
        self.stop()
        self._asked = format, choices
        self.words.setText("Making a preview…")
        self._delay.start()

    def stop(self) -> None:
        self._delay.stop()
        self._making.cancel()

    def _start(self) -> None:
        session, (format, choices) = self._document.session, self._asked

        def make(job: Job) -> tuple[Glimpse, QImage]:
            preview = session.preview(format, choices, job)
            picture = QImage.fromData(preview.picture)
            if picture.width() > _PICTURE_WIDTH:
                picture = picture.scaledToWidth(_PICTURE_WIDTH, Qt.TransformationMode.SmoothTransformation)
            return preview, picture

        self._making.submit(make, lambda made: self._show(*made), self._fail)

    def _show(self, preview: Glimpse, picture: QImage) -> None:
        heading, *rows = preview.rows or [[]]
        self.table.clear()
        self.table.setColumnCount(len(heading))
        self.table.setHeaderLabels(heading)
        self.table.addTopLevelItems([QTreeWidgetItem(list(row)) for row in rows])
        self._pages.setCurrentWidget(self.table if picture.isNull() else self.paper)
        self.table.header().resizeSections(QHeaderView.ResizeMode.ResizeToContents)
        self.paper.show_picture(picture)
        self.words.setText(preview.words)

    def _fail(self, error: BaseException) -> None:
        self._show(Glimpse(str(error)), QImage())
