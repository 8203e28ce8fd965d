"""When and where faces were seen, and the two priors that follow from it: speed and shot."""

from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

_DEFAULT_SPEED_SCALE = 0.1  # picture widths per second, where no track has two faces
_MIN_SPEED_SCALE = 0.01


class Sightings:
    """When and where each of n faces was seen (section 4.1, figure 7).

    Parameters
    ----------
    film, shot, track : array_like of int, shape (n,)
        Shots are numbered in order within a film. Tracks of different films differ, whatever their numbers.
    time : array_like, shape (n,)
        In seconds.
    centre : array_like, shape (n, 2)
        x and y, both in picture widths.
    """

    def __init__(self, film: ArrayLike, time: ArrayLike, centre: ArrayLike, shot: ArrayLike, track: ArrayLike) -> None:
        columns = [np.asarray(column, float) for column in (film, time, shot, track)]
        count = columns[0].size
        self.centre = np.asarray(centre, float) if count else np.empty((0, 2))
        if any(column.shape != (count,) for column in columns) or self.centre.shape != (count, 2):
            raise ValueError("Each face needs one film, time, centre (x, y), shot and track.")
        if not all(np.isfinite(column).all() for column in (*columns, self.centre)):
            raise ValueError("Every film, time, centre, shot and track must be a finite number.")
        self.film, self.time, self.shot, numbers = columns
        self.track: np.ndarray = np.unique(np.c_[self.film, numbers], axis=0, return_inverse=True)[1]
        """Renumbered from 0, in order of film and then of the number given."""

    def __len__(self) -> int:
        return len(self.time)

    def subset(self, faces: np.ndarray) -> "Sightings":
        """Select some faces, keeping the speed scale of all.

        Parameters
        ----------
        faces : ndarray of int, shape (m,)
        """
        subset = Sightings(*(column[faces] for column in (self.film, self.time, self.centre, self.shot, self.track)))
        subset.speed_scale = self.speed_scale
        return subset

    @cached_property
    def track_steps(self) -> np.ndarray:
        """The pairs (m, 2) of faces that follow each other in a track."""
        order = np.lexsort((self.time, self.track))
        pairs = np.c_[order[:-1], order[1:]]
        return pairs[self.track[pairs[:, 0]] == self.track[pairs[:, 1]]]

    @cached_property
    def speed_scale(self) -> float:
        """s₀: the speed, in picture widths per second, that 95% of steps within a track stay below."""
        speeds = self._speeds(self.track_steps)
        speeds = speeds[np.isfinite(speeds)]
        if not len(speeds):
            return _DEFAULT_SPEED_SCALE
        return max(float(np.quantile(speeds, 0.95)), _MIN_SPEED_SCALE)

    def speed_cost(self, pairs: np.ndarray) -> np.ndarray:
        """E = arctan(s / s₀), with the speed s = ‖p′ − p‖ / |t′ − t| (equation 9).

        Parameters
        ----------
        pairs : ndarray of int, shape (m, 2)

        Returns
        -------
        cost : ndarray, shape (m,)
            π/2 for two faces in one frame, and 0 across films.
        """
        first, second = pairs.T
        comparable = (self.film[first] == self.film[second]) & (first != second)
        return np.arctan(self._speeds(pairs) / self.speed_scale) * comparable

    def shot_cost(self, pairs: np.ndarray) -> np.ndarray:
        """1 for faces in neighbouring shots, as a cut usually turns to somebody else; otherwise 0 (section 4.1).

        Parameters
        ----------
        pairs : ndarray of int, shape (m, 2)

        Returns
        -------
        cost : ndarray, shape (m,)
        """
        first, second = pairs.T
        neighbours = np.abs(self.shot[first] - self.shot[second]) == 1
        return (neighbours & (self.film[first] == self.film[second])).astype(float)

    def _speeds(self, pairs: np.ndarray) -> np.ndarray:
        first, second = pairs.T
        distance = np.linalg.norm(self.centre[first] - self.centre[second], axis=1)
        interval = np.abs(self.time[first] - self.time[second])
        return np.divide(distance, interval, out=np.full(len(pairs), np.inf), where=interval > 0)
