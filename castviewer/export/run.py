"""An export from start to finish."""

from collections.abc import Callable, Iterator
from importlib import import_module
from pathlib import Path
from typing import BinaryIO

from castviewer.engine.films.locate import absent_films, find_nearby
from castviewer.engine.grouping import group_so_far
from castviewer.engine.job import Job
from castviewer.errors import CastviewerError
from castviewer.export import saving
from castviewer.export.formats import Choices, Format, find_format
from castviewer.export.selection import Selection, shortcomings
from castviewer.export.text import file_names
from castviewer.project.project import Project

_MAX_NOTICES = 5


def export(project: Project, name: str, output: Path | BinaryIO, choices: Choices, job: Job) -> None:
    format = find_format(name)
    _catch_up(project, job)
    selection = Selection(project, choices, job)
    if not selection.films:
        raise CastviewerError(f"{project.path.name} has no films to export.")
    is_folder = format.is_folder(len(selection.films))
    if not isinstance(output, Path):
        if is_folder:
            or_one = " or choose one film" if format.shape == "file per film" else ""
            raise CastviewerError(f"This export is a folder of files: give it a name{or_one}.")
        output.write(_file(format, selection))
    elif is_folder:
        with saving.plain_errors(output):
            saving.require_free_folder(output)
            saving.save_folder(output, _files(format, selection))
    else:
        with saving.plain_errors(output):
            saving.require_free_file(output, format.suffix, project.films.values())
            saving.save_file(output, _file(format, selection))
    incomplete = list(filter(None, map(shortcomings, selection.films.values())))
    for notice in incomplete if len(incomplete) <= _MAX_NOTICES else [f"{len(incomplete)} films are incomplete."]:
        job.notice(notice)


def _catch_up(project: Project, job: Job) -> None:
    find_nearby(project, absent_films(project))  # exports point at the films
    cast = project.cast
    try:
        if any(track.film in cast.provisional and not cast.placement(id) for id, track in cast.tracks.items()):
            group_so_far(project, job)  # a scan was stopped before it had listed anybody for these
    except CastviewerError as error:
        job.notice(f"The last faces that the scan found are exported as Extras. {error}")


def _writer(format: Format) -> Callable:
    module, function = format.place.split(":")
    return getattr(import_module(f"{__package__}.writers.{module}"), function)


def _file(format: Format, selection: Selection) -> bytes:
    report = selection.job.stage("Exporting")
    data = _writer(format)(selection, *(selection.films.values() if format.shape == "file per film" else ()))
    report(1.0)
    return data


def _files(format: Format, selection: Selection) -> Iterator[tuple[str, bytes]]:
    if format.shape == "folder":
        yield from _writer(format)(selection)
        return
    report = selection.job.stage("Exporting")
    names = file_names({id: film.path.stem for id, film in selection.films.items()})
    for done, film in enumerate(selection.films.values(), 1):
        yield names[film.id] + format.suffix, _writer(format)(selection, film)
        report(done / len(names))
