"""Timeline markers, in the EDL dialect that DaVinci Resolve writes and reads."""

from castviewer.export.markers import markers_of
from castviewer.export.media import Media
from castviewer.export.selection import Selection
from castviewer.export.text import plain

# All sixteen, with the leads' furthest apart.
_COLOURS = "Blue Red Green Yellow Purple Cyan Pink Sand Mint Fuchsia Sky Cocoa Lemon Lavender Rose Cream"
_LAST_EVENT = 999  # an event's number has three digits, so the count starts again


def render(selection: Selection, film: Media) -> bytes:
    clock, markers = markers_of(selection, film)
    colours = _COLOURS.split()
    lines = [f"TITLE: {plain(film.path.stem)}", f"FCM: {'' if clock.is_drop_frame else 'NON-'}DROP FRAME", ""]
    for number, (frame, frames, name, rank) in enumerate(markers):
        span = f"{clock.timecode(frame)} {clock.timecode(frame + 1)}"
        note = "" if frame == frames.start else f"From {clock.timecode(frames.start)}"
        colour = colours[rank % len(colours)]
        lines += [
            f"{number % _LAST_EVENT + 1:03}  001      V     C        {span} {span}  ",
            f"{note} |C:ResolveColor{colour} |M:{name.replace('|', '/')} |D:{max(frames.stop - frame, 1)}",
            "",
        ]
    return "".join(f"{line}\r\n" for line in lines).encode()
