"""Timeline markers, in the EDL dialect that DaVinci Resolve writes and reads."""

from itertools import count

from castviewer.errors import CastviewerError
from castviewer.export.selection import Selection
from castviewer.export.text import plain
from castviewer.export.timecode import Clock
from castviewer.project.records import Film

# All sixteen, with the leads' furthest apart.
_COLOURS = "Blue Red Green Yellow Purple Cyan Pink Sand Mint Fuchsia Sky Cocoa Lemon Lavender Rose Cream"


def render(selection: Selection, film: Film) -> bytes:
    clock = _clock(film, selection.choices.timeline_start)
    colours = _COLOURS.split()
    lines = [f"TITLE: {plain(film.path.stem)}", f"FCM: {'' if clock.is_drop_frame else 'NON-'}DROP FRAME", ""]
    for number, (frame, frames, member) in enumerate(_markers(selection, film, clock), 1):
        span = f"{clock.timecode(frame)} {clock.timecode(frame + 1)}"
        note = "" if frame == frames.start else f"From {clock.timecode(frames.start)}"
        colour = colours[selection.ranks[member] % len(colours)]
        name = selection.labels[member].replace("|", "/")
        lines += [
            f"{number:03}  001      V     C        {span} {span}  ",
            f"{note} |C:ResolveColor{colour} |M:{name} |D:{max(frames.stop - frame, 1)}",
            "",
        ]
    return "".join(f"{line}\r\n" for line in lines).encode()


def _markers(selection: Selection, film: Film, clock: Clock) -> list[tuple[int, range, int]]:
    """Each marker's frame, its appearance's frames and its member.

    Resolve keeps one marker on a frame, so of those who enter together, all but the first move to the next free one.
    """
    wanted = [(clock.frames(*span), member.id) for member, spans in selection.lanes[film.id] for span in spans]
    starts = {frames.start for frames, _ in wanted}
    markers: dict[int, tuple[int, range, int]] = {}
    for frames, member in wanted:
        free = (f for f in count(frames.start) if f not in markers and (f == frames.start or f not in starts))
        frame = next(free)
        markers[frame] = (frame, frames, member)
    return [markers[frame] for frame in sorted(markers)]


def _clock(film: Film, timeline_start: str | None) -> Clock:
    clock = Clock.starting_at(timeline_start, film.clip.rate) if timeline_start else Clock.of(film.clip)
    if clock is None:
        raise CastviewerError(f"{timeline_start} is not a timecode at this film's rate: write it as 01:00:00:00.")
    return clock
