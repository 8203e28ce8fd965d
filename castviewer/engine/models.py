"""Which face models a project uses. It keeps those that scanned it until others are asked for."""

import os
from contextlib import suppress
from typing import NamedTuple

from castviewer.engine.films.locate import absent_films
from castviewer.engine.job import Job
from castviewer.engine.trust import chosen_by_user, last_used
from castviewer.errors import CastviewerError, NeedsNewScan
from castviewer.faces import hub
from castviewer.faces.models import Models, load_models
from castviewer.faces.settings import BUILT_IN, DEFAULT, is_built_in, is_retired
from castviewer.project.project import Project

_VARIABLE = "CASTVIEWER_MODELS"
_BETTER_MODELS = (
    "This project keeps the built-in models that it began with. "
    "To scan it again with the better ones, analyse it with --models default."
)


class ChosenModels(NamedTuple):
    setting: str
    models: Models


def models_setting(project: Project | None, asked: str | os.PathLike[str] | None = None) -> str:
    """What was asked for, else `CASTVIEWER_MODELS`, else what the project last used, else the default."""
    if chosen := asked or os.environ.get(_VARIABLE):
        return chosen_by_user(os.fspath(chosen))
    return last_used(project) if project else DEFAULT


def models_to_scan_with(project: Project, asked: str | os.PathLike[str] | None, job: Job) -> ChosenModels | None:
    """None if the scans are to be left as they are."""
    used = _used(project)
    if asked or not used:
        setting = models_setting(project, asked)
        models = _loaded_or_built_in(project, setting, job)
    else:
        if all(is_built_in(detector) for detector, _ in used) and project.setting("models") == DEFAULT:
            job.notice(_BETTER_MODELS)
        elif all(is_retired(detector) for detector, _ in used):
            job.notice(str(NeedsNewScan.retired()))
        if len(used) == 1 and all(film.is_scanned for film in project.films.values()):
            return None
        setting, models = _kept_models(project, job)
    return models and ChosenModels(setting, _compatible_with_every_film(project, setting, models, job))


def project_models(project: Project) -> Models:
    """The models that the project's faces were described with, for describing more."""
    return _kept_models(project, Job()).models


def _used(project: Project) -> set[tuple[str, str]]:
    return {(film.detector, film.embedder) for film in project.films.values() if film.detector}


def _kept_models(project: Project, job: Job) -> ChosenModels:
    used = _used(project)
    if used and all(is_retired(detector) for detector, _ in used):
        raise NeedsNewScan.retired()
    if all(is_built_in(detector) for detector, _ in used):
        return ChosenModels(BUILT_IN, _loaded(BUILT_IN, job))

    def matching(setting: str) -> ChosenModels:
        try:
            models = _loaded(setting, job)
        except hub.DownloadError as error:
            raise CastviewerError(f"This project was analysed with face models, but {error}.") from error
        if not any(models.is_compatible(*names) for names in used):
            raise NeedsNewScan(
                "The face models have changed since this project was analysed: analyse it again, and name the models."
            )
        return ChosenModels(setting, models)

    if (folder := os.environ.get(_VARIABLE)) and folder != DEFAULT:  # the same models may lie elsewhere by now
        with suppress(CastviewerError):
            return matching(chosen_by_user(folder))
    return matching(last_used(project))


def _loaded(setting: str, job: Job) -> Models:
    is_downloading = setting == DEFAULT and hub.missing(hub.DEFAULT_FILES)
    return load_models(setting, job.stage("Downloading models") if is_downloading else lambda _: None)


def _loaded_or_built_in(project: Project, setting: str, job: Job) -> Models | None:
    """None if the scans there are must be left as they are."""
    try:
        return _loaded(setting, job)
    except hub.DownloadError as error:
        detectors = {film.detector for film in project.films.values() if film.detector}
        if all(is_built_in(detector) or is_retired(detector) for detector in detectors):
            job.notice(f"Using the weaker built-in detector: {error}. Analyse again with --models default to retry.")
            return load_models(BUILT_IN, lambda _: None)
        # Falling back would replace a better scan with a worse one.
        if all(film.is_scanned for film in project.films.values()):
            job.notice(f"The earlier scan is kept: {error}.")
            return None
        raise CastviewerError(f"This project was analysed with face models, but {error}.") from error


def _compatible_with_every_film(project: Project, setting: str, models: Models, job: Job) -> Models:
    """Two models' faces cannot be compared, so the models change only if every film can be scanned again."""
    outdated = [
        film for film in project.films.values() if film.scanned and (film.detector, film.embedder) != models.names
    ]
    if not outdated:
        return models
    reasons = dict.fromkeys((film.id for film in absent_films(project)), "is no longer at its place")
    reasons |= dict.fromkeys(project.cast.verdicts.locked, "is locked")
    film = next((film for film in outdated if film.id in reasons), None)
    if film is None:
        return models
    why = f"{film.name} {reasons[film.id]}, so it cannot be scanned again with other face models"
    if setting == DEFAULT and is_built_in(film.detector):
        models = load_models(BUILT_IN, lambda _: None)
    if not models.is_compatible(film.detector, film.embedder):
        raise CastviewerError(f"{why}.")
    job.notice(f"{why}: the built-in detector is kept.")
    return models
