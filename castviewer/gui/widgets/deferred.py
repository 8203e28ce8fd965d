"""A workspace whose libraries take too long to load on the window's thread."""

from functools import partial
from importlib import import_module
from types import ModuleType

from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from castviewer.gui.state.loading import qt_class_builds
from castviewer.gui.state.pacing import Steps
from castviewer.gui.widgets.empty import Empty
from castviewer.gui.widgets.parts import Panel, column
from castviewer.gui.window import Window


class Deferred(Panel):
    """Says so until `module` has loaded; then `view` is what its `View(window)` gives."""

    def __init__(self, window: Window, module: str) -> None:
        self._layout = column()
        super().__init__(self._layout)
        self.view: QWidget | None = None
        self._window = window
        load = partial(window.document.worker("loading", self).submit, partial(import_module, module), self._fill)
        Steps(self).add([*qt_class_builds(), load])

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if self.view is None:
            with QPainter(self) as painter:
                Empty("hourglass", "Getting ready…").paint(painter, self.rect())

    def _fill(self, module: ModuleType) -> None:
        self._window.document.workers.give_way()
        self.view = view = module.View(self._window)
        self._layout.addWidget(view)
        self.setFocusProxy(view)
        view.show()
        if self.isVisible():
            view.setFocus()
        self._window.commands.refresh()
