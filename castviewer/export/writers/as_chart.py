"""A chart for print, and the network for Gephi and its like."""

from functools import partial
from io import BytesIO

import networkx as nx

from castviewer.export.figures.charts import chart
from castviewer.export.figures.network import graph
from castviewer.export.figures.tables import Figures
from castviewer.export.formats import DEFAULT_CHART
from castviewer.export.selection import Selection


def render(format: str, selection: Selection) -> bytes:
    choices = selection.choices
    with chart(Figures(selection, choices.by), choices.chart or DEFAULT_CHART) as sheet:
        data = sheet.save(format)
    if sheet.undrawable and format != "svg":
        selection.job.notice(f"This computer has no font for {min(sheet.undrawable)}: install one, or export SVG.")
    return data


svg, pdf, png = (partial(render, format) for format in ("svg", "pdf", "png"))


def graphml(selection: Selection) -> bytes:
    nx.write_graphml(graph(Figures(selection, selection.choices.by)), file := BytesIO())
    return file.getvalue()
