"""Answering a query, from the cast and the films' subtitles."""

import re
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path
from threading import Lock
from unicodedata import category, normalize

from castviewer.engine.job import Job
from castviewer.project.cast import Cast
from castviewer.project.project import Project
from castviewer.project.records import Film, Span
from castviewer.project.shots import Query, Shot, ShotTable, bin_named, film_excerpts
from castviewer.video.subtitles import FilmSubtitles, Subtitles, read_subtitles, sidecars_in

_OVERHANG_SECONDS = 0.25  # a subtitle often stays for a few frames after the cut
_PLAIN_LETTERS = {"ø": "o", "ł": "l", "đ": "d", "ð": "d", "ı": "i", "æ": "ae", "œ": "oe", "'": "", "’": "", "ʼ": ""}
_ACCENT = re.compile("[\u0300-\u036f\u0591-\u05c7\u064b-\u065f]")
_UNSPACED = "\u0e00-\u0eff\u2e80-\u9fff"  # Thai, Lao, Chinese and Japanese may break a line anywhere
_SPACE_IN_UNSPACED = re.compile(f"(?<=[{_UNSPACED}]) (?=[{_UNSPACED}])")
_END_OF_ALPHABETS = "\u0530"  # of Latin, Greek and Cyrillic, where a search starts at the start of a word


class ShotFinder:
    """What it works out is kept until the tracks or a subtitle file change."""

    def __init__(self, project: Project) -> None:
        self._project = project
        self._table_lock, self._scripts_lock = Lock(), Lock()  # reading subtitles can take long
        self._table: ShotTable | None = None  # of every film
        self._scripts: dict[int, tuple[object, _Script]] = {}  # by film, with what it was read from

    def find(self, query: Query | None = None, job: Job | None = None) -> list[Shot]:
        """By film and time, or in the order of the query's bin. The job is told of subtitles that cannot be used."""
        query, job = query or Query(), job or Job()
        shots = self.without_words(query)
        with self._scripts_lock:
            scripts = self._scripts_of({shot.film.id: shot.film for shot in shots}.values(), job)
            phrase = _phrase(query.says)
            found = []
            for shot in shots:
                words = scripts[shot.film.id].words((shot.start, shot.end), phrase)
                if words is not None:
                    found.append(Shot(*shot[:5], words) if words else shot)
            return found

    def without_words(self, query: Query) -> list[Shot]:
        """As `find`, but it reads no subtitles, and so ignores `says`."""
        with self._table_lock:
            cast = self._project.cast
            return self._searched(cast, query).find(cast, query)

    def has_read(self, films: Iterable[int]) -> bool:
        """Whether `find` has read the subtitles of these films before, so that it will be quick."""
        return all(film in self._scripts for film in films)

    def subtitles(self, film: int) -> FilmSubtitles:
        """The film's subtitle files and text tracks, and why any others cannot be used."""
        with self._scripts_lock:
            return self._scripts_of([self._project.cast.film(film)], Job())[film].subtitles

    def _searched(self, cast: Cast, query: Query) -> ShotTable:
        if query.excerpts is not None:
            return ShotTable(cast, (cast.excerpt(*each) for each in query.excerpts))
        if query.bin is not None:
            return ShotTable(cast, cast.bins[bin_named(cast, query.bin)])
        if self._table is None or not self._table.holds_for(cast):
            self._table = ShotTable(cast, (each for film in cast.films.values() for each in film_excerpts(film)))
        return self._table

    def _scripts_of(self, films: Iterable[Film], job: Job) -> dict[int, "_Script"]:
        by_folder: dict[Path, list[Film]] = defaultdict(list)
        for film in films:
            by_folder[film.path.parent].append(film)
        scripts = {}
        for folder, here in by_folder.items():
            beside = sidecars_in(folder, [film.path.name for film in here])
            for film in here:
                job.check()
                sidecars = beside.get(film.path.name, [])
                source = film.path, film.path.exists(), sidecars
                if self._scripts.get(film.id, (None,))[0] != source:
                    delay = film.clip.layout.delay if film.clip.layout else 0.0
                    subtitles = read_subtitles(film.path, sidecars, delay, film.clip.framing.is_joined)
                    self._scripts[film.id] = source, _Script(subtitles)
                scripts[film.id] = self._scripts[film.id][1]
                for problem in scripts[film.id].subtitles.problems:
                    job.notice(problem)
        return scripts


class _Script:
    """A film's subtitles, shot by shot."""

    def __init__(self, subtitles: FilmSubtitles) -> None:
        self.subtitles = subtitles
        self._spoken: dict[Span, list[tuple[str, str]]] = {}  # in each track: as written, and folded

    def words(self, span: Span, phrase: str | None) -> str | None:
        """What the first track says in the span; or the first that has the phrase, and None if none has."""
        if span not in self._spoken:
            texts = (_said(track, *span) for track in self.subtitles.tracks)
            self._spoken[span] = [(text, f" {_folded(text)}") for text in texts]
        for text, folded in self._spoken[span]:
            if phrase is None or (phrase and phrase in folded):
                return text
        return "" if phrase is None else None


def _said(track: Subtitles, start: float, end: float) -> str:
    cues = (
        cue
        for cue in track.during(start, end)
        if min(cue.end, end) - max(cue.start, start) >= min(_OVERHANG_SECONDS, (cue.end - cue.start) / 2, end - start)
    )
    return " ".join(cue.text for cue in cues).replace("\n", " ")


def _phrase(says: str) -> str | None:
    """What to look for in folded text, or None if nothing was asked. Punctuation alone gives "", and finds nothing."""
    if not says.strip():
        return None
    folded = _folded(says)
    return f" {folded}" if "" < folded < _END_OF_ALPHABETS else folded


class _Folding(dict[int, str]):
    """A table for `str.translate` that fills as letters come."""

    def __missing__(self, code: int) -> str:
        letter = chr(code)
        kind = category(letter)
        if letter in _PLAIN_LETTERS:
            self[code] = _PLAIN_LETTERS[letter]
        elif kind.startswith("P"):  # punctuation
            self[code] = " "
        elif kind.startswith("S"):  # a symbol, which is a word by itself
            self[code] = f" {letter} "
        else:  # Cf is invisible, as a soft hyphen is
            self[code] = "" if kind == "Cf" or _ACCENT.match(letter) else letter
        return self[code]


_FOLDING = _Folding()


def _folded(text: str) -> str:
    """Without case, accents, punctuation and line breaks."""
    words = normalize("NFC", normalize("NFKD", text).casefold().translate(_FOLDING)).split()
    return _SPACE_IN_UNSPACED.sub("", " ".join(words))
