"""Selects as one OpenTimelineIO timeline, person after person: Resolve imports no collection of timelines."""

from typing import Any

from opentimelineio import core, schema
from opentimelineio.opentime import RationalTime, TimeRange

from castviewer.export.selection import Selection
from castviewer.export.selects import Select, end_to_end, leading_film, sound_slots, stringouts
from castviewer.export.text import plain
from castviewer.export.timecode import Clock

_COLOURS = ("BLUE", "RED", "GREEN", "YELLOW", "PURPLE", "CYAN", "PINK", "ORANGE", "MAGENTA")
_LAYOUTS = {1: "Mono", 2: "Stereo", 6: "5.1", 8: "7.1"}


def render(selection: Selection) -> bytes:
    parts = stringouts(selection)
    everything = end_to_end(parts)
    rate = float(leading_film(everything).clip.rate)
    subject = parts[0].name if len(parts) == 1 else selection.title
    timeline = schema.Timeline(f"{subject} selects", global_start_time=RationalTime(3600 * round(rate), rate))
    timeline.tracks.append(picture := schema.Track("Picture", kind=schema.TrackKind.Video))
    for link, select in enumerate(everything, 1):
        picture.append(_clip(select, link))
    timeline.tracks.extend(_sound_tracks(everything))
    start = 0.0
    for name, selects, member in parts:
        end = start + sum(len(select.frames) / select.film.clip.rate for select in selects) * rate
        if member:
            marked = _range(round(start), round(end) - round(start), rate)
            colour = _COLOURS[selection.ranks[member.id] % len(_COLOURS)]
            timeline.tracks.markers.append(schema.Marker(name, marked, colour))
        start = end
    return core.serialize_json_to_string(timeline, indent=1).encode() + b"\n"


def _sound_tracks(selects: list[Select]) -> list[schema.Track]:
    """OTIO has no channels: these are Resolve's."""
    tracks: list[schema.Track] = []
    for stream, count in sound_slots(selects):
        layout = {"Resolve_OTIO": {"Audio Type": _LAYOUTS.get(count, f"Adaptive{count}")}}
        track = schema.Track(f"Sound {len(tracks) + 1}", kind=schema.TrackKind.Audio, metadata=layout)
        sources = [{"Source Channel ID": channel, "Source Track ID": stream} for channel in range(count)]
        for link, select in enumerate(selects, 1):
            if (stream, count) in sound_slots([select]):
                track.append(_clip(select, link, Channels=sources))
            else:
                track.append(schema.Gap(source_range=_range(0, len(select.frames), float(select.film.clip.rate))))
        tracks.append(track)
    return tracks


def _clip(select: Select, link: int, **for_resolve: Any) -> schema.Clip:
    film, frames = select.film, select.frames
    clock, rate = Clock.of(film.clip), float(film.clip.rate)
    whole = _range(clock.start, clock.frame(film.duration), rate)
    return schema.Clip(
        plain(film.path.name),
        schema.ExternalReference(str(film.path.absolute()), whole),  # Resolve 20 is reported to refuse file://
        _range(clock.start + frames.start, len(frames), rate),
        {"Resolve_OTIO": {"Link Group ID": link, **for_resolve}},
    )


def _range(start: int, frames: int, rate: float) -> TimeRange:
    return TimeRange(RationalTime(start, rate), RationalTime(frames, rate))
