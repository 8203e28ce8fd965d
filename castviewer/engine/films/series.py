"""A project's films: adding, locking and relinking them."""

import os
from collections import defaultdict
from collections.abc import Iterable, Mapping
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from time import monotonic

from castviewer.engine.films import locate
from castviewer.engine.films.files import film_files
from castviewer.engine.films.folders import new_films, remember_folders
from castviewer.engine.films.framing import framed_video
from castviewer.engine.films.home import own_projects
from castviewer.engine.films.taking_in import take_in
from castviewer.engine.grouping import end_scans
from castviewer.engine.job import Job
from castviewer.errors import CastviewerError
from castviewer.project import decisions as d
from castviewer.project.cast import Cast
from castviewer.project.database import Database, is_project
from castviewer.project.films import FilmFile, distinct_names, full_path
from castviewer.project.peeking import Contents
from castviewer.project.project import Project
from castviewer.project.records import Film
from castviewer.video.clip import Clip
from castviewer.video.film import fingerprints, open_video, read_clip
from castviewer.video.parts import next_part, parts_of
from castviewer.video.seams import read_parts

_SAVING_SECONDS = 1.0  # saving waits for the disk, so short clips are saved together


class Series:
    """Films are given by id. `refused` holds, for each file that the last `add` left out, the sentence saying why."""

    def __init__(self, project: Project) -> None:
        self.refused: list[str] = []
        self._project = project

    def add(
        self,
        paths: Iterable[str | os.PathLike[str]],
        job: Job | None = None,
        afresh: bool = False,
        found_in: Iterable[Path] = (),
    ) -> list[int]:
        """Add files, and the films under folders, for the next `analyze`; and take projects in. Gives the films' ids.

        A film that is there already is not added twice. One with a project of its own brings its scan and edits,
        unless `afresh`. A bad file does not stop the rest: see `refused`. `found_in` are the folders of files that are
        given one by one.
        """
        job, project, given = job or Job(), self._project, list(map(Path, paths))
        files, folders = film_files(given, job), [*found_in, *filter(Path.is_dir, given)]
        projects = [path for path in files if names_a_project(path)]
        files = [path for path in files if path not in projects]
        sources: dict[Path, list[str] | None] = dict.fromkeys(path for path in projects if not _is_same(path, project))
        ids, self.refused = take_in(project, sources, job) if sources else ([], [])
        own = {} if afresh else own_projects(project, files, folders)
        # Nothing is lost by scanning an unedited film again, and its faces can then be compared with the rest.
        embedders = {film.embedder for film in project.films.values() if film.embedder}
        own = {film: each for film, each in own.items() if each.edits or embedders <= {each.scans[film][0]}}
        added = self._add_files(files, folders, own, job)
        beside: dict[Path, list[str]] = defaultdict(list)
        for film in (project.films[id] for id in added):
            if not film.scanned and film.fingerprint in own:
                beside[own[film.fingerprint].path].append(film.fingerprint)
        for reason in take_in(project, beside, job)[1] if beside else ():
            job.notice(f"{reason} Its film is scanned afresh.")
        if folders:
            remember_folders(project, folders)
        return list(dict.fromkeys(ids + added))

    def _add_files(self, files: list[Path], folders: list[Path], own: Mapping[str, Contents], job: Job) -> list[int]:
        project, ids, report = self._project, [], job.stage("Adding films")
        known = {film.fingerprint: film for film in project.films.values()}
        by_path = {film.path: film for film in project.films.values()}
        names: dict[int, str] = {}
        unsaved: list[FilmFile] = []
        saved_at = monotonic()
        for done, path in enumerate(files):
            report(done / len(files))
            try:
                unsaved.append(file := _read(path, known, own))
            except CastviewerError as error:
                names = names or distinct_names(dict(enumerate(dict.fromkeys([*files, *by_path]))))
                self.refused.append(error.naming(path, names[done]))
                continue
            if file.fingerprint not in known and full_path(path) in by_path:
                job.notice(f"{path} is now a different film from the one that was analysed. The project keeps both.")
            if file.fingerprint not in known and file.clip.framing.quarter_turns:
                job.notice(f"{path.name} was filmed sideways or upside down, so it is analysed and shown upright.")
            if not file.clip.framing.is_joined and (rest := next_part(path)):
                # Opening an analysed part again must not bring in more footage.
                if file.fingerprint not in known or _is_among(rest, known) or any(map(path.is_relative_to, folders)):
                    files.insert(done + 1, rest)
                    job.notice(f"{path.name} and {rest.name} stay two films, as one of them was analysed alone.")
                else:
                    job.notice(f"{path.name} was analysed alone. For the rest of its recording, add {rest.name}.")
            if monotonic() - saved_at > _SAVING_SECONDS:
                ids += project.add_films(unsaved)
                unsaved, saved_at = [], monotonic()
        return ids + project.add_films(unsaved)

    def new_in_folders(self) -> list[Path]:
        """The films that have come into the project's folders since they were last added."""
        return new_films(self._project)

    def notice_new(self, job: Job) -> None:
        if files := self.new_in_folders():
            what = f"{files[0]} is" if len(files) == 1 else f"{files[0]} and {len(files) - 1:,} more films are"
            job.notice(f"{what} not in {self._project.path.name} yet: analyse the folder again to add what is new.")

    def lock(self, films: Iterable[int], job: Job | None = None) -> None:
        """Keep regrouping, proposals and new scans away from finished films. It can be undone."""
        project, films = self._project, list(films)
        end_scans(project, job or Job())
        with project.changing():
            cast = project.cast
            chosen = {film.id: film for film in map(cast.film, films) if film.id not in cast.verdicts.locked}
            if unfinished := [film for film in chosen.values() if film.id not in cast.final]:
                raise CastviewerError(f"{unfinished[0].name} cannot be locked until its analysis has finished.")
            if chosen:
                project.record(f"Lock {_named(cast, list(chosen))}", [d.Lock(film, locked=True) for film in chosen])

    def unlock(self, films: Iterable[int]) -> None:
        with self._project.changing():
            cast = self._project.cast
            if chosen := [film.id for film in map(cast.film, dict.fromkeys(films)) if film.id in cast.verdicts.locked]:
                self._project.record(f"Unlock {_named(cast, chosen)}", [d.Lock(film, locked=False) for film in chosen])

    def missing(self) -> list[int]:
        """The films whose files are gone, once nearby folders have been searched."""
        absent = locate.absent_films(self._project)
        found = locate.find_nearby(self._project, absent)
        return [film.id for film in absent if film.id not in found]

    def notice_replaced(self, job: Job) -> None:
        """Tell the job of each film whose path now holds an unknown one, unless it is found nearby."""
        contents = {film.fingerprint for film in self._project.films.values()}
        for film in locate.replaced_films(self._project, job.stage("Checking the films")):
            if contents.isdisjoint(locate.contents_of(film.path)):
                job.notice(f"{film.path} is now a different film from the one whose cast is listed.")

    def relink(self, place: str | os.PathLike[str], job: Job | None = None) -> tuple[list[int], list[int]]:
        """Find lost films by their content, under a folder or in one file. Gives those found and those still lost."""
        job = job or Job()
        lost = locate.wrong_films(self._project, job.stage("Checking the films"))
        job.stage("Looking for the films")
        found = locate.relink(self._project, lost, Path(place), job.check) if lost else {}
        return list(found), [film.id for film in lost if film.id not in found]


def names_a_project(path: Path) -> bool:
    return path.suffix.lower() == ".cast" or is_project(path)


def _is_same(path: Path, project: Project) -> bool:
    return os.path.realpath(path) == os.path.realpath(project.path)


def require_a_film(files: Iterable[Path]) -> Path:
    """The first of the files that can be played. If none can, the error has a sentence for each."""
    reasons = []
    for path in files:
        try:
            if names_a_project(path):
                Database(path, create=False).close()  # which says why it is none
            return _read(path, {}, {}).path
        except CastviewerError as error:
            reasons.append(str(error))
    raise CastviewerError("\n".join(reasons))


def _read(path: Path, known: Mapping[str, Film], own: Mapping[str, Contents]) -> FilmFile:
    """A film that this project or its `own` knows is not indexed again, which may take reading all of it."""
    if (shown := str(path.absolute()).encode(errors="replace").decode()) != str(path.absolute()):
        raise CastviewerError(f"{shown} cannot be added, as its path is not Unicode: rename it.")
    try:
        contents = fingerprints(path)
    except OSError as error:
        open_video(path)  # which names the cause
        raise CastviewerError(f"{path} cannot be read: {error.strerror}.") from error
    content = next((each for stored in (known, own) for each in contents if each in stored), contents[0])
    if film := known.get(content):
        return FilmFile(path, content, film.width, film.height, film.duration, film.rate, film.clip)
    if content in own:
        with suppress(ValueError, TypeError, LookupError):  # that project is damaged
            _, width, height, duration, rate, text = own[content].scans[content]
            return FilmFile(path, content, width, height, duration, rate, Clip.from_json(text))
    later = parts_of(path)[1:]
    joined = bool(later) and not any(_is_among(part, known) for part in later)  # or that part would count twice
    # Under the path that the project will store, so that the scan need not read the file again.
    return _examined(full_path(path), contents[0 if joined else -1], joined)


@lru_cache(maxsize=1)  # a new project's first film is examined before the project is made
def _examined(path: Path, content: str, joined: bool) -> FilmFile:
    video = framed_video(path, joined)
    clip = read_clip(video)._replace(parts=tuple(read_parts(video)) if joined else ())
    return FilmFile(path, content, video.width, video.height, video.duration, video.rate, clip)


def _is_among(path: Path, known: Mapping[str, Film]) -> bool:
    return bool(known) and any(content in known for content in locate.contents_of(path))


def _named(cast: Cast, films: list[int]) -> str:
    return cast.films[films[0]].name if len(films) == 1 else f"{len(films):,} films"
