"""A film's markers, for editing programs that keep one marker on a frame."""

from itertools import count
from typing import NamedTuple

from castviewer.errors import CastviewerError
from castviewer.export.media import Media
from castviewer.export.selection import Selection
from castviewer.export.timecode import Clock


class Marker(NamedTuple):
    frame: int  # where it is put
    frames: range  # what it marks
    name: str
    rank: int  # which chooses its colour


def markers_of(selection: Selection, film: Media) -> tuple[Clock, list[Marker]]:
    """One for each appearance or found shot, in order. Those that start together move to free frames."""
    start = selection.choices.timeline_start
    clock = Clock.starting_at(start, film.clip.rate) if start else Clock.of(film.clip)
    if clock is None:
        raise CastviewerError(f"{start} is not a timecode at this film's rate: write it as 01:00:00:00.")
    if selection.choices.shots is None:
        wanted = [
            (clock.frames(*span), selection.labels[member.id], selection.ranks[member.id])
            for member, spans in selection.lanes_in(film)
            for span in spans
        ]
    else:
        wanted = [
            (clock.frames(*span), selection.names(shot.people) or selection.search_title, 0)
            for shot in selection.shots_by_film[film.id]
            for span in film.own((shot.start, shot.end))
        ]
    starts = {frames.start for frames, *_ in wanted}
    markers: dict[int, Marker] = {}
    for frames, name, rank in wanted:
        frame = next(f for f in count(frames.start) if f not in markers and (f == frames.start or f not in starts))
        markers[frame] = Marker(frame, frames, name, rank)
    return clock, [markers[frame] for frame in sorted(markers)]
