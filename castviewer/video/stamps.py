"""From a file's timestamps to one steady clock. Stamps may be missing, damaged, or from several recordings."""

from bisect import bisect
from typing import NamedTuple

import numpy as np

_PAUSE_SECONDS = 10.0  # FFmpeg's own limit between a pause and a break in a broadcast's clock
_JUMP_SECONDS = 1.0
_MOST_REORDERED = 32  # packets between a frame's decoding and its showing
_MOST_LAG = 4  # packets


class Clock(NamedTuple):
    """What is known of a stream's clock, in its ticks."""

    second: float
    step: float  # from one frame to the next
    has_breaks: bool
    end: float  # by the header or else the sound; 0 if neither says


def filled(stamps: np.ndarray, step: float) -> np.ndarray:
    """Missing stamps go on from the last known one at the usual frame rate."""
    numbers = np.arange(len(stamps))
    last_known = np.maximum.accumulate(np.where(np.isnan(stamps), 0, numbers))
    return np.nan_to_num(stamps[last_known]) + (numbers - last_known) * step


def steadied(pts: np.ndarray, dts: np.ndarray, clock: Clock) -> tuple[np.ndarray, np.ndarray]:
    """Each packet's showing time on a clock without jumps, and what closing the jumps added."""
    offsets = _stray_offsets(dts, clock)
    offsets += _break_offsets(dts + offsets, clock, _PAUSE_SECONDS if clock.has_breaks else np.inf)
    offsets += _overrun_offsets(dts + offsets, clock)
    return _believed(pts + offsets, dts + offsets, clock), offsets


def _stray_offsets(dts: np.ndarray, clock: Clock) -> np.ndarray:
    """A damaged stamp takes a frame, or a container's block of them, away from the clock that the rest keep."""
    offsets, gaps = np.zeros(len(dts)), np.diff(dts, prepend=dts[0]) / clock.second
    if gaps.min() >= -_JUMP_SECONDS:
        return offsets
    longest_pause = _PAUSE_SECONDS if clock.has_breaks else _JUMP_SECONDS
    runs = _runs_in_order(dts, np.flatnonzero(np.abs(gaps) > _JUMP_SECONDS).tolist())
    for (_, first), (stop, _) in zip([(0, 0), *runs], [*runs, (len(dts), 0)], strict=True):
        if first < stop:
            closed = dts[first:stop] + _break_offsets(dts[first:stop], clock, longest_pause)
            shift = dts[first - 1] + clock.step - closed[0] if first else dts[stop] - clock.step - closed[-1]
            offsets[first:stop] = closed + shift - dts[first:stop]
    return offsets


def _runs_in_order(dts: np.ndarray, jumps: list[int]) -> list[tuple[int, int]]:
    """Of the runs of packets between jumps, those that follow one another in time. A longer run is trusted more."""
    kept: list[tuple[int, int]] = []
    for first, stop in sorted(zip([0, *jumps], [*jumps, len(dts)], strict=True), key=lambda run: run[0] - run[1]):
        at = bisect(kept, (first, stop))
        earliest = dts[kept[at - 1][1] - 1] if at else -np.inf
        latest = dts[kept[at][0]] if at < len(kept) else np.inf
        if earliest <= dts[stop - 1] and dts[first] <= latest:
            kept.insert(at, (first, stop))
    # Matroska's decoding stamps are FFmpeg's guess, which lags: the few just after a stray block were part of it.
    strays = [first - before for (first, _), (_, before) in zip(kept, [(0, 0), *kept], strict=False)]
    return [run for run, stray in zip(kept, strays, strict=True) if run[1] - run[0] > min(stray - 1, _MOST_LAG)] or kept


def _break_offsets(dts: np.ndarray, clock: Clock, longest_pause: float) -> np.ndarray:
    """What to add to each stamp so that the clock runs on across its jumps."""
    gaps = np.diff(dts, prepend=dts[0])
    furthest_back = 4 * clock.step if clock.has_breaks else _JUMP_SECONDS * clock.second
    is_jump = (gaps < -furthest_back) | (gaps > longest_pause * clock.second)
    return np.cumsum(np.where(is_jump, clock.step - gaps, 0))


def _overrun_offsets(dts: np.ndarray, clock: Clock) -> np.ndarray:
    """A clock that jumps on for good has paused, unless without the jump the film ends just when it should."""
    gaps = np.diff(dts, prepend=dts[0])
    at = int(gaps.argmax())
    fits = abs(dts[-1] - gaps[at] - clock.end) < _JUMP_SECONDS * clock.second
    is_damage = clock.end and fits and gaps[at] > _PAUSE_SECONDS * clock.second
    return (np.arange(len(dts)) >= at) * (clock.step - gaps[at] if is_damage else 0.0)


def _believed(pts: np.ndarray, dts: np.ndarray, clock: Clock) -> np.ndarray:
    """A frame is shown after it is decoded, and within a few packets. If its stamp says otherwise, it is damaged."""
    slack = _JUMP_SECONDS * clock.second
    end = max(dts[-1] + _PAUSE_SECONDS * clock.second, clock.end)
    if not (clock.has_breaks or clock.end):
        end = np.inf  # the last frames may be held for any time
    latest = np.append(dts, np.full(_MOST_REORDERED, end))[_MOST_REORDERED:]
    return np.where((dts - slack < pts) & (pts < latest + slack), pts, dts)
