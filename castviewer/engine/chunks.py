"""Scanning one chunk of a film. The result depends on the film and the models alone."""

from collections.abc import Callable
from itertools import pairwise
from math import inf
from typing import NamedTuple

from castviewer.common.boxes import Box
from castviewer.faces.found import FoundChunk, stitches
from castviewer.faces.identity import is_handover
from castviewer.faces.models import Models
from castviewer.faces.tracker import ShotTracker
from castviewer.project.spans import joined
from castviewer.video.cuts import GRADUAL_SECONDS, gradual_cuts, with_cuts
from castviewer.video.film import Video
from castviewer.video.picture import Picture
from castviewer.video.reader import Reader

_CHUNK_SECONDS = 10.0
_FIRST_CHUNK = 0.4  # of that, so that the first people are soon listed
_MOST_CHUNKS = 200  # each opens the film, which takes the longer the longer the film is
_LONGEST_TRACKING_SECONDS = 60.0  # a tracker holds crops until it ends, and a film may be a single chunk
_SEAM_SECONDS = max(GRADUAL_SECONDS)
_SEAM_SLACK_SECONDS = 0.6
_SILENCE_SECONDS = 1.0  # thinning never leaves out this much, so frames missing for longer are unreadable


class Chunk(NamedTuple):
    first: int  # frame numbers
    stop: int


def plan_chunks(video: Video, scanned: float = 0.0) -> list[Chunk]:
    """The chunks from `scanned` seconds on. They meet at keyframes, so that none needs another's decoder."""
    starts = [int(video.index.times.searchsorted(scanned))]
    for keyframe in video.index.keyframes:
        start, time = video.time_of(starts[-1]), video.time_of(keyframe.frame)
        length = max(_CHUNK_SECONDS * (1 if start else _FIRST_CHUNK), min(start, video.duration / _MOST_CHUNKS))
        if time - start >= length and video.duration - time >= _CHUNK_SECONDS / 4:
            starts.append(keyframe.frame)
    return [Chunk(first, stop) for first, stop in pairwise([*starts, video.frame_count]) if first < stop]


def scan_chunk(video: Video, chunk: Chunk, models: Models, on_frame: Callable[[int], None]) -> FoundChunk:
    """Cuts and tracks from one decode. `on_frame` is told each frame reached, and may raise to stop."""
    found = FoundChunk(video.time_of(chunk.first), video.time_of(chunk.stop))
    tracker = ShotTracker(models, found.start)
    onward, decoded = None, [chunk.first - 1]

    def end_shot(end: float, onward: Picture | None = None) -> None:
        tracks, cuts = tracker.finish(end, spare, onward)
        found.tracks += tracks
        found.cuts += cuts
        if tracker.start == found.start:
            found.opening = [each for each in tracker.samples if each.time < min([found.start + _SEAM_SECONDS, *cuts])]
        found.closing = [each for each in tracker.samples if each.time >= max([found.stop - _SEAM_SECONDS, *cuts])]

    with Reader(video, rough=True) as reader, Reader(video, rough=True) as spare:
        # One frame of the next chunk shows whether a cut lies between, and where the tracks go on.
        pictures = reader.pictures(chunk.first, min(chunk.stop + 1, video.frame_count), thin=True)
        for picture, sample, cut in with_cuts(pictures, spare):
            on_frame(picture.number)
            decoded.append(picture.number)
            if cut is not None:
                end_shot(video.time_of(cut))
                found.cuts.append(video.time_of(cut))
                tracker = ShotTracker(models, found.cuts[-1])
            elif picture.time - tracker.start > _LONGEST_TRACKING_SECONDS and picture.number < chunk.stop:
                end_shot(picture.time, picture)
                tracker = ShotTracker(models, picture.time)
            if picture.number < chunk.stop:
                tracker.see(picture, sample)
            else:
                onward = picture
        end_shot(found.stop, onward)
        found.unreadable = _unreadable(video, chunk, decoded, reader.damaged)
    video.require_unchanged()
    return found


def check_seam(video: Video, found: FoundChunk, following: FoundChunk) -> None:
    """End the first chunk's tracks if a dissolve spans the two, or their person changes there: neither sees that alone.

    Only the first is changed, so that a scan that resumes at the seam gives the same result.
    """
    samples = found.closing + following.opening
    with Reader(video, rough=True) as spare:
        is_cut = any(abs(samples[at].time - found.stop) < _SEAM_SLACK_SECONDS for at in gradual_cuts(samples, spare))
    if is_cut:
        found.cuts.append(found.stop)
    running_on = {track: Box(*track.boxes[-1, 1:]) for track in found.tracks if track.boxes[-1, 0] == found.stop}
    successors = stitches(running_on, following)
    for track in running_on:
        if is_cut or (track in successors and is_handover(track, successors[track])):
            track.boxes = track.boxes[:-1]


def _unreadable(video: Video, chunk: Chunk, decoded: list[int], damaged: set[int]) -> list[tuple[float, float]]:
    at = video.time_of
    spans = [(at(frame), at(frame + 1)) for frame in damaged if chunk.first <= frame < chunk.stop]
    for before, after in pairwise([*decoded, chunk.stop]):
        if after - before > 8 and at(after) - at(before + 1) > _SILENCE_SECONDS:
            spans.append((at(before + 1), at(after)))
    end = at(chunk.stop) if chunk.stop < video.frame_count else inf
    spans += [span for span in video.index.missing if at(chunk.first) <= span[0] < end]
    return joined(spans, _SILENCE_SECONDS)
