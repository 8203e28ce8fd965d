"""The face models that scanned a project.

They are loaded only from folders that this user has chosen: a project may name any, and a model is a program of sorts.
"""

import os
from collections.abc import Callable
from contextlib import suppress
from hashlib import sha256
from pathlib import Path
from typing import NamedTuple

from castviewer.common.folders import data_folder
from castviewer.errors import CastviewerError, NeedsNewScan
from castviewer.faces import hub
from castviewer.faces.models import Models, load_models
from castviewer.faces.settings import BUILT_IN, DEFAULT, is_built_in, is_retired
from castviewer.project.project import Project
from castviewer.project.records import Film

MODELS_VARIABLE = "CASTVIEWER_MODELS"
KEPT_SCANS = "kept scans"  # a setting: the films that were taken in, and keep their scan whatever its models

_chosen_in_this_run = {DEFAULT, BUILT_IN}


class ChosenModels(NamedTuple):
    setting: str
    models: Models


def project_models(project: Project, film: int | None = None) -> Models:
    """The models that the project's faces, or that film's, were described with, for describing more."""
    if other := film and next((each for each in scanned_otherwise(project) if each.id == film), None):
        raise NeedsNewScan(f"{other.name} was scanned with other face models than the rest: scan it again first.")
    return kept_models(project, lambda setting: load_models(setting, lambda _: None)).models


def own_models(project: Project) -> set[tuple[str, str]]:
    """The detectors and embedders that scanned `own_films`."""
    return {(film.detector, film.embedder) for film in own_films(project) if film.detector}


def used_models(project: Project) -> set[tuple[str, str]]:
    """If every scan was taken in, the project's models are those of the first."""
    first = [film for film in project.films.values() if film.detector][:1]
    return own_models(project) or {(film.detector, film.embedder) for film in first}


def own_films(project: Project) -> list[Film]:
    """Those whose scans follow the project's models."""
    kept = set(project.setting(KEPT_SCANS, ()))
    return [film for film in project.films.values() if film.id not in kept]


def scanned_otherwise(project: Project) -> list[Film]:
    """The films that keep a scan by other models than the project's."""
    used = used_models(project)
    return [film for film in project.films.values() if film.detector and (film.detector, film.embedder) not in used]


def kept_models(project: Project, load: Callable[[str], Models]) -> ChosenModels:
    used = used_models(project)
    if used and all(is_retired(detector) for detector, _ in used):
        raise NeedsNewScan.retired()
    if all(is_built_in(detector) for detector, _ in used):
        return ChosenModels(BUILT_IN, load(BUILT_IN))

    def matching(setting: str) -> ChosenModels:
        try:
            models = load(setting)
        except hub.DownloadError as error:
            raise CastviewerError(f"This project was analysed with face models, but {error}.") from error
        if not any(models.is_compatible(*names) for names in used):
            raise NeedsNewScan(
                "The face models have changed since this project was analysed: analyse it again, and name the models."
            )
        return ChosenModels(setting, models)

    if (folder := os.environ.get(MODELS_VARIABLE)) and folder != DEFAULT:  # the same models may lie elsewhere by now
        with suppress(CastviewerError):
            return matching(chosen_by_user(folder))
    return matching(last_used(project))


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
    return data_folder() / "chosen-models" / sha256(os.fsencode(folder)).hexdigest()
