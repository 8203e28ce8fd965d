"""Selects as one film, cut to the frame, at the rate and size of the film that leads."""

from collections.abc import Callable, Generator, Iterator
from contextlib import closing
from fractions import Fraction
from itertools import groupby
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import av
import numpy as np

from castviewer.engine.films.locate import film_video
from castviewer.export.reel.conform import Canvas, conformed
from castviewer.export.reel.encoder import Encoder, encoding
from castviewer.export.selection import Selection
from castviewer.export.selects import Select, end_to_end, film_stringouts, leading_film
from castviewer.video.film import Video
from castviewer.video.picture import Picture
from castviewer.video.reader import Reader
from castviewer.video.sound import SAMPLE_BYTES, read_sound

if TYPE_CHECKING:
    from castviewer.export.reel.burn_in import BurnIn

_SLACK_FRAMES = 0.2  # Matroska rounds every time to a millisecond
_SOUND_BLOCK = 12_000  # samples encoded at a time


class _Cut(NamedTuple):
    select: Select
    video: Video
    start: float  # of its first frame
    frames: np.ndarray  # the film's, for each of the reel's


def write(selection: Selection, path: Path) -> None:
    selects = end_to_end(film_stringouts(selection))
    report = selection.job.stage("Opening the films")
    videos, films = {}, {select.film.id for select in selects}
    for done, film in enumerate(films, 1):  # so that a missing one is named at once
        videos[film] = film_video(selection.project, film)
        report(done / len(films))
    leading = leading_film(selects)
    with Reader(videos[leading.id]) as reader:
        canvas = Canvas.like(reader.picture(0))
    rate = leading.clip.rate
    cuts = [_cut(select, videos[select.film.id], rate) for select in selects]
    total = sum(len(cut.frames) for cut in cuts)
    burn_in = _burn_in(selection, canvas) if selection.choices.burn_in else None
    report = selection.job.stage("Making the reel")
    has_sound = any(video.has_sound for video in videos.values())
    with encoding(path, canvas, rate, has_sound) as encoder, closing(_pictures(cuts)) as pictures:
        frames = conformed(pictures, canvas)
        for cut in cuts:
            _add(cut, frames, burn_in, encoder, lambda: report(encoder.frames / total))
    for video in videos.values():
        video.require_unchanged()


def _burn_in(selection: Selection, canvas: Canvas) -> "BurnIn":
    from castviewer.export.reel.burn_in import BurnIn  # noqa: PLC0415 (its fonts take a third of a second to load)

    return BurnIn(selection, canvas.width, canvas.height)


def _cut(select: Select, video: Video, rate: Fraction) -> _Cut:
    """At another rate, frames are repeated or dropped, but never the first or the last."""
    times, step = video.index.times, 1 / video.rate

    def on_a_frame(time: float) -> float:
        following = video.time_of(int(np.searchsorted(times, time - _SLACK_FRAMES * step)))
        return following if following - time < step else time  # or else it falls in a frame that is held

    start, end = on_a_frame(select.start), on_a_frame(select.end)
    first = video.frame_at(start)
    last = max(video.frame_at(end - _SLACK_FRAMES * step), first)
    count = max(round((end - start) * rate), min(last - first + 1, 2))
    moments = start + np.arange(count) / float(rate) + min(step, 1 / float(rate)) / 2
    frames = np.clip(np.searchsorted(times, moments, side="right") - 1, first, last)
    frames[0], frames[-1] = first, last
    return _Cut(select, video, start, frames)


def _add(
    cut: _Cut, frames: Iterator[av.VideoFrame], burn_in: "BurnIn | None", encoder: Encoder, report: Callable[[], None]
) -> None:
    first = encoder.frames
    if burn_in:
        burn_in.begin(cut.select)
    with closing(_Sound(cut.video, cut.start)) as sound:
        for number, repeats in zip(*np.unique(cut.frames, return_counts=True), strict=True):
            frame = next(frames)
            if burn_in:
                burn_in.draw(frame, cut.video.time_of(number))
            for _ in range(repeats):
                encoder.add_frame(frame, is_cut=encoder.frames == first)
                if encoder.samples_due >= _SOUND_BLOCK:
                    encoder.add_sound(sound.take(encoder.samples_due))
                report()
        encoder.add_sound(sound.take(encoder.samples_due))


def _pictures(cuts: list[_Cut]) -> Generator[Picture, None, None]:
    """One for each of the films' frames that a cut shows. Across damage, the last good picture is held."""
    for _, same_film in groupby(cuts, lambda cut: cut.select.film.id):
        run = list(same_film)
        with Reader(run[0].video, threads=0) as reader:
            for cut in run:
                shown = ahead = reader.picture(int(cut.frames[0]))
                for number in np.unique(cut.frames).tolist():
                    if ahead.number < number:
                        ahead = reader.picture(number)
                    if ahead.number <= number:
                        shown = ahead
                    yield shown


class _Sound:
    """A film's sound from some moment, and silence once that has ended."""

    def __init__(self, video: Video, start: float) -> None:
        self._blocks = read_sound(video, start)
        self._waiting = bytearray()

    def take(self, samples: int) -> bytes:
        size = samples * SAMPLE_BYTES
        while len(self._waiting) < size:
            self._waiting += next(self._blocks, None) or bytes(size)
        taken = bytes(self._waiting[:size])
        del self._waiting[:size]
        return taken

    def close(self) -> None:
        self._blocks.close()
