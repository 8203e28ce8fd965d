"""Finding cuts, to the frame, in a decode that leaves frames out."""

from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain

import cv2
import numpy as np

from castviewer.boxes import WHOLE
from castviewer.video.picture import Picture
from castviewer.video.reader import Reader

_THUMBNAIL = (48, 28)
_NOISE = 4.0  # grey levels: keeps the grain of a black frame from counting as contrast
_LEAST_CHANGE = 0.16
_SURGE = 2.2  # how many times its neighbours' change a cut must be
_NEIGHBOURS = 2


@dataclass
class _Step:
    picture: Picture
    thumbnail: np.ndarray
    change: float = 0.0  # since the picture before
    pace: float = 0.0  # the same, allowing for the frames left out


def thumbnail(picture: Picture) -> np.ndarray:
    """Brightness with its level and contrast taken out, so dark scenes count as much as bright ones."""
    grey = picture.grey(WHOLE, *_THUMBNAIL)
    mean, spread = cv2.meanStdDev(grey)
    return np.multiply(grey - np.float32(mean[0, 0]), np.float32(1 / (spread[0, 0] + _NOISE)))


def difference(one: np.ndarray, other: np.ndarray) -> float:
    """Between thumbnails: 0 for the same picture, about 1 for unrelated ones."""
    return cv2.norm(one, other, cv2.NORM_L1) / one.size


def with_cuts(pictures: Iterable[Picture], spare: Reader) -> Iterator[tuple[Picture, np.ndarray, int | None]]:
    """Each picture, its thumbnail, and the frame at which a shot has started since the picture before.

    `spare` decodes the frames left out, when a cut falls among them.
    """
    window: deque[_Step | None] = deque([None] * (2 * _NEIGHBOURS), maxlen=2 * _NEIGHBOURS + 1)
    for step in chain(_steps(pictures), [None] * _NEIGHBOURS):
        window.append(step)
        before, middle = window[_NEIGHBOURS - 1], window[_NEIGHBOURS]
        if middle is None:
            continue
        is_cut = before and middle.change > _LEAST_CHANGE and _stands_out(middle, window)
        yield middle.picture, middle.thumbnail, _exact(before, middle, spare) if before and is_cut else None


def _steps(pictures: Iterable[Picture]) -> Iterator[_Step]:
    last = None
    for picture in pictures:
        step = _Step(picture, thumbnail(picture))
        if last:
            step.change = difference(last.thumbnail, step.thumbnail)
            step.pace = step.change / max(picture.number - last.picture.number, 1) ** 0.5
        yield (last := step)


def _stands_out(step: _Step, window: Iterable[_Step | None]) -> bool:
    # The second highest, so that a flash frame or a repeated frame nearby hides no cut and makes none.
    paces = sorted(other.pace for other in window if other and other is not step and other.change)
    return not paces or step.pace > _SURGE * paces[max(len(paces) - 2, 0)]


def _exact(before: _Step, after: _Step, spare: Reader) -> int:
    for frame in range(before.picture.number + 1, after.picture.number):
        between = thumbnail(spare.picture(frame))
        if difference(between, after.thumbnail) < difference(between, before.thumbnail):
            return frame
    return after.picture.number
