"""The panel beside the player, with its tabs."""

from functools import partial

from PySide6.QtWidgets import QStackedWidget, QWidget

from castviewer.gui.commands import Commands
from castviewer.gui.widgets.parts import STRETCH, Panel, column, row, tool_button


class SidePanel(Panel):
    def __init__(self, commands: Commands, gallery: QWidget, together: QWidget, history: QWidget) -> None:
        super().__init__()
        self._commands = commands
        self._stack = QStackedWidget()
        tabs = []
        for title, key, panel in (("Gallery", "G", gallery), ("Together", "W", together), ("History", "H", history)):
            self._stack.addWidget(panel)
            shown = partial(self._shows, panel)
            action = commands.add("View/panels", title, partial(self.show_panel, panel), key, owner=self, checked=shown)
            tabs.append(tool_button(action))
            tabs[-1].setProperty("role", "tab")
        self.setLayout(column(row(*tabs, STRETCH, margins=(12, 8, 12, 0), spacing=2), self._stack, spacing=2))

    def show_panel(self, panel: QWidget) -> None:
        self._stack.setCurrentWidget(panel)
        panel.setFocus()
        self._commands.refresh()

    def _shows(self, panel: QWidget) -> bool:
        return self._stack.currentWidget() is panel
