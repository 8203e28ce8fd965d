"""Finding cuts, to the frame, in a decode that leaves frames out; and dissolves, wipes and fades."""

from bisect import bisect_left
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate, chain, pairwise, product, starmap
from math import ceil, log
from typing import NamedTuple

import cv2
import numpy as np

from castviewer.common.boxes import WHOLE
from castviewer.video.picture import Picture
from castviewer.video.reader import Reader
from castviewer.video.tones import MIDDLE

_THUMBNAIL = (48, 28)
_NOISE = 4.0  # grey levels: keeps the grain of a black frame from counting as contrast
_LEAST_CHANGE = 0.17  # beyond what the motion around it explains
_MOTION_ALLOWANCE = 1.3
_UNRELATED = 0.7  # pictures this different are of different shots, unless the camera is racing
_STEADY = 0.2
_MOVED_RESEMBLANCE = 0.68  # above this, one picture is the other in a whip pan
_NEIGHBOURS = 2

GRADUAL_SECONDS = (0.6, 1.0, 1.5, 2.2)
_LEAST_GRADUAL_CHANGE = 0.5
_MOST_DETOUR, _MOST_DOUBT = 0.8, 0.93  # the first only saves time
_BLANK, _BLANK_PART = 0.5, 0.2  # the spread of a thumbnail, or of a part, that shows nothing
_REACH = (8, 4)  # pixels of a thumbnail
_DETAIL_SIDE, _MATCH_BITS, _SHARED_FEATURES = 384, 64, 12  # unrelated pictures share up to eight by chance


class Sample(NamedTuple):
    frame: int
    time: float
    thumbnail: np.ndarray


@dataclass
class _Step:
    picture: Picture
    sample: Sample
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


def with_cuts(pictures: Iterable[Picture], spare: Reader) -> Iterator[tuple[Picture, Sample, int | None]]:
    """Each picture, its thumbnail, and the frame at which a shot has started since the picture before.

    `spare` decodes the frames left out, when a cut falls among them.
    """
    window: deque[_Step | None] = deque([None] * (2 * _NEIGHBOURS), maxlen=2 * _NEIGHBOURS + 1)
    for step in chain(_steps(pictures, spare), [None] * _NEIGHBOURS):
        window.append(step)
        before, middle = window[_NEIGHBOURS - 1], window[_NEIGHBOURS]
        if middle is None:
            continue
        is_cut = before and middle.change > _LEAST_CHANGE and _stands_out(before, middle, window)
        cut = exact_cut(before.sample, middle.sample, spare) if before and is_cut else None
        yield middle.picture, middle.sample, cut
        del middle.picture  # the window needs only its thumbnail from here on


def _steps(pictures: Iterable[Picture], spare: Reader) -> Iterator[_Step]:
    """Between unrelated pictures, also those that were left out, as they may hold several cuts."""
    last = None
    for picture in pictures:
        step = _step(picture, last)
        if last and step.frames > 1 and step.change > _UNRELATED:
            for between in map(spare.picture, range(last.picture.number + 1, picture.number)):
                if last.picture.number < between.number < picture.number:  # unless it is damaged
                    yield (last := _step(between, last))
            step = _step(picture, last)
        yield (last := step)


def _step(picture: Picture, last: _Step | None) -> _Step:
    step = _Step(picture, Sample(picture.number, picture.time, thumbnail(picture)))
    if last:
        step.change = difference(last.sample.thumbnail, step.sample.thumbnail)
        step.frames = max(picture.number - last.picture.number, 1)
    return step


def _stands_out(before: _Step, step: _Step, window: Iterable[_Step | None]) -> bool:
    others = [other for other in window if other and other is not step]
    motion = sorted(other.change * min(step.frames / other.frames, 2) ** 0.5 for other in others)
    if (
        motion
        and motion[-1] > _UNRELATED < step.change
        and _resemblance(before.sample.thumbnail, step.sample.thumbnail) < _MOVED_RESEMBLANCE
    ):
        # The other ends of very short shots are no motion: one of them, or all if the shots are steady.
        calm = [change for change in motion if change <= _UNRELATED]
        motion = calm if max(calm, default=0) < _STEADY else motion[:-1]
    return step.change > _LEAST_CHANGE + _MOTION_ALLOWANCE * max(motion, default=0)


def exact_cut(before: Sample, after: Sample, spare: Reader) -> int:
    """The first frame that is more like `after` than like `before`."""
    for frame in range(before.frame + 1, after.frame):
        between = thumbnail(spare.picture(frame))
        if difference(between, after.thumbnail) < difference(between, before.thumbnail):
            return frame
    return after.frame


def gradual_cuts(samples: Sequence[Sample], spare: Reader) -> list[int]:
    """Which of a shot's samples, about five a second, start a new one halfway through a dissolve, wipe or fade.

    In those, each pixel goes straight from one picture to an unrelated one. In motion, pixels go to and fro, or else
    the last picture is the first one moved. This also finds the cuts that fast action hides from `with_cuts`.
    """
    times, pictures = [each.time for each in samples], [each.thumbnail for each in samples]
    travelled = [0.0, *accumulate(starmap(difference, pairwise(pictures)))]
    windows = []
    for first, one in enumerate(pictures):
        for last in {bisect_left(times, times[first] + seconds) for seconds in GRADUAL_SECONDS}:
            if first + 2 < last < len(times) and (apart := difference(one, pictures[last])) > _LEAST_GRADUAL_CHANGE:
                detour = log((travelled[last] - travelled[first]) / apart)
                if detour < _MOST_DETOUR and min(one.std(), pictures[last].std()) > _BLANK:
                    windows.append((detour + _resemblance(one, pictures[last]), first, last))
    found, taken = [], set[int]()
    for doubt, first, last in sorted(windows):
        if doubt < _MOST_DOUBT and taken.isdisjoint(range(first, last + 1)):
            taken.update(range(first, last + 1))
            if not _show_one_scene(*(spare.picture(samples[at].frame) for at in (first, last))):
                one, other = pictures[first], pictures[last]
                found.append(first + sum(difference(at, one) < difference(at, other) for at in pictures[first:last]))
    return sorted(found)


def _show_one_scene(*pictures: Picture) -> bool:
    """Whether two pictures share enough ORB features, as after a pan, a flash or a passer-by. Logos are left out."""
    size = _DETAIL_SIDE * min(pictures[0].aspect, 1), _DETAIL_SIDE / max(pictures[0].aspect, 1)
    greys = [cv2.equalizeHist(picture.grey(MIDDLE, *map(ceil, size))) for picture in pictures]
    orb = cv2.ORB.create(fastThreshold=8, edgeThreshold=16)
    (points, features), (other_points, others) = (orb.detectAndCompute(grey, None) for grey in greys)
    if features is None or others is None:
        return False
    matches = cv2.BFMatcher(cv2.NORM_HAMMING, crossCheck=True).match(features, others)
    pairs = [(points[m.queryIdx].pt, other_points[m.trainIdx].pt) for m in matches if m.distance < _MATCH_BITS]
    if len(pairs) < _SHARED_FEATURES:
        return False
    before, after = np.array(pairs, np.float32).swapaxes(0, 1).copy()
    return bool(cv2.estimateAffinePartial2D(before, after, ransacReprojThreshold=5)[1].sum() >= _SHARED_FEATURES)


def _resemblance(one: np.ndarray, other: np.ndarray) -> float:
    """How well the six parts of a thumbnail are found near their places in another, as a mean correlation."""
    width, height = _THUMBNAIL[0] // 3, _THUMBNAIL[1] // 2
    around = cv2.copyMakeBorder(other, _REACH[1], _REACH[1], _REACH[0], _REACH[0], cv2.BORDER_REPLICATE)
    matches = []
    for x, y in product(range(0, 3 * width, width), (0, height)):
        if (part := one[y : y + height, x : x + width]).std() > _BLANK_PART:
            near = around[y : y + height + 2 * _REACH[1], x : x + width + 2 * _REACH[0]]
            matches.append(cv2.matchTemplate(near, part, cv2.TM_CCOEFF_NORMED).max())
    return float(np.mean(matches or [1]))
