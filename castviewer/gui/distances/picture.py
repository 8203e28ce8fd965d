"""A matrix made ready to draw. This runs off the window's thread."""

from collections.abc import Sequence
from itertools import groupby
from math import ceil
from typing import NamedTuple

import cv2
import numpy as np

from castviewer.api import Cast, Track
from castviewer.common.wording import clock_text
from castviewer.gui.state.selection import EXTRAS, owner

_SAMPLE_ROWS = 500
_SMALLEST_LEVEL = 400


class Measured(NamedTuple):
    measure: str
    tracks: Sequence[Track]  # by film and time
    matrix: np.ndarray


class Band(NamedTuple):
    """A run of rows that belong to one person."""

    start: int
    stop: int
    person: int
    name: str


class Picture:
    """
    tracks   as ordered, with each id's row in `rows`
    tried    each row's person in the cast that is being tried, if one is
    levels   the shades, 0 to 255 from `low` to `high`: in full, then halved again and again
    """

    def __init__(self, measured: Measured, cast: Cast, by_person: bool, tried: Cast | None = None) -> None:
        self.measured, self.by_person = measured, by_person
        ranks = {person.id: rank for rank, person in enumerate(cast.people)}
        owners = np.array([owner(cast, track.id) for track in measured.tracks])
        self._order = np.argsort([by_person * ranks.get(id, len(ranks)) for id in owners.tolist()], kind="stable")
        self.tracks = [measured.tracks[place] for place in self._order]
        self.rows = {track.id: row for row, track in enumerate(self.tracks)}
        self.tried = [owner(tried, track.id) for track in self.tracks] if tried else []
        self.bands: list[Band] = []
        for person, run in groupby(owners[self._order].tolist()):
            start = self.bands[-1].stop if self.bands else 0
            name = "Extras" if person == EXTRAS else cast.person(person).name
            self.bands.append(Band(start, start + len(list(run)), person, name))
        step = ceil(len(self.tracks) / _SAMPLE_ROWS)
        sample = measured.matrix[::step, ::step]
        self._sorted = np.sort(sample[np.triu_indices(len(sample), 1)])
        low, high = np.quantile(self._sorted, [0.005, 0.995]) if len(self._sorted) else (0, 1)
        self.low, self.high = float(low), float(high if high > low else low + 1)
        self.levels = [self._shades()]
        while (side := len(self.levels[-1])) > _SMALLEST_LEVEL:
            self.levels.append(cv2.resize(self.levels[-1], (side // 2, side // 2), interpolation=cv2.INTER_AREA))

    def pair(self, row: int, column: int) -> "Pair":
        distance = self.measured.matrix[self._order[row], self._order[column]]
        further = 1 - np.searchsorted(self._sorted, distance, "right") / max(len(self._sorted), 1)
        return Pair(self.measured.measure, self.tracks[row], self.tracks[column], float(distance), float(further))

    def time_text(self, row: int) -> str:
        return clock_text(self.tracks[row].start)

    def _shades(self) -> np.ndarray:
        shades = np.empty(self.measured.matrix.shape, np.uint8)
        for start in range(0, len(shades), _SAMPLE_ROWS):
            block = self.measured.matrix[self._order[start : start + _SAMPLE_ROWS]].take(self._order, axis=1)
            shades[start : start + _SAMPLE_ROWS] = np.clip((block - self.low) * (255 / (self.high - self.low)), 0, 255)
        return shades


class Pair(NamedTuple):
    measure: str
    first: Track
    second: Track
    distance: float
    further: float  # the share of pairs that are further apart
