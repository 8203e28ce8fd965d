"""Things to tell the user without stopping them."""

from collections.abc import Callable
from traceback import format_exception
from typing import TYPE_CHECKING, NamedTuple

from PySide6.QtCore import QObject, Signal

from castviewer.common.log import log
from castviewer.errors import CastviewerError, NeedsNewScan, unexpected

if TYPE_CHECKING:  # the window shows before the engine has loaded
    from castviewer.api import Remark

Offer = tuple[str, Callable[[], object]]
"""A button's words, and what it does."""

NEW_SCAN = "new scan"
"""The topic of every notice that offers Analyse Again."""
PASSING = "passing"
"""The topic of notices that go when another workspace is shown, which they would only cover."""
_NO_DOWNLOAD = (
    "The face models could not be downloaded. Without them a scan uses the built-in ones, which find fewer faces."
    " Check the connection and retry, or choose a folder that holds them."
)


class Notice(NamedTuple):
    text: str
    is_error: bool = False
    details: str = ""  # to copy into a bug report
    offers: tuple[Offer, ...] = ()
    topic: str = ""  # a notice replaces an earlier one on its topic


class Notices(QObject):
    posted = Signal(object)
    withdrawn = Signal(str)  # a topic, and with it those that start "topic: "
    cleared = Signal()
    new_scan_asked = Signal()
    models_folder_asked = Signal()

    def tell(self, text: str, offer: Offer | None = None, topic: str = "") -> None:
        self.posted.emit(Notice(text, offers=(offer,) if offer else (), topic=topic or text))

    def offer_new_scan(self, reason: str) -> None:
        self.tell(reason, ("Analyse Again", self.new_scan_asked.emit), NEW_SCAN)

    def relay(self, remark: "Remark") -> None:
        """Show a job's notice. Those that speak of the command line are worded for the window."""
        if remark.about == "failed download":
            offers = ("Retry", self.new_scan_asked.emit), ("Choose a Folder…", self.models_folder_asked.emit)
            self.posted.emit(Notice(_NO_DOWNLOAD, details=str(remark), offers=offers, topic=NEW_SCAN))
        elif remark.about == "better models":
            self.offer_new_scan("This project keeps the face models that it began with. There are better ones.")
        elif remark.about != "doubtful names":  # those are shown with their faces
            self.tell(str(remark), topic=f"{remark.about}: {remark}" if remark.about else "")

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
