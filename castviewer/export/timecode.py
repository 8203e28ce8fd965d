"""From seconds to a clip's frames and SMPTE timecodes."""

import re
from fractions import Fraction
from math import ceil
from typing import NamedTuple

from castviewer.video.clip import Clip

_SLACK_FRAMES = 0.2  # Matroska rounds every time to a millisecond
_TIMECODE = re.compile(r"([01]?\d|2[0-3])[:;]([0-5]\d)[:;]([0-5]\d)([:;.])(\d{2,3})")


class Clock(NamedTuple):
    rate: Fraction
    is_drop_frame: bool = False
    start: int = 0  # the first frame's timecode, in frames from midnight

    @classmethod
    def of(cls, clip: Clip) -> "Clock":
        """A clip with no usable timecode starts at zero, as it does in an editing program."""
        return cls.starting_at(clip.timecode, clip.rate) or cls(clip.rate)

    @classmethod
    def starting_at(cls, timecode: str, rate: Fraction) -> "Clock | None":
        """None if that is not a timecode at this rate."""
        match = _TIMECODE.fullmatch(timecode.strip())
        if not match:
            return None
        hour, minute, second, frame = map(int, match.group(1, 2, 3, 5))
        clock = cls(rate, match[4] != ":" and rate % Fraction(30_000, 1001) == 0)
        if frame >= clock.base:
            return None
        minutes = hour * 60 + minute
        start = (minutes * 60 + second) * clock.base + frame - clock._dropped * (minutes - minutes // 10)
        return clock._replace(start=start)

    def timeline(self, rate: Fraction) -> "Clock":
        """That of a timeline for this clip, which starts at one hour."""
        return Clock.starting_at(f"01:00:00{';' if self.is_drop_frame else ':'}00", rate) or self

    @property
    def base(self) -> int:
        """Frames in a second of timecode."""
        return max(round(self.rate), 1)

    def frame(self, seconds: float) -> int:
        """The first frame that starts at or after this time."""
        return ceil(seconds * self.rate.numerator / self.rate.denominator - _SLACK_FRAMES)

    def frames(self, start: float, end: float) -> range:
        """The frames of a span of seconds: at least one."""
        first = self.frame(start)
        return range(first, max(self.frame(end), first + 1))

    def timecode(self, frame: int) -> str:
        """Of the clip's frame with that number."""
        minute_length = 60 * self.base - self._dropped
        tens, rest = divmod(self.start + frame, 10 * minute_length + self._dropped)
        short_minutes = 9 * tens + max(rest - self._dropped, 0) // minute_length
        seconds, frames = divmod(self.start + frame + self._dropped * short_minutes, self.base)
        separator = ";" if self.is_drop_frame else ":"
        return f"{seconds // 3600 % 24:02}:{seconds // 60 % 60:02}:{seconds % 60:02}{separator}{frames:02}"

    def in_and_out(self, frames: range) -> tuple[str, str]:
        """As in an editing program, the out point is the first frame after them."""
        return self.timecode(frames.start), self.timecode(frames.stop)

    @property
    def _dropped(self) -> int:
        """How many numbers are skipped at the start of nine minutes in ten."""
        return self.base // 15 if self.is_drop_frame else 0
