"""Things to tell the user without stopping them."""

from collections.abc import Callable
from traceback import format_exception
from typing import NamedTuple

from PySide6.QtCore import QObject, Signal

from castviewer.errors import CastviewerError, unexpected
from castviewer.log import log


class Notice(NamedTuple):
    text: str
    is_error: bool = False
    details: str = ""  # to copy into a bug report
    offer: tuple[str, Callable[[], object]] | None = None  # a button's words, and what it does
    topic: str = ""  # a notice replaces an earlier one on its topic


class Notices(QObject):
    posted = Signal(object)
    withdrawn = Signal(str)
    cleared = Signal()

    def tell(self, text: str, offer: tuple[str, Callable[[], object]] | None = None, topic: str = "") -> None:
        log.info(text)
        self.posted.emit(Notice(text, offer=offer, topic=topic or text))

    def report(self, error: BaseException) -> None:
        """Show an error: in its own words if it was written for people, else plainly, with details to copy."""
        log.error("%s", error, exc_info=error)
        if isinstance(error, CastviewerError):
            text, details = str(error), ""
        else:
            text, details = unexpected(error), "".join(format_exception(error))
        self.posted.emit(Notice(text, is_error=True, details=details, topic=text))
