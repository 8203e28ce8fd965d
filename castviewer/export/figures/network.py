"""Who is with whom, as a graph and as a chart. On a circle no name can cover another."""

from collections import Counter
from itertools import pairwise
from math import degrees, sqrt, tau
from typing import Any

import networkx as nx
import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.lines import Line2D

from castviewer.common.wording import duration_text
from castviewer.export.figures.sheet import BLUES, GREY, INK, SOFT, Sheet, label
from castviewer.export.figures.tables import Figures, field_headings
from castviewer.export.figures.wording import TOGETHER_TIME, cautions, covered
from castviewer.export.text import plain

_MOST_PEOPLE = 30
_MOST_UPRIGHT = 12  # with more, names run outwards
_THICKEST = 5.0  # points
_MOST_INK = 100.0  # all the lines' widths together, so that a close-knit cast is not a blot
_MARKS = (("o", "#0072b2"), ("s", "#e69f00"), ("^", "#009e73"), ("D", "#cc79a7"), ("v", "#56b4e9"), ("P", "#d55e00"))
"""Okabe and Ito's colours, each with a shape for grey print."""


def graph(figures: Figures) -> nx.Graph:
    """Nodes are ids, and hold the table's columns and the person's role and fields."""
    people = nx.Graph()
    for row, person in zip(figures.network.rows, figures.selection.people, strict=True):
        texts = {"label": row["name"], "role": person.role}
        fields = dict(zip(field_headings(person.fields, row | texts), person.fields.values(), strict=True))
        cells = {key: plain(cell) if isinstance(cell, str) else cell for key, cell in (row | texts | fields).items()}
        people.add_nodes_from([(person.id, {key: cell for key, cell in cells.items() if key != "id" and cell != ""})])
    people.add_weighted_edges_from((tie["id"], tie["other_id"], tie["shared_time"]) for tie in figures.ties.rows)
    return people


def draw_network(sheet: Sheet, figures: Figures) -> None:
    table, together = figures.network, figures.selection.choices.together
    rows = {row["id"]: row for row in table.rows[:_MOST_PEOPLE]}
    ties = [
        (tie, subject)
        for tie, subject in zip(figures.ties.rows, figures.ties.subjects, strict=True)
        if tie["id"] in rows and tie["other_id"] in rows
    ][::-1]
    longest = ties[-1][0]["shared_time"] if ties else 0
    hidden = len(table.rows) - len(rows)
    notes = [
        f"A line's width is {TOGETHER_TIME[together]}, at most {duration_text(longest)}." if ties else "Nobody meets.",
        "A mark's area is screen time. Under each name: degree (people met) and betweenness centrality.",
        f"The {hidden:,} people with less screen time are not drawn, but count in both." if hidden else "",
        *cautions(figures),
    ]
    is_upright = len(rows) <= _MOST_UPRIGHT
    height = (3.0 if len(rows) < 6 else 4.2) if is_upright else 6.8
    sheet.start(f"Who shares a {together} with whom", covered(figures), notes, height)
    axes = sheet.figure.subplots()
    reach = (height / 2) / (height / 2 - 0.55) if is_upright else 1.8
    axes.set(xlim=(-reach * 6.8 / height, reach * 6.8 / height), ylim=(-reach, reach), aspect="equal")
    axes.set_axis_off()
    order = _around(list(rows), [tie for tie, _ in ties])
    angles = {id: tau / 4 - tau * place / len(order) for place, id in enumerate(order)}
    places = {id: np.array([np.cos(angle), np.sin(angle)]) for id, angle in angles.items()}
    lines = [_arc(places[tie["id"]], places[tie["other_id"]]) for tie, _ in ties]
    weights = np.array([tie["shared_time"] / longest for tie, _ in ties])
    inks = [(0.16, 0.25, 0.38, 0.16 + 0.6 * sqrt(weight)) for weight in weights]
    thickest = min(_THICKEST, _MOST_INK / max(weights.sum(), 1))
    axes.add_collection(LineCollection(lines, linewidths=np.maximum(thickest * weights, 0.25), colors=inks))
    for line, (tie, subject) in zip(lines, ties, strict=True):
        words = f"{tie['name']} and {tie['other_name']}: {duration_text(tie['shared_time'])}"
        for piece in pairwise(line[::4]):
            sheet.spot(axes, np.ravel(piece).tolist(), words, subject, is_line=True)
    marks = _marks(sheet, axes, figures, list(rows.values()))
    for row, subject in zip(rows.values(), table.subjects, strict=False):
        place, (shape, colour) = places[row["id"]], marks[row["group"]]
        side = max(18 * sqrt(row["screen_time"] / (table.rows[0]["screen_time"] or 1)), 3)
        axes.plot(*place, marker=shape, markersize=side, color=colour, markeredgecolor=INK, markeredgewidth=0.5)
        _name(axes, row, angles[row["id"]], is_upright)
        words = f"{row['name']}: degree {row['degree']}, betweenness {row['betweenness_centrality']:.2f}"
        for out in (1, 1.17, 1.34):
            sheet.spot(axes, [*(out * place - 0.09), *(out * place + 0.09)], words, subject)


def _arc(start: np.ndarray, end: np.ndarray) -> np.ndarray:
    """Bent towards the middle, so that a tie between neighbours is not hidden by their marks."""
    along = np.linspace(0, 1, 17)[:, None]
    return (1 - along) ** 2 * start + 2 * along * (1 - along) * 0.3 * (start + end) + along**2 * end


def _around(people: list[int], ties: list[dict[str, Any]]) -> list[int]:
    """Those who are much together sit side by side."""
    met = nx.Graph()
    met.add_nodes_from(people)
    met.add_weighted_edges_from((tie["id"], tie["other_id"], tie["shared_time"]) for tie in ties)
    circles = nx.community.greedy_modularity_communities(met, "weight") if ties else [people]
    return [id for circle in circles for id in people if id in circle]


def _marks(sheet: Sheet, axes: Axes, figures: Figures, rows: list[dict[str, Any]]) -> dict[str, tuple[str, str]]:
    """By group, a shape and a colour."""
    if not figures.by:
        return {"": ("o", BLUES[1])}
    drawn = Counter(row["group"] for row in rows)
    values = [group.name for group in figures.visible if group.kind == "value" and group.name in drawn]
    marks = dict(zip(values, _MARKS, strict=False))
    marks |= {
        name: mark for name, mark in (("(no value)", ("X", GREY)), ("(unnamed)", ("o", "white"))) if name in drawn
    }
    listed = marks | ({"(other values)": ("*", GREY)} if drawn.keys() - marks else {})
    entries = [
        (
            Line2D([], [], linestyle="", marker=shape, color=colour, markeredgecolor=INK, markeredgewidth=0.5),
            label(name, 16),
        )
        for name, (shape, colour) in listed.items()
    ]
    sheet.legend(axes, entries)
    return dict.fromkeys(drawn, ("*", GREY)) | marks


def _name(axes: Axes, row: dict[str, Any], angle: float, is_upright: bool) -> None:
    out = np.array([np.cos(angle), np.sin(angle)])
    is_left = out[0] < -0.01
    if is_upright:
        side = "center" if abs(out[0]) < 0.1 else "right" if is_left else "left"
        turn, up, start = 0.0, np.array([0, 1]), out * (15, 21)
    else:
        side = "right" if is_left else "left"
        turn, up, start = degrees(angle) + 180 * is_left, np.array([-out[1], out[0]]) * (-1 if is_left else 1), 13 * out
    figures = f"{row['degree']}  ·  {row['betweenness_centrality']:.2f}"
    for words, lift, size, colour in ((label(row["name"], 20), 4, 7.5, INK), (figures, -5, 6.5, SOFT)):
        text: dict[str, Any] = {"ha": side, "va": "center", "rotation": turn, "rotation_mode": "anchor"}
        axes.annotate(words, tuple(out), start + lift * up, textcoords="offset points", size=size, color=colour, **text)
