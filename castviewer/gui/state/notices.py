"""Things to tell the user without stopping them."""

from collections.abc import Callable
from traceback import format_exception
from typing import NamedTuple

from PySide6.QtCore import QObject, Signal

from castviewer.common.log import log
from castviewer.errors import CastviewerError, NeedsNewScan, unexpected

Offer = tuple[str, Callable[[], object]]
"""A button's words, and what it does."""

NEW_SCAN = "new scan"
"""The topic of every notice that offers Analyse Again."""


class Notice(NamedTuple):
    text: str
    is_error: bool = False
    details: str = ""  # to copy into a bug report
    offer: Offer | None = None
    topic: str = ""  # a notice replaces an earlier one on its topic


class Notices(QObject):
    posted = Signal(object)
    withdrawn = Signal(str)
    cleared = Signal()
    new_scan_asked = Signal()

    def tell(self, text: str, offer: Offer | None = None, topic: str = "") -> None:
        self.posted.emit(Notice(text, offer=offer, topic=topic or text))

    def offer_new_scan(self, reason: str) -> None:
        self.tell(reason, ("Analyse Again", self.new_scan_asked.emit), NEW_SCAN)

    def report(self, error: BaseException) -> None:
        """Show an error: in its own words if it was written for people, else plainly, with details to copy."""
        log.error("%s", error, exc_info=error)
        if isinstance(error, NeedsNewScan):
            self.offer_new_scan(str(error))
        elif isinstance(error, CastviewerError):
            self.posted.emit(Notice(str(error), is_error=True, topic=str(error)))
        else:
            text = unexpected(error)
            self.posted.emit(Notice(text, is_error=True, details="".join(format_exception(error)), topic=text))
