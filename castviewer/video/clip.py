"""What a film file is like, beyond its size and length. A project keeps it, for when the drive is unplugged."""

import json
from collections.abc import Sequence
from fractions import Fraction
from typing import Any, NamedTuple


class Sound(NamedTuple):
    channels: int
    sample_rate: int


class Framing(NamedTuple):
    """Which picture in the file is the film. The default is the one that any player shows."""

    stream: int | None = None
    halves: tuple[int, int] = (1, 1)  # across and down: 3D stores an eye in each, and the first is used
    is_squeezed: bool = False  # that eye is shown in the shape of the whole frame
    quarter_turns: int = 0  # clockwise, beyond what the file's tag says
    is_joined: bool = False  # it goes on in the file's later parts, as a DVD title does

    @property
    def whole(self) -> "Framing":
        """With both eyes, and unturned."""
        return Framing(self.stream, is_joined=self.is_joined)


AS_PLAYED = Framing()


class Layout(NamedTuple):
    """The picture as the file stores it, turned as the file says."""

    width: int
    height: int
    pixel_shape: tuple[int, int] = (1, 1)  # its width to its height
    first_field: str = ""  # "upper" or "lower" if it is interlaced
    delay: float = 0.0  # the time that a player shows at the first frame

    @classmethod
    def from_row(cls, row: Sequence[Any]) -> "Layout":
        """As JSON gives it back."""
        width, height, (across, down), first_field, delay = row
        return cls(width, height, (across, down), first_field, delay)


class Part(NamedTuple):
    """One file of a joined film, as a program that opens it alone will find it."""

    number: int  # among the film's files, from 0
    name: str
    start: float  # when in the film its first picture comes
    end: float  # and its last whole one ends
    timecode: str
    delay: float  # as in `Layout`


class Clip(NamedTuple):
    rate: Fraction  # frames a second, exactly
    timecode: str  # of the first frame, as the file gives it: ";" marks drop-frame, and empty is none
    sounds: tuple[Sound, ...]  # one for each sound stream
    framing: Framing = AS_PLAYED
    layout: Layout | None = None  # 0.1.0 did not store it
    parts: tuple[Part, ...] = ()  # of a joined film, unless its files cannot be opened alone

    def to_json(self) -> str:
        return json.dumps(self._asdict() | {"rate": str(self.rate)})

    @classmethod
    def from_json(cls, text: str) -> "Clip":
        stored = json.loads(text)
        sounds = tuple(Sound(*sound) for sound in stored["sounds"])
        stream, halves, *rest = stored.get("framing", AS_PLAYED)
        framing = Framing(stream, tuple(halves), *rest)
        layout = Layout.from_row(stored["layout"]) if stored.get("layout") else None
        parts = tuple(Part(*part) for part in stored.get("parts", ()))
        return cls(Fraction(stored["rate"]), stored["timecode"], sounds, framing, layout, parts)
