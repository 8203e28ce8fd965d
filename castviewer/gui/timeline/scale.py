"""Which stretch of a film the timeline shows, and where a time falls in it."""

from dataclasses import dataclass
from math import ceil, floor

import numpy as np

_SHORTEST_SECONDS = 1.0
_TICK_SECONDS = (1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 900, 1800, 3600, 7200, 21600)
_TICK_GAP = 72


@dataclass
class Scale:
    duration: float = 1.0
    start: float = 0.0
    span: float = 1.0
    left: float = 0.0  # in pixels
    width: float = 1.0

    def x(self, time: float) -> float:
        return self.left + (time - self.start) / self.span * self.width

    def time(self, x: float) -> float:
        return min(max(self.start + (x - self.left) / self.width * self.span, 0.0), self.duration)

    def pan_to(self, start: float) -> None:
        self.start = min(max(start, 0.0), self.duration - self.span)

    def zoom(self, factor: float, about: float) -> None:
        """Magnify, keeping the time `about` where it is."""
        share = min(max((about - self.start) / self.span, 0.0), 1.0)
        self.span = min(max(self.span / factor, _SHORTEST_SECONDS), self.duration)
        self.pan_to(about - share * self.span)

    def ticks(self) -> range:
        """Round times in view, far enough apart to be labelled."""
        step = next((s for s in _TICK_SECONDS if s / self.span * self.width >= _TICK_GAP), _TICK_SECONDS[-1])
        return range(ceil(self.start / step) * step, floor(self.start + self.span) + 1, step)

    def bars(self, spans: np.ndarray) -> list[list[float]]:
        """The (left, right) of the (start, end) spans in view. Those that would touch are one, so they are few."""
        spans = spans[(spans[:, 1] >= self.start) & (spans[:, 0] <= self.start + self.span)]
        if not len(spans):
            return []
        edges = self.left + np.clip((spans - self.start) / self.span, 0, 1) * self.width
        rights = np.maximum.accumulate(np.maximum(edges[:, 1], edges[:, 0] + 1.5))
        firsts = np.flatnonzero(np.r_[True, edges[1:, 0] > rights[:-1] + 0.5])
        return np.column_stack([edges[firsts, 0], rights[np.r_[firsts[1:] - 1, -1]]]).tolist()
