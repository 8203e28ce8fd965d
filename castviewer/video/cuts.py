"""Finding cuts, to the frame, in a decode that leaves frames out."""

from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain

import cv2
import numpy as np

from castviewer.common.boxes import WHOLE
from castviewer.video.picture import Picture
from castviewer.video.reader import Reader

_THUMBNAIL = (48, 28)
_NOISE = 4.0  # grey levels: keeps the grain of a black frame from counting as contrast
_LEAST_CHANGE = 0.17  # beyond what the motion around it explains
_MOTION_ALLOWANCE = 1.3
_UNRELATED = 0.7  # pictures this different are of different shots, unless the camera is racing
_BLEND_SECONDS = (0.6, 1.2, 2.4)
_BLEND_RESIDUE = 0.17  # of the difference between the two ends
_NEIGHBOURS = 2


@dataclass
class _Step:
    picture: Picture
    thumbnail: np.ndarray
    change: float = 0.0  # since the picture before
    frames: int = 1  # since the picture before


def thumbnail(picture: Picture) -> np.ndarray:
    """Brightness with its level and contrast taken out, so dark scenes count as much as bright ones."""
    grey = picture.grey(WHOLE, *_THUMBNAIL)
    mean, spread = cv2.meanStdDev(grey)
    gain = 1 / (spread.item() + _NOISE)
    return cv2.addWeighted(grey, gain, grey, 0, -gain * mean.item(), dtype=cv2.CV_32F)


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
            step.frames = max(picture.number - last.picture.number, 1)
        yield (last := step)


def _stands_out(step: _Step, window: Iterable[_Step | None]) -> bool:
    others = [other for other in window if other and other is not step]
    motion = sorted(other.change * min(step.frames / other.frames, 2) ** 0.5 for other in others)
    if motion and motion[-1] > _UNRELATED < step.change:
        motion.pop()  # the other end of a very short shot
    return step.change > _LEAST_CHANGE + _MOTION_ALLOWANCE * max(motion, default=0)


def _exact(before: _Step, after: _Step, spare: Reader) -> int:
    for frame in range(before.picture.number + 1, after.picture.number):
        between = thumbnail(spare.picture(frame))
        if difference(between, after.thumbnail) < difference(between, before.thumbnail):
            return frame
    return after.picture.number


def dissolves(times: Sequence[float], thumbnails: Sequence[np.ndarray]) -> list[int]:
    """Which of some pictures between two cuts start a shot by a dissolve or a fade.

    In a dissolve, every picture between two unlike ones is a blend of those two. In motion it is not.
    """
    pictures = np.reshape(thumbnails, (len(times), -1))
    found: list[int] = []
    free = 0
    for first in range(len(times)):
        for last in np.searchsorted(times, np.add(times[first], _BLEND_SECONDS)).tolist():
            if first < free or not first + 2 < last < len(times):
                continue
            apart = difference(pictures[first], pictures[last])
            if apart < _UNRELATED or min(pictures[first].std(), pictures[last].std()) < 0.5:
                continue
            ends, between = pictures[[first, last]], pictures[first + 1 : last]
            shares = np.linalg.lstsq(ends.T, between.T)[0].T
            if np.abs(between - shares @ ends).mean(axis=1).max() < _BLEND_RESIDUE * apart:
                found.append(first + 1 + int(np.sum(shares[:, 0] > shares[:, 1])))
                free = last
    return found
