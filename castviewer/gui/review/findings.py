"""The audit's report as a table."""

from PySide6.QtWidgets import QHeaderView, QTreeWidget, QTreeWidgetItem

from castviewer.clock import clock_text
from castviewer.people.review.audit import Finding, Moment, Report

_HEADINGS = ("Person", "In the cast", "Audited", "95% interval", "Frames seen in", "Missed", "Mistaken")
_LISTED_TIMES = 4


class Findings(QTreeWidget):
    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("Audited screen time")
        self.setHeaderLabels(_HEADINGS)
        self.setRootIsDecorated(False)
        self.setUniformRowHeights(True)
        self.setStyleSheet("QTreeView::item { padding: 3px 5px; }")
        self.setSelectionMode(QTreeWidget.SelectionMode.NoSelection)
        self.header().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)

    def show_report(self, report: Report) -> None:
        scrolled = self.verticalScrollBar().value()
        self.clear()
        self.addTopLevelItems([QTreeWidgetItem(_cells(finding, report.frames)) for finding in report.findings])
        self.doItemsLayout()
        self.verticalScrollBar().setValue(scrolled)


def _cells(finding: Finding, frames: int) -> list[str]:
    listed = [finding.person.name, f"{finding.person.screen_time:,.1f} s"]
    seconds, low, high = finding.screen_time
    audited = [f"{seconds:,.1f} s", f"{low:,.1f} – {high:,.1f} s", f"{finding.seen} of {frames}"]
    return [*listed, *audited, _times(finding.missed), _times(finding.mistaken)] if frames else listed


def _times(moments: tuple[Moment, ...]) -> str:
    times = ", ".join(clock_text(moment.time) for moment in sorted(moments)[:_LISTED_TIMES])
    return f"{len(moments)}, at {times}{'…' if len(moments) > _LISTED_TIMES else ''}" if moments else "0"
