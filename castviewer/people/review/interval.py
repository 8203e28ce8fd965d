"""True screen time from a sample of frames, with a 95% interval."""

from math import hypot
from typing import NamedTuple

_TAIL = 0.025


class Tally(NamedTuple):
    """Part of the film, the frames dealt in it, and in how many of those the cast was wrong."""

    seconds: float
    frames: int
    wrong: int


class Estimate(NamedTuple):
    seconds: float
    low: float
    high: float


def estimate(inside: Tally, outside: Tally) -> Estimate:
    """The time `inside` the person's tracks, less that mistaken, plus that missed `outside` them.

    The two intervals are joined by recovering each side's variance (MOVER), which suits errors that are rare.
    """
    mistaken, missed = _wrong_seconds(inside), _wrong_seconds(outside)
    seconds = inside.seconds - mistaken.seconds + missed.seconds
    below = hypot(mistaken.high - mistaken.seconds, missed.seconds - missed.low)
    above = hypot(mistaken.seconds - mistaken.low, missed.high - missed.seconds)
    return Estimate(seconds, max(seconds - below, 0.0), seconds + above)


def _wrong_seconds(tally: Tally) -> Estimate:
    """With Clopper and Pearson's interval."""
    from scipy.special import betaincinv  # an export without an audit does not wait for it

    seconds, frames, wrong = tally
    low = betaincinv(wrong, frames - wrong + 1, _TAIL) if wrong else 0
    high = betaincinv(wrong + 1, frames - wrong, 1 - _TAIL) if wrong < frames else 1
    return Estimate(seconds * wrong / max(frames, 1), seconds * float(low), seconds * float(high))
