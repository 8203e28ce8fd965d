"""The controls that try another grouping: method, number of people and priors."""

from collections.abc import Mapping, Sequence
from functools import partial

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QAbstractSpinBox, QComboBox, QMenu, QSpinBox, QWidget

from castviewer.api import METHODS
from castviewer.gui.distances.trial import Trial
from castviewer.gui.state.document import Document
from castviewer.gui.widgets.keys import ARROW_KEYS, Key, keep_keys
from castviewer.gui.widgets.parts import Label, button, named, row

_SWITCHES = {
    "deformation": "Deformation Prior",
    "speed": "Speed Prior",
    "shot": "Shot Prior",
    "robust": "Discount Occlusions",
}
_MOST_PEOPLE = 9999


def choice(name: str, *groups: Mapping[str, Sequence[str]]) -> QComboBox:
    """Each group holds, by key, a title and a summary."""
    box = named(QComboBox(maxVisibleItems=20), name)
    for group in groups:
        if box.count():
            box.insertSeparator(box.count())
        for key, (title, summary, *_) in group.items():
            box.addItem(title, key)
            box.setItemData(box.count() - 1, summary, Qt.ItemDataRole.ToolTipRole)
    box.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)
    box.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    keep_keys(box, Key.Key_Space, *ARROW_KEYS)
    return box


class GroupingControls(QWidget):
    def __init__(self, document: Document, trial: Trial) -> None:
        super().__init__()
        self._document = document
        self._trial = trial
        self.method = choice("Method", METHODS)
        self.method.setToolTip("Shows what a method would do. The cast changes only if you adopt it.")
        self.people = named(QSpinBox(maximum=_MOST_PEOPLE), "People")
        self.people.setSpecialValueText("Any")
        self.people.setKeyboardTracking(False)
        self.people.setButtonSymbols(QAbstractSpinBox.ButtonSymbols.NoButtons)
        self.people.setToolTip("How many people to list; 0 leaves that to the method.")
        self.people.setFixedSize(58, self.method.sizeHint().height())
        self.menu = QMenu(self)
        for name, title in _SWITCHES.items():
            action = self.menu.addAction(title, partial(trial.switch, name))
            action.setCheckable(True)
            action.setData(name)
        self._priors = button("Priors", self._open_menu, "quiet")
        self.setLayout(
            row(Label("Group by", "muted"), self.method, 6, Label("People", "muted"), self.people, self._priors)
        )
        self._shown: object = None
        self._follow()
        self.method.activated.connect(self._choose)
        self.people.valueChanged.connect(self._choose)
        self.people.editingFinished.connect(self.people.clearFocus)
        document.cast_changed.connect(self._follow)
        trial.changed.connect(self._follow)

    def _open_menu(self) -> None:
        self.menu.popup(self._priors.mapToGlobal(self._priors.rect().bottomLeft()))

    def _choose(self) -> None:
        self._trial.choose(self.method.currentData(), self.people.value() or None)

    def _follow(self) -> None:
        settings = (method, people), switches = self._trial.options, self._document.session.priors.switches
        if settings == self._shown:  # a number may be half typed
            return
        self._shown = settings
        self.method.setCurrentIndex(self.method.findData(method))
        with QSignalBlocker(self.people):
            self.people.setValue(min(people or 0, _MOST_PEOPLE))
        self._priors.setVisible(method in ("aidm", "aidm-paper"))
        for action in self.menu.actions():
            action.setChecked(getattr(switches, action.data()))
            action.setVisible(method == "aidm-paper" or action.data() == "deformation")
