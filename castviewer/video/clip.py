"""What an editing program needs to know of a film file. A project keeps it, for when the drive is unplugged."""

import json
from fractions import Fraction
from typing import NamedTuple


class Sound(NamedTuple):
    channels: int
    sample_rate: int


class Clip(NamedTuple):
    rate: Fraction  # frames a second, exactly
    timecode: str  # of the first frame, as the file gives it: ";" marks drop-frame, and empty is none
    sounds: tuple[Sound, ...]  # one for each sound stream

    def to_json(self) -> str:
        return json.dumps({"rate": str(self.rate), "timecode": self.timecode, "sounds": self.sounds})

    @classmethod
    def from_json(cls, text: str) -> "Clip":
        stored = json.loads(text)
        return cls(Fraction(stored["rate"]), stored["timecode"], tuple(Sound(*sound) for sound in stored["sounds"]))
