"""One web page that needs no other file, no script and no network."""

import re
from base64 import b64encode

from markupsafe import Markup

from castviewer.common.wording import clock_text, column_text, duration_text, tick_seconds
from castviewer.export.colours import colour
from castviewer.export.figures.charts import chart
from castviewer.export.figures.tables import Figures
from castviewer.export.figures.wording import methods
from castviewer.export.formats import CHARTS
from castviewer.export.provenance import provenance, shortcomings
from castviewer.export.selection import Selection, kind
from castviewer.export.templating import fill
from castviewer.project.company import time_together
from castviewer.project.fields import field_values
from castviewer.project.records import Film, Span

_LEADS = 6
_MOST_FIELDS = 6
_PAIRS = 8
_MAX_TICKS = 8


def render(selection: Selection) -> bytes:
    figures = Figures(selection, selection.choices.by)
    by_field = [figures] if figures.by else [Figures(selection, field) for field in field_values(selection.cast)]
    shared = sorted(time_together(selection.cast, selection.people).items(), key=lambda pair: -pair[1])
    return fill(
        "report.html",
        selection=selection,
        made=provenance(selection),
        methods=methods(figures),
        warnings=list(filter(None, map(shortcomings, selection.films.values()))),
        leads=selection.people[:_LEADS],
        portraits={member.id: b64encode(selection.portrait(member)).decode() for member in selection.members},
        figures=figures,
        by_field=by_field[:_MOST_FIELDS] or [figures],
        fields_left=[each.by for each in by_field[_MOST_FIELDS:]],
        chart=_inline_chart,
        pairs=shared[:_PAIRS],
        colour=lambda member: colour(member.id),
        duration=duration_text,
        column=column_text,
        clock=clock_text,
        kind=kind,
        percent=_percent,
        ticks=_ticks,
        bars=_bars,
    )


def _inline_chart(figures: Figures, name: str) -> Markup:
    """Without the file's heading and style, which would apply to the page, and the ids that every chart repeats."""
    figures.selection.job.check()
    with chart(figures, name) as sheet:
        svg = sheet.save("svg").decode()
    box = re.findall(r'viewBox="[^"]*"', svg)[0]
    body = re.sub(r'<g id="[^"]*"', "<g", svg[svg.index("<g ") :])
    return Markup(f'<svg class="chart" {box} role="img" aria-label="{CHARTS[name]}">{body}')


def _percent(part: float, whole: float) -> str:
    return f"{part / whole if whole else 0:.1%}"


def _ticks(film: Film) -> range:
    step = tick_seconds(film.duration / _MAX_TICKS)
    return range(0, int(film.duration * 0.95) + 1, step)  # a label nearer the end would stick out


def _bars(spans: list[Span], film: Film) -> str:
    """An SVG path on a lane 1,000 wide and 1 high, in which the briefest appearance still shows."""
    scale = 1000 / film.duration
    return "".join(
        f"M{start * scale:.1f} 0h{max((end - start) * scale, 1):.1f}v1H{start * scale:.1f}z" for start, end in spans
    )
