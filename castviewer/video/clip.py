"""What an editing program needs to know of a film file. A project keeps it, for when the drive is unplugged."""

import json
from fractions import Fraction
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:  # reading a project needs no decoder
    from castviewer.video.film import Video

_RATE_TOLERANCE = 3e-4  # a whole rate and its NTSC neighbour are 1e-3 apart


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


def read_clip(video: "Video") -> Clip:
    from castviewer.video.container import open_container

    with open_container(video.path) as container:
        # QuickTime tags the picture or a timecode track, and MXF and Matroska the whole file.
        tags = [container.streams[video.stream].metadata, container.metadata, *(s.metadata for s in container.streams)]
        timecodes = (text for each in tags for tag, text in each.items() if tag.lower() == "timecode")
        codecs = (stream.codec_context for stream in container.streams.audio)
        sounds = tuple(Sound(codec.channels, codec.sample_rate) for codec in codecs if codec and codec.channels)
        return Clip(_exact(video.rate), next(timecodes, ""), sounds)


def _exact(rate: float) -> Fraction:
    """Files round their rate in many ways, such as 2997/125 for 24000/1001."""
    for standard in (Fraction(round(rate)), Fraction(round(rate * 1.001) * 1000, 1001)):
        if abs(standard - rate) < _RATE_TOLERANCE * rate:
            return standard
    return Fraction(rate).limit_denominator(100_000)
