"""The one control that says which films the lists, figures and exports are of."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QWidget

from castviewer.common.wording import counted
from castviewer.gui.state.document import Document
from castviewer.gui.widgets.choices import Choice
from castviewer.gui.widgets.dialog import Dialog
from castviewer.gui.widgets.parts import named

_SOME = "some"


class ScopeChoice(Choice):
    def __init__(self, document: Document) -> None:
        super().__init__("Films")
        self._document = document
        self.setMinimumContentsLength(8)
        self.setMaximumWidth(260)
        self.setMinimumWidth(100)  # or the bar would widen a small window while a job runs
        self.setToolTip("The films that the cast list, galleries, shots, figures and exports are of")
        self.activated.connect(self._choose)

    def refresh(self) -> None:
        document, films = self._document, self._document.cast.films
        titles: dict[object, str] = {(): "All films"}
        if len(document.scope) > 1:
            titles[document.scope] = document.scope_title
        titles |= {(id,): film.name for id, film in films.items()}
        self.offer(titles | ({_SOME: "Some films…"} if len(films) > 2 else {}), document.scope)
        self.setVisible(len(films) > 1)

    def _choose(self) -> None:
        if self.value == _SOME:
            self.refresh()
            ScopeDialog(self.window(), self._document)
        else:
            self._document.set_scope(self.value)


class ScopeDialog(Dialog):
    def __init__(self, parent: QWidget, document: Document) -> None:
        super().__init__(parent, "Choose Films", "Ctrl-click to add a film, or Shift-click for a run of them.", "Show")
        self._ids = list(document.cast.films)
        self.films = named(QListWidget(), "Films")
        self.films.setProperty("role", "faces")
        self.films.setSelectionMode(QListWidget.SelectionMode.ExtendedSelection)
        self.films.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        self.films.ensurePolished()  # or the rows are measured without their padding
        for id, film in document.cast.films.items():
            QListWidgetItem(film.name, self.films).setSelected(id in document.scope)
        self.films.itemSelectionChanged.connect(self._count)
        self.accepted.connect(
            lambda: document.set_scope(self._ids[each.row()] for each in self.films.selectedIndexes())
        )
        self._count()
        self.show_parts(self.films, focus=self.films, width=460, height=460)

    def _count(self) -> None:
        chosen = len(self.films.selectedItems())
        self.yes.setEnabled(bool(chosen))
        self.yes.setText(f"Show {counted(chosen, 'Film')}" if chosen else "Show")
