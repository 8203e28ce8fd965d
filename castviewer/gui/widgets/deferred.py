"""A workspace whose libraries take too long to load on the window's thread."""

from importlib import import_module
from types import ModuleType

from PySide6.QtWidgets import QWidget

from castviewer.gui.widgets.parts import Panel, column
from castviewer.gui.window import Window


class Deferred(Panel):
    """Blank until `module` has loaded; then `view` is what its `View(window)` gives."""

    def __init__(self, window: Window, module: str) -> None:
        self._layout = column()
        super().__init__(self._layout)
        self.view: QWidget | None = None
        self._window = window
        window.document.worker("loading", self).submit(lambda: import_module(module), self._fill)

    def _fill(self, module: ModuleType) -> None:
        self.view = view = module.View(self._window)
        self._layout.addWidget(view)
        self.setFocusProxy(view)
        view.show()
        if self.isVisible():
            view.setFocus()
        self._window.commands.refresh()
