"""An open project: the file, and the cast that always matches it."""

import json
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from heapq import nlargest
from pathlib import Path
from threading import Lock
from typing import Any

from castviewer.faces.found import FoundChunk, FoundFace, FoundTrack
from castviewer.project import films, history, tracks
from castviewer.project.cast import Cast
from castviewer.project.database import Database
from castviewer.project.decisions import Decision
from castviewer.project.films import FilmFile
from castviewer.project.footage import SHAPING, Footage, stored_id
from castviewer.project.records import Film, Grouping, Mark, Origin, Track

_FORMER_FACES = "former faces"
_FORMER_TRACKS = 8  # of each person


class Project:
    """Every change is saved before its call returns. Any thread may make one, and any other program."""

    def __init__(self, path: Path, create: bool = False) -> None:
        self.path = path
        self.database = Database(path, create)
        self.on_change: list[Callable[[], None]] = []  # each is called on the thread that made the change
        self.revision = 0  # moves on whenever a grouping worked out earlier would be out of date
        self.regrouping = Lock()  # held while a grouping is worked out, so that two threads do not both do it
        self._depth = 0
        self._settings: dict[str, Any] = {}
        self._tracks: dict[int, Track] = {}
        self._cast: Cast | None = None
        self._earlier: Cast | None = None
        self._last_read: dict[int | None, Grouping] = {}
        try:
            with self.database.distrusting():
                self._load()
                self._cast = self._assemble()
        except BaseException:
            self.close()
            raise

    def close(self) -> None:
        self.database.close()

    @property
    def cast(self) -> Cast:
        """The latest cast. It is put together when first asked for, so a run of changes pays once."""
        cast = self._cast
        if cast is None:
            with self.database.lock:
                cast = self._cast = self._cast or self._assemble()
        return cast

    @property
    def films(self) -> dict[int, Film]:
        return self._films

    @property
    def former_faces(self) -> list[tuple[int, Mark]]:
        """Until a new scan has been grouped: some faces of each person in the last one, so that ids can stay."""
        return [(person, Mark(*mark)) for person, *mark in self.setting(_FORMER_FACES) or ()]

    def setting(self, name: str, default: Any = None) -> Any:
        return self._settings.get(name, default)

    def refresh(self) -> None:
        """Take in what other programs have changed."""
        with self.database.lock:
            changed = self._catch_up()
        if changed:
            self._announce()

    def reload(self) -> None:
        """Inside `changing`, take in what was written straight to the database."""
        self._load()

    @contextmanager
    def changing(self) -> Iterator[None]:
        """Make the changes inside one: saved together or not at all, on a project that nobody else moves."""
        with self.database.lock:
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
                self._outdate_grouping()

    def add_films(self, files: Sequence[FilmFile]) -> list[int]:
        with self.changing():
            ids = [films.add_film(self.database, file) for file in files]
            self._reread_films(ids)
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
            self._keep_former_faces(film)
            tracks.start_scan(self.database, film, detector, embedder)
            if self._films[film].scanned:
                self._tracks = {id: t for id, t in self._tracks.items() if t.film != film or t.origin != "scan"}
            self._reread(film, [])
            self._outdate_grouping()

    def add_chunk(self, film: int, models: tuple[str, str], chunk: FoundChunk) -> None:
        """Store the chunk, unless another program's scan has got further or taken over."""
        with self.changing():
            stored = self._films.get(film)
            if stored and (stored.detector, stored.embedder) == models and stored.scanned == chunk.start:
                self._reread(film, tracks.add_chunk(self.database, film, chunk))
                self._outdate_grouping()

    def add_track(self, film: int, origin: Origin, found: FoundTrack) -> int:
        """Store a track that the user started. It shows once a `Draw` decision names it."""
        with self.changing():
            track = tracks.add_track(self.database, film, origin, found)
            self._reread(film, [track])
            return track

    def add_faces(self, track: int, faces: Sequence[FoundFace]) -> None:
        with self.changing():
            tracks.add_faces(self.database, stored_id(track), faces)
            self._reread(self._tracks[stored_id(track)].film, [stored_id(track)])

    def set_grouping(self, grouping: Grouping, provisional: bool = False) -> None:
        """Store a grouping of the present tracks, by the present edits and, unless `provisional`, settings."""
        with self.changing():
            if not provisional and all(film.is_scanned for film in self._films.values()):
                self.change_setting(_FORMER_FACES, None)
            history.write_grouping(self.database, self._history.head, grouping)
            if provisional:
                history.outdate_groupings(self.database, self._history.head)
            self.revision += 1
            self._last_read = {}
            self._read_grouping()

    def record(self, title: str, decisions: Sequence[Decision]) -> None:
        """Add one undoable edit. If it gives grouping nothing new to go on, the cast stays grouped."""
        with self.changing():
            grouped = self.cast if self._is_grouped else None
            self._move_to(history.append(self.database, self._history, title, decisions))
            if grouped and self.cast.groups_like(grouped):
                history.write_grouping(self.database, self._history.head, self._grouping)
                self._last_read = {self._history.head: self._grouping}
                self._read_grouping()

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

    def _keep_former_faces(self, film: int) -> None:
        kept = self.former_faces
        if self._films[film].scanned and all(mark.film != film for _, mark in kept):
            for person in self.cast.people:
                here = (track for track in person.tracks if track.film == film)
                longest = nlargest(_FORMER_TRACKS, here, key=lambda track: track.duration)
                kept += [(person.id, track.mark(track.best_face)) for track in longest]
            self.change_setting(_FORMER_FACES, [[person, *mark] for person, mark in kept] or None)

    def _announce(self) -> None:
        for listener in list(self.on_change):
            listener()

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
            self._found_marks: dict[Mark, int] = {}
            self._footage: Footage | None = None
            self._last_read = {}
            self._move_to(history.read_history(self.database))

    def _reread(self, film: int, changed_tracks: list[int]) -> None:
        self._reread_films([film])
        self._tracks.update(tracks.read_tracks(self.database, changed_tracks))
        self._footage = None

    def _reread_films(self, ids: list[int]) -> None:
        self._films = self._films | {film: films.read_film(self.database, film) for film in ids}
        self._cast = None

    def _move_to(self, new_history: history.History) -> None:
        self._history = new_history
        self.revision += 1
        self._read_grouping()

    def _outdate_grouping(self) -> None:
        history.outdate_groupings(self.database, self._history.head)
        self.revision += 1
        self._last_read = {}
        self._is_grouped = False
        self._cast = None

    def _read_grouping(self) -> None:
        after_edit = history.nearest_grouping(self.database, self._history.head)
        if after_edit not in self._last_read:
            self._last_read = {after_edit: history.read_grouping(self.database, after_edit)}
        self._grouping = self._last_read[after_edit]
        self._is_grouped = after_edit == self._history.head
        self._cast = None

    def _assemble(self) -> Cast:
        shaping = [each for edit in self._history.done for each in edit.decisions if isinstance(each, SHAPING)]
        if self._footage is None or self._footage.shaping != shaping:
            self._footage = Footage(self._films, self._tracks, shaping, self._found_marks)
        self._earlier = Cast(self._films, self._footage, self._history, self._grouping, self._is_grouped, self._earlier)
        return self._earlier
