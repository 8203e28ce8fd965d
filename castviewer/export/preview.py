"""A glimpse of an export, before it is written."""

import csv
from collections.abc import Sequence
from io import StringIO
from typing import NamedTuple

from castviewer.common.wording import duration_text
from castviewer.engine.job import Job
from castviewer.export.formats import DEFAULT_CHART, Choices, find_format
from castviewer.export.run import rendered
from castviewer.export.selection import Selection
from castviewer.export.selects import Stringout, film_stringouts, stringouts
from castviewer.export.timecode import Clock
from castviewer.project.project import Project

_ROWS = 100
_CHARTS = {"html": "groups", "graphml": "network"}  # that stand for these formats


class Glimpse(NamedTuple):
    words: str = ""
    rows: Sequence[Sequence[str]] = ()  # the first is the heading
    picture: bytes = b""  # PNG


def preview(project: Project, name: str, choices: Choices, job: Job) -> Glimpse:
    format, selection = find_format(name, choices.chart), Selection(project, choices, job)
    if format.suffix == ".csv":
        rows = list(csv.reader(StringIO(rendered(format, selection).decode("utf-8-sig"), newline="")))
        return Glimpse(f"Rows: {len(rows) - 1:,}", rows[: _ROWS + 1])
    if name == "png" and not choices.chart:
        return Glimpse(picture=rendered(format, selection))
    if "by" in format.choices:
        choices = choices._replace(chart=_CHARTS.get(name, choices.chart or DEFAULT_CHART))
        picture = rendered(find_format("png", choices.chart), Selection(project, choices, job))
        return Glimpse("One of its charts" if name == "html" else "", picture=picture)
    if "shots" in format.choices:
        if "handles" not in format.choices:
            selection = Selection(project, choices._replace(handles=0), job)
        return _selects((stringouts if format.names_files else film_stringouts)(selection))
    people = [(each.name, duration_text(each.screen_time), f"{len(each.tracks):,}") for each in selection.members]
    return Glimpse(f"Tracks: {len(selection.face_tracks):,}", [("Name", "Screen time", "Tracks"), *people[:_ROWS]])


def _selects(parts: list[Stringout]) -> Glimpse:
    selects = [(part.name, select) for part in parts for select in part.selects]
    rows = [("Sequence", "Film", "In", "Out", "Length")]
    for name, select in selects[:_ROWS]:
        place = Clock.of(select.film.clip).in_and_out(select.frames)
        rows.append((name, select.film.name, *place, duration_text(select.end - select.start)))
    seconds = sum(select.end - select.start for _, select in selects)
    return Glimpse(f"Clips: {len(selects):,}. Length: {duration_text(seconds)}", rows)
