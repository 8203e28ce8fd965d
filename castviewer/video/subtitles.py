"""A film's subtitles, from the files beside it and the text tracks inside it."""

import os
import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from contextlib import suppress
from html import unescape
from itertools import accumulate
from pathlib import Path
from typing import NamedTuple
from unicodedata import normalize

import av
import pysubs2
from av.container import InputContainer
from av.stream import Discard, Disposition
from av.subtitles.stream import SubtitleStream
from av.subtitles.subtitle import AssSubtitle

from castviewer.common.files import FILM_SUFFIXES
from castviewer.common.tables import read_text
from castviewer.errors import CastviewerError
from castviewer.video.container import has_breaks, open_container, picture_stream, read_packets

MAX_BYTES = 20_000_000

_TEXT_SUFFIXES = (".srt", ".vtt", ".ass", ".ssa")
_PICTURE_SUFFIXES = (".sup", ".idx")
_WORD_TIME = re.compile(r"<[\d:]+\.\d+>")  # inside a WebVTT cue; pysubs2 would take two of them for a new cue
_PICTURES = "{} are pictures, not text, so they cannot be shown or searched. Put an .srt file beside the film."


class Cue(NamedTuple):
    start: float  # in seconds from the film's first picture
    end: float
    text: str  # without tags


class Subtitles:
    """One file or track. Its `cues` are in order of their starts."""

    def __init__(self, title: str, cues: Iterable[Cue]) -> None:
        self.title = title
        self.cues = sorted(dict.fromkeys(cue for cue in cues if cue.text), key=lambda cue: cue.start)
        self._starts = [cue.start for cue in self.cues]
        self._furthest_ends = list(accumulate((cue.end for cue in self.cues), max))

    def during(self, start: float, end: float) -> list[Cue]:
        near = self.cues[bisect_right(self._furthest_ends, start) : bisect_left(self._starts, end)]
        return [cue for cue in near if start < cue.end]


class Sidecar(NamedTuple):
    """A subtitle file beside a film. It compares unequal once the file has changed."""

    path: Path
    size: int
    modified: int


class FilmSubtitles(NamedTuple):
    tracks: tuple[Subtitles, ...]  # the one to show comes first
    problems: tuple[str, ...]  # a sentence for each file or track that is not among them


def sidecars_in(folder: Path, films: Collection[str]) -> dict[str, list[Sidecar]]:
    """By film's file name. `a.b.en.srt` is of `a.b.mp4` if there is one, and otherwise of `a.mp4`."""
    try:
        names = os.listdir(folder)  # noqa: PTH208 (a Path for each of an archive's files would be slow)
    except OSError:
        return {}
    owners = defaultdict(set)
    for name in (*films, *(name for name in names if name.lower().endswith(FILM_SUFFIXES))):
        for key in (name, name.rpartition(".")[0]):
            owners[_comparable(key)].add(name)
    found = defaultdict(list)
    for name in names:
        if name.lower().endswith(_TEXT_SUFFIXES + _PICTURE_SUFFIXES):
            stem = _comparable(name)
            while stem and stem not in owners:
                stem = stem.rpartition(".")[0]
            with suppress(OSError):
                status = (folder / name).stat()
                for film in owners[stem] if stem else ():
                    found[film].append(Sidecar(folder / name, status.st_size, status.st_mtime_ns))
    return {film: sorted(files, key=_preference) for film, files in found.items()}


def read_subtitles(film: Path, sidecars: Sequence[Sidecar], delay: float = 0.0, joined: bool = False) -> FilmSubtitles:
    """The files come before the tracks. If the film is missing, they count from `delay` before its first picture."""
    origin, inside = delay, FilmSubtitles((), ())
    with suppress(CastviewerError), open_container(film, joined) as container:  # the player says what is wrong
        picture = picture_stream(container, film)
        origin = float((picture.start_time or 0) * (picture.time_base or 0))
        inside = _read_tracks(container, film, origin)
        if has_breaks(container):  # a broadcast's clock starts anywhere, so a file counts from the recording's start
            origin -= (container.start_time or 0) / av.time_base
    tracks, problems = [], []
    for path, *_ in sidecars:
        try:
            tracks.append(_read_file(path, origin))
        except CastviewerError as error:
            problems.append(str(error))
    if tracks:  # the advice to add a file would be out of place
        inside = inside._replace(problems=())
    return FilmSubtitles((*tracks, *inside.tracks), (*problems, *inside.problems))


def _comparable(name: str) -> str:
    return normalize("NFC", name).casefold()


def _preference(sidecar: Sidecar) -> tuple[bool, int, str]:
    """`film.srt`, then `film.en.srt`. Forced subtitles hold only the foreign lines."""
    name = sidecar.path.name.casefold()
    return ".forced." in name, name.count("."), name


def _read_file(path: Path, origin: float) -> Subtitles:
    if path.suffix.lower() in _PICTURE_SUFFIXES:
        raise CastviewerError(_PICTURES.format(f"The subtitles in {path.name}"))
    try:
        file = pysubs2.SSAFile.from_string(_WORD_TIME.sub("", read_text(path, MAX_BYTES)))
    except CastviewerError as error:
        raise CastviewerError(f"{path.name} cannot be read: {error}.") from error
    except (pysubs2.Pysubs2Error, ValueError, LookupError, SyntaxError) as error:
        raise CastviewerError(f"{path.name} cannot be read: it is not SRT, WebVTT or ASS.") from error
    if file.format == "vtt":
        for event in file:  # pysubs2 runs a cue on into the notes and the next cue's name
            event.text = event.text.partition(r"\N\N")[0]
    return Subtitles(
        path.name, (Cue(each.start / 1000 - origin, each.end / 1000 - origin, _text(each)) for each in file)
    )


def _read_tracks(container: InputContainer, film: Path, origin: float) -> FilmSubtitles:
    streams = [stream for stream in container.streams.subtitles if stream.codec_context is not None]
    cues: dict[int, list[Cue]] = {stream.index: [] for stream in streams if stream.codec_context.codec.text_sub}
    if not cues:
        return FilmSubtitles((), (_PICTURES.format(f"The subtitles in {film.name}"),) if streams else ())
    for other in container.streams:
        if other.index not in cues:
            other.discard = Discard.all
    streams = [stream for stream in streams if stream.index in cues]
    for packet in read_packets(container, *streams):
        assert isinstance(packet.stream, SubtitleStream)
        with suppress(av.FFmpegError):
            start, length = (float((ticks or 0) * (packet.time_base or 0)) for ticks in (packet.pts, packet.duration))
            cues[packet.stream_index] += [
                Cue(start - origin, start + length - origin, _packet_text(line))
                for line in packet.stream.decode(packet)
                if isinstance(line, AssSubtitle)
            ]
    streams.sort(key=lambda each: (Disposition.forced in each.disposition, Disposition.default not in each.disposition))
    return FilmSubtitles(tuple(Subtitles(_title(stream), cues[stream.index]) for stream in streams), ())


def _title(stream: SubtitleStream) -> str:
    return stream.metadata.get("title") or f"Track {stream.index} ({stream.language or 'und'})"


def _packet_text(line: AssSubtitle) -> str:
    """FFmpeg gives every kind of text as an ASS event, whose ninth field is the text."""
    return _text(pysubs2.SSAEvent(text=line.ass.decode(errors="replace").split(",", 8)[-1]))


def _text(event: pysubs2.SSAEvent) -> str:
    lines = unescape(event.plaintext).splitlines() if event.is_text else ()
    return normalize("NFC", "\n".join(" ".join(line.split()) for line in lines if line.strip()))
