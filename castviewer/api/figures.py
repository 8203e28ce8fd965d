"""Drawing the charts of `Session.figures`. This loads Matplotlib, so the window imports it on a worker."""

from castviewer.export.figures.charts import chart
from castviewer.export.figures.sheet import Hotspot
from castviewer.export.figures.tables import Figures, Subject, Table
from castviewer.export.figures.wording import methods

__all__ = ["Figures", "Hotspot", "Subject", "Table", "chart", "methods"]
