"""Watching and stopping a long piece of work."""

from collections.abc import Callable, Sequence
from threading import Event
from time import monotonic
from typing import Literal, NamedTuple

import numpy as np

from castviewer.errors import Cancelled

_SETTLING_SECONDS = 1.0  # an estimate made sooner is noise

About = Literal["", "failed download", "better models", "unfinished scan", "doubtful names"]


class Progress(NamedTuple):
    stage: str
    share: float  # of this stage, 0 to 1
    seconds_left: float | None


class Lead(NamedTuple):
    """Somebody who is probably among the most seen in a film that is still being scanned."""

    film: int
    time: float  # of their portrait
    crop: np.ndarray  # BGR


class Remark(str):
    """A notice's text, with what it is about for a caller that can offer a remedy."""

    about: About = ""


class Job:
    """Hand one to a long call. The callbacks run on the working threads; any thread may `cancel`."""

    def __init__(
        self, on_progress: Callable[[Progress], None] | None = None, on_notice: Callable[[Remark], None] | None = None
    ) -> None:
        self.notices: list[str] = []
        self.leads: Sequence[Lead] = ()  # set early in a live analysis of a long film
        self._on_progress = on_progress
        self._on_notice = on_notice
        self._cancelled = Event()

    def cancel(self) -> None:
        self._cancelled.set()

    def check(self) -> None:
        if self._cancelled.is_set():
            raise Cancelled

    def notice(self, text: str, about: About = "") -> None:
        """Tell the user something that does not stop the work."""
        remark = Remark(text)
        remark.about = about
        self.notices.append(remark)
        if self._on_notice:
            self._on_notice(remark)

    def stage(self, name: str, already: float = 0.0) -> Callable[[float], None]:
        """Start a stage, of which the share `already` is done. Gives the function that reports its progress."""
        started = monotonic()

        def report(share: float) -> None:
            self.check()
            elapsed = monotonic() - started
            settled = elapsed > _SETTLING_SECONDS and share > already
            if self._on_progress:
                left = elapsed * (1 - share) / (share - already) if settled else None
                self._on_progress(Progress(name, share, left))

        report(already)
        return report
