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

    def folder(self, key: str = "folder") -> str:
        """Where a file chooser starts."""
        return self.get(key, str(Path.home()))

    def remember_folder(self, chosen: str | Path, key: str = "folder") -> None:
        self.setValue(key, str(Path(chosen).parent))

    @property
    def recent(self) -> list[Path]:
        """The projects last opened, newest first. Only paths are kept: a title could name an erased film."""
        return list(map(Path, self.get("recent/paths", [])))

    @property
    def known(self) -> list[str]:
        """The projects whose named people are looked for in new films."""
        return list(self.get("known", []))

    def add_recent(self, project: Path) -> None:
        self.set_recent([project, *(each for each in self.recent if each != project)][:_RECENT_COUNT])

    def set_recent(self, projects: list[Path]) -> None:
        self.remove("recent")
        if projects:
            self.setValue("recent/paths", list(map(str, projects)))
