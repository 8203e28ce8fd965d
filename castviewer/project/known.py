"""The projects that this user has opened, so that erasing finds a film's other projects wherever they are."""

import os
from contextlib import suppress
from glob import escape, glob
from hashlib import sha256
from pathlib import Path

from castviewer.common.folders import data_folder


def remember_project(project: Path) -> None:
    path = os.fsencode(os.path.realpath(project))
    entry = _folder() / sha256(path).hexdigest()[:24]
    with suppress(OSError):  # a project must open even if the data folder cannot be written
        if not entry.exists() or entry.read_bytes() != path:
            entry.parent.mkdir(parents=True, exist_ok=True)
            entry.write_bytes(path)


def known_projects() -> list[Path]:
    """Those that are within reach. One whose whole folder is gone may be on an unplugged drive, and is kept."""
    projects = []
    for entry in map(Path, glob(f"{escape(str(_folder()))}/*")):  # noqa: PTH207 (never raises)
        with suppress(OSError, ValueError):
            if (project := Path(os.fsdecode(entry.read_bytes()))).is_file():
                projects.append(project)
            elif project.parent.is_dir() and any(project.parent.iterdir()):
                entry.unlink()
    return projects


def _folder() -> Path:
    return data_folder() / "known-projects"
