"""The model folders that this user has chosen. A project may name any folder, and a model is a program of sorts."""

from contextlib import suppress
from hashlib import sha256
from os import fsencode
from pathlib import Path

from castviewer.common.folders import data_folder
from castviewer.errors import CastviewerError
from castviewer.faces.settings import BUILT_IN, DEFAULT
from castviewer.project.project import Project

_chosen_in_this_run = {DEFAULT, BUILT_IN}


def chosen_by_user(setting: str) -> str:
    """The setting, with a folder made absolute and trusted from now on."""
    if setting in (DEFAULT, BUILT_IN):
        return setting
    folder = str(Path(setting).expanduser().absolute())
    _chosen_in_this_run.add(folder)
    with suppress(OSError):
        _token(folder).parent.mkdir(parents=True, exist_ok=True)
        _token(folder).touch()
    return folder


def last_used(project: Project) -> str:
    """The project's own setting, if this user has ever chosen it."""
    setting = str(project.setting("models", DEFAULT))
    if setting not in _chosen_in_this_run and not _token(setting).exists():
        raise CastviewerError(
            f"{project.path.name} asks for the face models in {setting}, a folder that you have not chosen:"
            " analyse it again with models of your choice."
        )
    return setting


def _token(folder: str) -> Path:
    return data_folder() / "chosen-models" / sha256(fsencode(folder)).hexdigest()
