"""Rows of text to read."""

from collections.abc import Mapping

from PySide6.QtWidgets import QHeaderView, QTreeWidget

from castviewer.gui.look.wording import tooltip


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
