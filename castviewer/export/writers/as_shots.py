"""The shots that a search found, as a table."""

from castviewer.export.selection import Selection
from castviewer.export.text import table
from castviewer.export.timecode import Clock

_HEADER = "film_id film start end duration first_frame frames timecode_in timecode_out size people words"


def render(selection: Selection) -> bytes:
    rows = []
    for shot in selection.shots:
        film, clock = shot.film, Clock.of(shot.film.clip)
        frames = clock.frames(shot.start, shot.end)
        seconds = (round(time, 3) for time in (shot.start, shot.end, shot.duration))
        place = (frames.start, len(frames), clock.timecode(frames.start), clock.timecode(frames.stop))
        rows.append((film.id, film.name, *seconds, *place, shot.size, selection.names(shot.people), shot.words))
    return table(_HEADER.split(), rows)
