"""An open project: the file, and the cast that always matches it."""

import gc
import json
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from dataclasses import replace
from itertools import count
from math import inf
from pathlib import Path
from typing import Any

from castviewer.common.garbage import without_collecting
from castviewer.errors import CastviewerError
from castviewer.faces.found import FoundChunk, FoundFace, FoundTrack
from castviewer.project import films, history, placements, stillness, tracks
from castviewer.project.cast import Cast
from castviewer.project.database import Database
from castviewer.project.decisions import Decision
from castviewer.project.films import FilmFile
from castviewer.project.footage import SHAPING, Footage, stored_id
from castviewer.project.known import remember_project
from castviewer.project.migrations import FORMAT_VERSION, migrate
from castviewer.project.peeking import EDIT_COUNT, rescue_edits
from castviewer.project.records import SET_ASIDE, Film, GroupingOptions, Mark, Origin, Placements, Track

# Settings.
ERASURES = "erasures"  # how many there have been
FOLDERS = "folders"  # those that films were added from: by absolute path, the path from the project
PASSED_OVER = "passed over"  # the fingerprints of films in them that are not to be offered
_LAST_PERSON = "last person"
_NEXT_OPTIONS = "next grouping"
_STILL = "still tracks"  # their ids: it takes every track of a poster to tell that it is one, but one to tell an actor

_MANY_TRACKS = 20_000


class Project:
    """Every change is saved before its call returns. Any thread may make one, and any other program."""

    def __init__(self, path: Path, create: bool = False, is_guest: bool = False) -> None:
        """A guest is only to be read, so its file is not brought up to the present format."""
        self.path = path
        self.database = Database(path, create)
        self.on_change: list[Callable[[], None]] = []  # each is called on the thread that made the change
        self._depth = 0
        self._settings: dict[str, Any] = {}
        self._tracks: dict[int, Track] = {}
        self._scanned, self._final = Placements(), frozenset[int]()
        self._cast: Cast | None = None
        self._earlier: Cast | None = None
        self._has_frozen = False
        try:
            with self.database.distrusting(), without_collecting():
                migrate(self.database, create, is_guest)
                self._load()
                self._cast = self._assemble()
                if len(self._tracks) > _MANY_TRACKS and not gc.get_freeze_count():
                    gc.freeze()  # none of it is garbage while the project is open
                    self._has_frozen = True
        except BaseException:
            self.close()
            raise
        remember_project(path)

    def close(self) -> None:
        self.database.close()
        if self._has_frozen:
            self._has_frozen = False
            gc.unfreeze()

    @property
    def cast(self) -> Cast:
        """The latest cast. It is put together when first asked for, so a run of changes pays once."""
        cast = self._cast
        if cast is None:
            with self.database.lock, without_collecting():
                cast = self._cast = self._cast or self._assemble()
        return cast

    @property
    def films(self) -> dict[int, Film]:
        return self._films

    @property
    def options(self) -> GroupingOptions:
        """Those that made the cast."""
        return self.cast.verdicts.options or self.first_options

    @property
    def first_options(self) -> GroupingOptions:
        """Those that made the cast before any regrouping."""
        return GroupingOptions(self.setting("method", GroupingOptions().method), self.setting("people"))

    @property
    def next_options(self) -> GroupingOptions:
        """Those that the next analysis or regrouping will use."""
        return GroupingOptions(*self.setting(_NEXT_OPTIONS) or self.options)

    def choose_options(self, options: GroupingOptions) -> None:
        with self.changing():
            if not self._final and self.cast.verdicts.options is None:  # there is no cast yet to regroup
                self.change_setting("method", options.method)
                self.change_setting("people", options.people)
            self.change_setting(_NEXT_OPTIONS, None if options == self.options else list(options))

    def new_person(self) -> int:
        """An id that was never given. Neither undo nor erasing hands one back."""
        with self.changing():
            self.change_setting(_LAST_PERSON, person := self.setting(_LAST_PERSON, 0) + 1)
            return person

    def with_new_ids(self, placed: Placements, is_trial: bool = False) -> Placements:
        """With a new person for each negative id, from -1 down. A trial uses up no ids."""
        new = sorted({person for person, _ in placed.values() if person and person < 0}, reverse=True)
        ids = dict(zip(new, count(self.setting(_LAST_PERSON, 0) + 1), strict=False))
        if ids and not is_trial:
            self.change_setting(_LAST_PERSON, max(ids.values()))
        return {
            id: each._replace(person=ids[each.person]) if each.person in ids else each for id, each in placed.items()
        }

    def setting(self, name: str, default: Any = None) -> Any:
        return self._settings.get(name, default)

    def refresh(self) -> None:
        """Take in what other programs have changed."""
        with self.database.lock:
            changed = (not self._depth and self._follow_file()) or self._catch_up()
        if changed:
            self._announce()

    def reload(self) -> None:
        """Inside `changing`, take in what was written straight to the database."""
        self._load()

    @contextmanager
    def changing(self) -> Iterator[None]:
        """Make the changes inside one: saved together or not at all, on a project that nobody else moves."""
        with self.database.lock:
            if not self._depth:
                self._follow_file()
            self._depth += 1
            writes_before = self.database.writes
            try:
                with self.database.transaction():
                    self._catch_up()
                    yield
            except BaseException:
                if self._depth == 1 and self.database.writes != writes_before:
                    self._load()
                raise
            finally:
                self._depth -= 1
            outermost = self._depth == 0
        if outermost:
            self._announce()

    def change_setting(self, name: str, value: Any) -> None:
        """Settings steer the analysis, and are outside the undo history."""
        with self.changing():
            if self._settings.get(name) != value:
                self.database.write("INSERT OR REPLACE INTO settings VALUES (?, ?)", [name, json.dumps(value)])
                self._settings = self._settings | {name: value}

    def add_films(self, files: Sequence[FilmFile]) -> list[int]:
        with self.changing():
            ids, cast = [films.add_film(self.database, file) for file in files], self._cast
            self._reread_films(ids)
            self._cast = cast and cast.with_films(self._films)
            return ids

    def move_films(self, paths: Mapping[int, Path]) -> None:
        """By film, where its file is now."""
        if paths:
            with self.changing():
                present = [film for film in paths if film in self._films]
                for film in present:
                    films.move_film(self.database, film, paths[film])
                self._reread_films(present)

    def start_scan(self, film: int, detector: str, embedder: str) -> None:
        with self.changing():
            if self._films[film].scanned:
                self._keep_former_faces(film)
            tracks.start_scan(self.database, film, detector, embedder)
            if self._films[film].scanned:
                self._tracks = {id: t for id, t in self._tracks.items() if t.film != film or t.origin != "scan"}
            self._reread(film, [])

    def add_chunk(self, film: int, models: tuple[str, str], chunk: FoundChunk) -> None:
        """Store the chunk, unless another program's scan has got further or taken over."""
        with self.changing():
            stored = self._films.get(film)
            if stored and (stored.detector, stored.embedder) == models and stored.scanned == chunk.start:
                self._reread(film, tracks.add_chunk(self.database, film, chunk))

    def add_track(self, film: int, origin: Origin, found: FoundTrack) -> int:
        """Store a track that the user started. It shows once a `Draw` decision names it."""
        with self.changing():
            track = tracks.add_track(self.database, film, origin, found)
            self._reread(film, [track])
            return track

    def cast_after(self, decisions: Sequence[Decision]) -> Cast:
        """`Cast.after`, for an edit that may draw or cut a track."""
        with self.database.lock:
            cast = self.cast
            shaping = [*cast.footage.shaping, *(each for each in decisions if isinstance(each, SHAPING))]
            return cast.after(decisions, Footage(self._films, self._tracks, shaping, self._found_marks))

    def add_faces(self, track: int, faces: Sequence[FoundFace]) -> None:
        with self.changing():
            tracks.add_faces(self.database, stored_id(track), faces)
            self._reread(self._tracks[stored_id(track)].film, [stored_id(track)])

    def store_scanned(self, placed: Placements, films: Collection[int], is_final: bool) -> None:
        """Store whose the tracks of these films are, as their scans leave them."""
        with self.changing():
            by_film: dict[int, Placements] = {film: {} for film in films}
            for track, placement in placed.items():
                by_film[self._tracks[stored_id(track)].film][track] = placement
            outdated, _ = placements.read_placements(self.database, by_film)
            for film, own in by_film.items():
                placements.write_placements(self.database, film, own, is_final)
            highest = max((person or 0 for person, _ in placed.values()), default=0)
            self.change_setting(_LAST_PERSON, max(highest, self.setting(_LAST_PERSON, 0)))
            stored, final = placements.read_placements(self.database, by_film)
            scanned = dict(self._scanned)
            for track in outdated:
                del scanned[track]
            self._scanned, self._final, self._cast = scanned | stored, self._final.difference(by_film) | final, None
            if is_final:
                self._store_stillness(by_film)

    def record(self, title: str, decisions: Sequence[Decision]) -> None:
        """Add one undoable edit."""
        with self.changing():
            self._move_to(history.append(self.database, self._history, title, decisions))

    def undo(self) -> str | None:
        """Take back the last edit and give its title, or None if there is none."""
        with self.changing():
            if not self._history.done:
                return None
            self._move_to(history.undo(self.database, self._history))
            return self._history.undone[0].title

    def redo(self) -> str | None:
        with self.changing():
            if not self._history.undone:
                return None
            self._move_to(history.redo(self.database, self._history))
            return self._history.done[-1].title

    def _store_stillness(self, films: Collection[int]) -> None:
        """A track can change no more once its film's scan has ended, and its id is never used again."""
        stillness.judge(track for track in self._tracks.values() if track.film in films)
        still = [id for id, track in self._tracks.items() if track.is_still and track.film in self._final]
        self.change_setting(_STILL, still)

    def _keep_former_faces(self, film: int) -> None:
        """A new scan carries people over by these. A scan that never ended leaves those of the one before it."""
        cast = self.cast
        if film in cast.final or all(mark.film != film for mark, _ in placements.read_former_faces(self.database)):
            here = cast.footage.touching(film, (0.0, inf))
            faces = [(mark, (cast.placement(track.id) or SET_ASIDE).person) for track in here for mark in track.marks]
            placements.write_former_faces(self.database, film, faces)
        self.store_scanned({}, [film], is_final=False)

    def _announce(self) -> None:
        for listener in list(self.on_change):
            listener()

    def _follow_file(self) -> bool:
        """A sync client may have put a colleague's version in the file's place. Then the edits of both are kept."""
        if not (former := self.database.reconnect_if_changed()):
            return False
        ours, settings, self._data_version = self._history, self._settings, None
        with closing(former):
            with self.database.distrusting():
                if self.database.value("PRAGMA user_version") != FORMAT_VERSION:
                    migrate(self.database, create=False)
                self._load()
            theirs = {edit.id: edit.decisions for edit in (*self._history.done, *self._history.undone)}
            last = self.database.value(EDIT_COUNT)
            # Another program may undo and drop an edit, but only erasing rewrites one, and no id is used twice.
            is_lost = any(edit.id > last or theirs.get(edit.id, edit.decisions) != edit.decisions for edit in ours.done)
            if not is_lost or self.setting(ERASURES, 0) > settings.get(ERASURES, 0):
                return True
            self._announce()
            remember_project(kept := rescue_edits(former, ours, settings, self.path))
        raise CastviewerError(
            f"{self.path.name} was overwritten by another version while it was open, perhaps by a sync client. That"
            f" version is now shown. It lacks some of your edits, so your version is kept as {kept.name}."
        )

    def _catch_up(self) -> bool:
        changed = self.database.value("PRAGMA data_version") != self._data_version
        if changed:
            self._load()
        return changed

    def _load(self) -> None:
        with self.database.transaction(writing=False):
            self._settings = {name: json.loads(text) for name, text in self.database.rows("SELECT * FROM settings")}
            self._data_version = self.database.value("PRAGMA data_version")
            self._films = films.read_films(self.database)
            self._tracks = tracks.read_tracks(self.database)
            stillness.mark_still(self._tracks[id] for id in self.setting(_STILL, ()) if id in self._tracks)
            self._found_marks: dict[Mark, int] = {}
            self._footage: Footage | None = None
            self._scanned, self._final = placements.read_placements(self.database, self._films)
            self._move_to(history.read_history(self.database))

    def _reread(self, film: int, changed_tracks: list[int]) -> None:
        self._reread_films([film])
        self._tracks.update(tracks.read_tracks(self.database, changed_tracks))
        self._footage = None

    def _reread_films(self, ids: list[int]) -> None:
        read, known = {film: films.read_film(self.database, film) for film in ids}, self._films
        if all(id in known and known[id].path == film.path for id, film in read.items()):
            self._films = known | {id: replace(film, name=known[id].name) for id, film in read.items()}
        else:
            self._films = films.with_names(known | read)
        self._cast = None

    def _move_to(self, new_history: history.History) -> None:
        self._history = new_history
        self._cast = None

    def _assemble(self) -> Cast:
        shaping = [each for edit in self._history.done for each in edit.decisions if isinstance(each, SHAPING)]
        if self._footage is None or self._footage.shaping != shaping:
            self._footage = Footage(self._films, self._tracks, shaping, self._found_marks)
        self._earlier = Cast(self._films, self._footage, self._history, self._scanned, self._final, self._earlier)
        return self._earlier
