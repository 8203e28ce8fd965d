"""One web page that needs no other file, no script and no network."""

from base64 import b64encode

from castviewer.common.clock import clock_text, duration_text
from castviewer.export.colours import colour
from castviewer.export.selection import Selection, kind, provenance, shortcomings
from castviewer.export.templating import fill
from castviewer.project.company import time_together
from castviewer.project.records import Film, Span

_LEADS = 6
_GRID_PEOPLE = 12
_PAIRS = 8
_MAX_TICKS = 8
_TICK_SECONDS = (1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 900, 1800, 3600, 7200, 6 * 3600)


def render(selection: Selection) -> bytes:
    shared = time_together(selection.cast, selection.people)
    pairs = sorted(shared.items(), key=lambda pair: -pair[1])
    paired = {person for pair in shared for person in pair}
    return fill(
        "report.html",
        selection=selection,
        made=provenance(selection),
        warnings=list(filter(None, map(shortcomings, selection.films.values()))),
        leads=selection.people[:_LEADS],
        portraits={member.id: b64encode(selection.jpeg(member.portrait)).decode() for member in selection.members},
        pairs=pairs[:_PAIRS],
        grid=[person for person in selection.people if person in paired][:_GRID_PEOPLE],
        together=lambda one, other: shared.get((one, other)) or shared.get((other, one), 0.0),
        colour=lambda member: colour(member.id),
        duration=duration_text,
        clock=clock_text,
        kind=kind,
        percent=_percent,
        ticks=_ticks,
        bars=_bars,
    )


def _percent(part: float, whole: float) -> str:
    return f"{part / whole if whole else 0:.1%}"


def _ticks(film: Film) -> range:
    step = next(step for step in _TICK_SECONDS if film.duration <= step * _MAX_TICKS)
    return range(0, int(film.duration * 0.95) + 1, step)  # a label nearer the end would stick out


def _bars(spans: list[Span], film: Film) -> str:
    """An SVG path on a lane 1,000 wide and 1 high, in which the briefest appearance still shows."""
    scale = 1000 / film.duration
    return "".join(
        f"M{start * scale:.1f} 0h{max((end - start) * scale, 1):.1f}v1H{start * scale:.1f}z" for start, end in spans
    )
