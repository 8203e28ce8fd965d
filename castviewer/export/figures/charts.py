"""The charts of screen time. Each draws a table of `Figures`, with a row for each group."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from itertools import accumulate
from math import ceil
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.patches import Patch
from matplotlib.ticker import MaxNLocator

from castviewer.common.wording import clock_text, column_text, counted, duration_text, tick_seconds
from castviewer.errors import CastviewerError
from castviewer.export.figures.network import draw_network
from castviewer.export.figures.sheet import BLUES, FAINT, GREY, INK, ORANGE, SOFT, Sheet, label, new_sheet
from castviewer.export.figures.tables import Figures, Group, Subject, Table
from castviewer.export.figures.wording import cautions, covered, group_notes
from castviewer.export.formats import CHARTS
from castviewer.project.shots import SIZES

_MOST_ROWS = 30
_SHORT_SECONDS = 2400  # up to this running time, single appearances can be told apart
_MOST_PANELS = 4
_MOST_FILM_LABELS = 30
_MOST_TICKS = 8
_WHISKER: dict[str, Any] = {"color": ORANGE, "linewidth": 1.1, "marker": "o", "markersize": 2.8}
_SUM: dict[str, Any] = {"linestyle": "", "marker": "D", "markersize": 4, "color": INK, "markerfacecolor": "white"}

_Line = tuple[dict[str, Any], Subject]


@contextmanager
def chart(figures: Figures, name: str) -> Iterator[Sheet]:
    """One of `CHARTS`, to be saved or painted inside the `with`."""
    if name not in CHARTS:
        raise CastviewerError(f"There is no chart called {name}: choose from {', '.join(CHARTS)}.")
    shown = figures if name == "network" else figures.abridged(_MOST_ROWS)
    is_empty = not shown.table(name).rows
    with new_sheet() as sheet:
        if is_empty:
            sheet.start("Nobody is listed", covered(figures), cautions(figures), 0.1)
        else:
            {"presence": _presence, "groups": _groups, "films": _films, "network": draw_network}[name](sheet, shown)
        yield sheet


def _presence(sheet: Sheet, figures: Figures) -> None:
    films, rows = figures.selection.films, _rows(figures)
    *offsets, whole = accumulate((film.duration for film in films.values()), initial=0.0)
    starts = dict(zip(films, offsets, strict=True))
    holes = [(starts[id] + start, end - start) for id in films for start, end in figures.selection.left_out(id)]
    slices = 2000 if whole <= _SHORT_SECONDS else 400
    note = f"A lane's height is the share of each {whole / slices:.3g} s in which a face is visible."
    notes = [note, "Hatched ranges are left out." if holes else "", *_notes(figures)]
    is_series = len(films) > 1
    height = 0.22 * len(rows) + (1.2 if len(films) > _MOST_PANELS else 0.45)
    sheet.start(_title("Who is on screen when", figures), covered(figures), notes, height)
    axes = _lanes(sheet.figure.subplots(), rows, whole)
    times: dict[Group, list[float]] = defaultdict(list)
    for row, subject in zip(figures.presence.rows, figures.presence.subjects, strict=True):
        times[subject.group] += [starts[row["film_id"]] + row[edge] for edge in ("start", "end")]
    edges = np.linspace(0, whole, slices + 1)
    for group, lane in rows.items():
        shares = _shares_visible(times[group], edges).round(2)
        changes = np.flatnonzero(np.diff(shares, prepend=-1))
        floor = lane + 0.38
        axes.barh(lane, whole, 0.76, color="#f3f4f7")
        steps = floor - 0.76 * shares[changes], np.append(edges[changes], whole)
        axes.stairs(*steps, baseline=floor, fill=True, color=_colour(group), linewidth=0)
        for id, film in films.items():
            corners = starts[id], lane - 0.5, starts[id] + film.duration, lane + 0.5
            sheet.spot(axes, corners, f"{group.name} in {film.name}", Subject(group, id))
    if holes:
        axes.broken_barh(holes, (-0.5, len(rows)), facecolor="none", edgecolor=GREY, hatch="////", linewidth=0)
    if is_series:
        axes.vlines(offsets[1:], -0.5, len(rows) - 0.5, SOFT, linewidth=0.5 if len(films) < 50 else 0.1)
        middles = [starts[id] + film.duration / 2 for id, film in films.items()]
        _film_ticks(axes, figures, middles, min(film.duration for film in films.values()) > whole / 6)
    else:
        _clock_ticks(axes, whole)


def _shares_visible(times: Sequence[float], edges: np.ndarray) -> np.ndarray:
    """For each slice between the edges, how much of it is covered. `times` are starts and ends by turns."""
    moments = np.array(times or [0.0, 0.0])
    is_end = np.arange(len(moments)) % 2
    covered_so_far = np.cumsum(np.diff(moments, prepend=0) * is_end)
    return np.diff(np.interp(edges, moments, covered_so_far)) / np.diff(edges)


def _groups(sheet: Sheet, figures: Figures) -> None:
    table, rows = figures.groups, _rows(figures)
    overlap = "Screen time is the time in which any of a group's faces is visible, so groups overlap."
    height = (0.42 if len(rows) < 8 else 0.24) * len(rows) + 0.65
    notes = [overlap if figures.by else "", *_notes(figures, has_intervals=True)]
    sheet.start(_title("Screen time", figures), covered(figures), notes, height)
    reaches = [max(row[each] or 0 for each in ("screen_time", "summed_time", "audited_high")) for row in table.rows]
    longest, drawn = _scale(table, reaches)
    axes = _lanes(sheet.figure.subplots(), rows, 1.03 * longest, with_counts=True)
    is_audited = any(row["audit_frames"] for row in table.rows)
    lift = 0.1 * is_audited
    entries: list[Any] = []
    for lane, (row, subject) in enumerate(zip(table.rows, table.subjects, strict=True)):
        sheet.spot(axes, (0, lane - 0.5, 1.03 * longest, lane + 0.5), _told(row), subject)
        share = f"{column_text(row['screen_time'])}  ({row['screen_share']:.1%})"
        axes.text(1.01, lane, share, transform=axes.get_yaxis_transform(), va="center", size=7)
    lanes, left = np.array([rows[subject.group] for _, subject in drawn]), np.zeros(len(drawn))
    _mark_off_scale(axes, rows, drawn)
    for size, colour in zip(SIZES, BLUES, strict=True):
        seconds = np.array([row[f"{size}_time"] for row, _ in drawn])
        axes.barh(lanes - lift, seconds, 0.54, left, color=colour)
        for lane, start, time, (row, subject) in zip(lanes, left, seconds, drawn, strict=True):
            words = f"{row['group']} in {size} shots: {duration_text(time)}"
            sheet.spot(axes, (start, lane - 0.4, start + time, lane + 0.2), words, subject._replace(size=size))
        left = left + seconds
        entries.append((Patch(color=colour), f"{size.capitalize()} shots"))
    if sums := [(row["summed_time"], rows[each.group] - lift) for row, each in drawn if len(each.group.people) > 1]:
        entries.append((axes.plot(*zip(*sums, strict=True), **_SUM)[0], "Sum over its people"))
    if is_audited:
        _whiskers(axes, rows, drawn)
        entries.append((Line2D([], [], **_WHISKER), "Audited, 95%"))
    sheet.legend(axes, entries)
    _clock_ticks(axes, longest)
    axes.grid(axis="x")


def _films(sheet: Sheet, figures: Figures) -> None:
    """Side by side while there is room, and then as columns along each group's lane."""
    table, rows, films = figures.films, _rows(figures), list(figures.selection.films)
    reaches = [
        max(row["screen_time"], row["audited_high"] or 0) / _duration(figures, row["film_id"]) for row in table.rows
    ]
    top, drawn = _scale(table, reaches)
    is_few = len(films) <= _MOST_PANELS
    note = f"Screen time as a share of each film{'' if is_few else f'; a lane is {top:.0%} high'}."
    is_audited = any(row["audit_frames"] for row in table.rows)
    notes = [note, "A dot and line are the audited share." if is_audited else "", *_notes(figures, has_intervals=True)]
    lane_height = (0.42 if len(rows) < 8 else 0.24) if is_few else (0.7 if len(rows) < 8 else 0.25)
    height = lane_height * len(rows) + (0.6 if is_few else 1.1)
    sheet.start(_title("Film by film", figures), covered(figures), notes, height)
    if is_few:
        _film_panels(sheet, figures, drawn, top)
    else:
        _film_columns(sheet, figures, drawn, top)


def _film_panels(sheet: Sheet, figures: Figures, drawn: list[_Line], top: float) -> None:
    films, rows = figures.selection.films, _rows(figures)
    for film, axes in zip(films, sheet.figure.subplots(1, len(films), squeeze=False)[0], strict=True):
        right = top * (1.08 + 0.07 * len(films))  # room for the figure after the longest bar
        _lanes(axes, rows, right).tick_params(labelleft=film == next(iter(films)))
        axes.set_title(label(films[film].stem, 64 // len(films)), size=8, loc="left")
        axes.xaxis.set(major_locator=MaxNLocator(4, steps=[1, 2, 5, 10]), major_formatter=lambda x, _: f"{100 * x:g}%")
        axes.set_xticks([tick for tick in axes.get_xticks() if tick <= min(right, 1)])
        axes.grid(axis="x")
        here = [(row, subject) for row, subject in drawn if subject.film == film]
        _mark_off_scale(axes, rows, drawn)
        lift = 0.1 * bool(figures.sample.count(film))
        for row, subject in here:
            lane, share = rows[subject.group], row["screen_share"]
            axes.barh(lane - lift, share, 0.54, color=_colour(subject.group))
            axes.text(share + right / 60, lane - lift, f"{share:.1%}", va="center", size=6.5)
            sheet.spot(axes, (0, lane - 0.5, right, lane + 0.5), _told(row), subject)
        _whiskers(axes, rows, here, 1 / _duration(figures, film))


def _film_columns(sheet: Sheet, figures: Figures, drawn: list[_Line], top: float) -> None:
    rows = _rows(figures)
    places = {film: place + 0.5 for place, film in enumerate(figures.selection.films)}
    axes = _lanes(sheet.figure.subplots(), rows, len(places))
    bars: dict[Group, list[tuple[float, float]]] = defaultdict(list)
    intervals = []
    axes.set_yticks(np.arange(len(rows)) + 0.25, [label(group.name) for group in rows])  # by their columns' feet
    _mark_off_scale(axes, rows, drawn)
    for row, subject in drawn:
        x, floor = places[row["film_id"]], rows[subject.group] + 0.42
        left, right, high = x - 0.35, x + 0.35, floor - 0.84 * row["screen_share"] / top
        bars[subject.group] += [(left, floor), (left, high), (right, high), (right, floor)]
        if row["audit_frames"]:
            scale = 0.84 / top / _duration(figures, row["film_id"])
            intervals.append((x, *(floor - scale * row[f"audited_{each}"] for each in ("time", "low", "high"))))
        sheet.spot(axes, (x - 0.5, floor - 0.92, x + 0.5, floor + 0.08), _told(row), subject)
    for group, corners in bars.items():
        axes.fill(*zip(*corners, strict=True), color=BLUES[1] if _colour(group) != GREY else GREY, linewidth=0)
    axes.hlines(np.arange(len(rows)) + 0.42, 0, len(places), FAINT, linewidth=0.6, zorder=0)
    if intervals:
        across, middles, lows, highs = zip(*intervals, strict=True)
        axes.vlines(across, lows, highs, INK, linewidth=0.6)
        axes.plot(across, middles, "o", color=INK, markersize=1.8)
    _film_ticks(axes, figures, list(places.values()), is_roomy=False)


def _rows(figures: Figures) -> dict[Group, int]:
    return {group: lane for lane, group in enumerate(figures.visible)}


def _lanes(axes: Axes, rows: Mapping[Group, int], right: float, with_counts: bool = False) -> Axes:
    names = [label(group.name) for group in rows]
    if with_counts:
        names = [
            f"{name}, n = {len(group.people)}" if group.kind in ("value", "no value", "unnamed") else name
            for name, group in zip(names, rows, strict=True)
        ]
    axes.set_yticks(range(len(rows)), names)
    axes.set(xlim=(0, right), ylim=(len(rows) - 0.4, -0.6))
    return axes


def _scale(table: Table, reaches: Sequence[float]) -> tuple[float, list[_Line]]:
    """How far the axis goes, and the rows to draw. Hundreds of others, counted as one, would flatten everybody else."""
    lines = list(zip(table.rows, table.subjects, strict=True))
    own = [reach for reach, row in zip(reaches, table.rows, strict=True) if row["kind"] != "others"]
    if max(reaches) > 1.5 * max(own):
        return max(*own, 0.001), [line for line in lines if line[0]["kind"] != "others"]
    return max(*reaches, 0.001), lines


def _mark_off_scale(axes: Axes, rows: Mapping[Group, int], drawn: list[_Line]) -> None:
    for group in rows.keys() - {subject.group for _, subject in drawn}:
        axes.text(0.01, rows[group], "Off the scale", transform=axes.get_yaxis_transform(), va="center", color=SOFT)


def _whiskers(axes: Axes, rows: Mapping[Group, int], drawn: list[_Line], scale: float = 1.0) -> None:
    for row, subject in drawn:
        if row["audit_frames"]:
            across = [scale * row[f"audited_{each}"] for each in ("low", "time", "high")]
            axes.plot(across, [rows[subject.group] + 0.33] * 3, markevery=[1], clip_on=False, **_WHISKER)


def _duration(figures: Figures, film: int) -> float:
    """To divide by, also if the whole film is left out."""
    return figures.selection.durations[film] or 1.0


def _clock_ticks(axes: Axes, longest: float) -> None:
    ticks = range(0, int(longest) + 1, tick_seconds(longest / _MOST_TICKS))
    axes.set_xticks(ticks, [clock_text(tick) for tick in ticks])
    axes.set_xlabel("Hours, minutes and seconds" if ticks[-1] >= 3600 else "Minutes and seconds", size=7, color=SOFT)


def _film_ticks(axes: Axes, figures: Figures, places: Sequence[float], is_roomy: bool) -> None:
    """As many names as have room."""
    least = 0 if is_roomy else axes.get_xlim()[1] / (_MOST_FILM_LABELS + 1)
    ticks: dict[float, str] = {}
    for film, place in zip(figures.selection.films.values(), places, strict=True):
        if not ticks or place - next(reversed(ticks)) >= least:
            ticks[place] = label(film.stem, ceil(64 / len(places)) if is_roomy else 22)
    slant: dict[str, Any] = {} if is_roomy else {"rotation": 45, "ha": "right", "rotation_mode": "anchor"}
    axes.set_xticks(list(ticks), list(ticks.values()), **slant)


def _colour(group: Group) -> str:
    return BLUES[0] if group.is_person or group.kind == "value" else GREY


def _title(words: str, figures: Figures) -> str:
    return f"{words}, by {figures.by}" if figures.by else words


def _notes(figures: Figures, has_intervals: bool = False) -> list[str]:
    frames = figures.sample.count()
    audit = f"The 95% intervals are from an audit of {counted(frames, 'random frame')}." if frames else "Not audited."
    return [audit if has_intervals else "", *group_notes(figures), *cautions(figures)]


def _told(row: Mapping[str, Any]) -> str:
    """A row in words, for a tooltip."""
    where = f" in {row['film']}" if "film" in row else ""
    words = f"{row['group']}{where}: {duration_text(row['screen_time'])}, {row['screen_share']:.1%}"
    if row["audit_frames"]:
        words += f"\nAudited: {duration_text(row['audited_low'])} to {duration_text(row['audited_high'])}"
    return words
