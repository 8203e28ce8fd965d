"""What a film file is like, beyond its size and length. A project keeps it, for when the drive is unplugged."""

import json
from fractions import Fraction
from typing import NamedTuple


class Sound(NamedTuple):
    channels: int
    sample_rate: int


class Framing(NamedTuple):
    """Which picture in the file is the film. The default is the one that any player shows."""

    stream: int | None = None
    halves: tuple[int, int] = (1, 1)  # across and down: 3D stores an eye in each, and the first is used
    is_squeezed: bool = False  # that eye is shown in the shape of the whole frame
    quarter_turns: int = 0  # clockwise, beyond what the file's tag says


AS_PLAYED = Framing()


class Layout(NamedTuple):
    """The picture as the file stores it, turned as the file says."""

    width: int
    height: int
    pixel_shape: tuple[int, int] = (1, 1)  # its width to its height
    first_field: str = ""  # "upper" or "lower" if it is interlaced
    delay: float = 0.0  # the time that a player shows at the first frame


class Clip(NamedTuple):
    rate: Fraction  # frames a second, exactly
    timecode: str  # of the first frame, as the file gives it: ";" marks drop-frame, and empty is none
    sounds: tuple[Sound, ...]  # one for each sound stream
    framing: Framing = AS_PLAYED
    layout: Layout | None = None  # 0.1.0 did not store it

    def to_json(self) -> str:
        return json.dumps(self._asdict() | {"rate": str(self.rate)})

    @classmethod
    def from_json(cls, text: str) -> "Clip":
        stored = json.loads(text)
        sounds = tuple(Sound(*sound) for sound in stored["sounds"])
        stream, halves, is_squeezed, quarter_turns = stored.get("framing", AS_PLAYED)
        framing = Framing(stream, tuple(halves), is_squeezed, quarter_turns)
        layout = None
        if stored.get("layout"):
            width, height, (across, down), first_field, delay = stored["layout"]
            layout = Layout(width, height, (across, down), first_field, delay)
        return cls(Fraction(stored["rate"]), stored["timecode"], sounds, framing, layout)
