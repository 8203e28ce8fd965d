"""For Avid Media Composer: a marker list, and a log (ALE) after the "Avid Log Specifications" of its manual."""

from collections.abc import Iterable

from castviewer.errors import CastviewerError
from castviewer.export.markers import markers_of
from castviewer.export.media import Media
from castviewer.export.selection import Selection
from castviewer.export.selects import Select, end_to_end, leading_film, stringouts
from castviewer.export.text import plain
from castviewer.export.timecode import Clock

_COLOURS = ("blue", "red", "green", "yellow", "magenta", "cyan", "white", "black")
_VIDEO_FORMATS = {(1920, 1080): "1080", (1280, 720): "720", (720, 576): "PAL", (720, 486): "NTSC", (720, 480): "NTSC"}
_NAME_LETTERS = 32


def markers(selection: Selection, film: Media) -> bytes:
    """The fields are the author, timecode, track, colour, comment and length."""
    clock, marks = markers_of(selection, film)
    rows = []
    for frame, frames, name, rank in marks:
        comment = f"{name} ({' to '.join(clock.in_and_out(frames))})"
        rows.append(("castviewer", clock.timecode(frame), "V1", _COLOURS[rank % len(_COLOURS)], comment, "1"))
    return _lines(rows)


def log(selection: Selection) -> bytes:
    parts = stringouts(selection)
    selects = end_to_end(parts)
    if len(rates := sorted({select.film.clip.rate for select in selects})) > 1:
        listed = " and ".join(f"{float(rate):.5g}" for rate in rates)
        raise CastviewerError(f"An ALE holds one frame rate, and these films run at {listed}: choose films of one.")
    layout = selection.layout(leading_film(selects))
    return _lines(
        [
            ["Heading"],
            ["FIELD_DELIM", "TABS"],
            ["VIDEO_FORMAT", _VIDEO_FORMATS.get((layout.width, layout.height), "CUSTOM")],
            ["AUDIO_FORMAT", "48khz"],
            ["FPS", f"{float(rates[0]):.5g}"],
            [],
            ["Column"],
            ["Name", "Tracks", "Start", "End", "Source File", "People"],
            [],
            ["Data"],
            *(_clip(selection, part.name, *each) for part in parts for each in enumerate(part.selects, 1)),
        ]
    )


def _clip(selection: Selection, name: str, number: int, select: Select) -> list[str]:
    film, frames, ending = select.film, select.frames, f" {number:03}"
    channels = sum(sound.channels for sound in film.clip.sounds)
    return [
        name[: _NAME_LETTERS - len(ending)] + ending,
        "V" + "".join(f"A{channel + 1}" for channel in range(channels)),
        *Clock.of(film.clip).in_and_out(frames),
        plain(film.path.name),
        selection.names_during(film.id, film.held[0] + select.start, film.held[0] + select.end) or "-",
    ]


def _lines(rows: Iterable[Iterable[str]]) -> bytes:
    return "".join("\t".join(row) + "\n" for row in rows).encode()
