"""Curved sheets, and the few functions that shape and paint them.

Lengths are centimetres. x points right, y up and z out of the face, from the middle of the head at eye level.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

Field = np.ndarray | float  # a value for each point, or one for all


class Sheet(NamedTuple):
    """A grid of points."""

    points: np.ndarray  # (rows, columns, 3)
    paint: np.ndarray  # (rows, columns, 5): linear blue, green and red, gloss, and above 0 where the sheet is there


def sheet(x: Field, y: Field, z: Field, colour: np.ndarray, gloss: Field = 0.0, there: Field = 1.0) -> Sheet:
    points = np.stack(np.broadcast_arrays(x, y, z), axis=-1).astype(np.float32)
    paint = np.empty((*points.shape[:2], 5), np.float32)
    paint[..., :3], paint[..., 3], paint[..., 4] = colour, gloss, there
    return Sheet(points, paint)


def bump(offset: np.ndarray, width: Field) -> np.ndarray:
    return np.exp(-np.minimum((offset / width) ** 2, 30))


def step(offset: np.ndarray, width: float) -> np.ndarray:
    """From 0 below to 1 above."""
    return 0.5 + 0.5 * np.tanh(offset / width)


def curve(at: np.ndarray, places: ArrayLike, values: ArrayLike) -> np.ndarray:
    return np.interp(at, places, values).astype(np.float32)


def mix(colour: np.ndarray, other: np.ndarray, share: np.ndarray) -> None:
    """Paints over `colour`."""
    colour += (other - colour) * np.clip(share, 0, 1)[..., None]


def grid(rows: np.ndarray, columns: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    return rows.astype(np.float32)[:, None], columns.astype(np.float32)[None]
