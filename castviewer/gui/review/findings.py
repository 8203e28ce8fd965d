"""The audit's report as a table."""

from PySide6.QtWidgets import QTreeWidgetItem

from castviewer.clock import clock_text
from castviewer.gui.widgets.table import Table
from castviewer.people.review.audit import Finding, Moment, Report

_HEADINGS = {
    "Person": "",
    "In the cast": "The screen time of their tracks",
    "Audited": "That time, corrected by what you ticked",
    "95% interval": "Where their true screen time lies. More frames narrow it.",
    "Frames seen in": "The frames in which you ticked them",
    "Missed": "Frames where you saw them and the cast does not have them",
    "Mistaken": "Frames where the cast has them and you did not see them",
}
_LISTED_TIMES = 4


class Findings(Table):
    def __init__(self) -> None:
        super().__init__("Audited screen time", _HEADINGS)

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
