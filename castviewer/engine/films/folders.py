"""The folders that a project was made from, and the films that have come into them since."""

import os
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from castviewer.engine.films.files import files_under, film_files
from castviewer.engine.films.locate import contents_of
from castviewer.engine.job import Job
from castviewer.errors import CastviewerError
from castviewer.project.films import full_path, stored_paths
from castviewer.project.project import FOLDERS, PASSED_OVER, Project


def remember_folders(project: Project, folders: Iterable[Path]) -> None:
    """Whatever lies in them now and was not added, such as a broken file, is not offered later."""
    places = dict(project.setting(FOLDERS, {}))
    with project.changing():
        project.change_setting(FOLDERS, places | dict(stored_paths(project.database, folder) for folder in folders))
        passed = {content for _, content in _unknown(project, folders)}
        project.change_setting(PASSED_OVER, sorted({*project.setting(PASSED_OVER, ()), *passed}))


def new_films(project: Project) -> list[Path]:
    """A folder is looked for as a film is: by its path from the project, and then where it was."""
    beside = project.path.absolute().parent
    places = ((full_path(beside / near), Path(far)) for far, near in project.setting(FOLDERS, {}).items())
    homes = {folder for film in project.films.values() for folder in film.path.parents}
    folders = [near if near in homes else far for near, far in places]
    if not (unknown := dict(_unknown(project, folders))):
        return []
    with suppress(CastviewerError):  # none of them is a film
        films = film_files(filter(os.path.isdir, folders), Job())  # which leaves out proxies and the like, slowly
        return list({unknown[file]: file for file in films if file in unknown}.values())
    return []


def _unknown(project: Project, folders: Iterable[Path]) -> Iterator[tuple[Path, str]]:
    paths = {film.path for film in project.films.values()}
    known = {film.fingerprint for film in project.films.values()} | {*project.setting(PASSED_OVER, ())}
    for file in files_under(folder.absolute() for folder in folders):
        if file not in paths and (contents := contents_of(file)) and known.isdisjoint(contents):
            yield file, contents[0]
