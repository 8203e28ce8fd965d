"""What the methods that measure every pair of whole tracks share, on pixels and on feature maps."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from castviewer.errors import CastviewerError
from castviewer.methods import cp
from castviewer.people.methods import MAX_TRACKS
from castviewer.project.records import Track


class ProfilePair(NamedTuple):
    crops: np.ndarray  # (2, side, side) grey: each track's best face, of which the regions are fractions
    why: cp.Explanation


def distances_among(
    wanted: Sequence[Track], measured: Sequence[Track], measure: Callable[[Sequence[Track]], np.ndarray]
) -> np.ndarray:
    """The rows and columns of `wanted` in the matrix of `measured`, which is measured in one order for the cache."""
    if len(measured) > MAX_TRACKS:
        raise CastviewerError(f"This method is limited to {MAX_TRACKS:,} tracks: choose another.")
    measured = sorted(measured, key=lambda track: track.id)
    rows = np.searchsorted([track.id for track in measured], [track.id for track in wanted])
    return measure(measured)[np.ix_(rows, rows)]
