"""What the program remembers between runs."""

from pathlib import Path
from typing import Any

import platformdirs
from PySide6.QtCore import QObject, QSettings

_RECENT_COUNT = 8


class Preferences(QSettings):
    def __init__(self, parent: QObject) -> None:
        file = platformdirs.user_config_path("castviewer", appauthor=False) / "castviewer.ini"
        super().__init__(str(file), QSettings.Format.IniFormat, parent)

    def get(self, key: str, default: Any) -> Any:
        """The stored value, as the type of `default`."""
        return self.value(key, default, type(default))

    @property
    def recent(self) -> list[tuple[str, Path]]:
        """The title and file of the projects last opened, newest first."""
        return list(zip(self.get("recent/titles", []), map(Path, self.get("recent/paths", [])), strict=False))

    def add_recent(self, title: str, project: Path) -> None:
        self.set_recent([(title, project), *(entry for entry in self.recent if entry[1] != project)][:_RECENT_COUNT])

    def set_recent(self, entries: list[tuple[str, Path]]) -> None:
        self.remove("recent")
        if entries:
            self.setValue("recent/titles", [title for title, _ in entries])
            self.setValue("recent/paths", [str(path) for _, path in entries])
