"""The timecode of a film's first frame, counted at the picture's rate."""

import re
from itertools import islice, takewhile
from pathlib import Path

from av.container import InputContainer
from av.video.stream import VideoStream

from castviewer.video.container import first_frame, read_packets
from castviewer.video.fragments import boxes
from castviewer.video.index import Index
from castviewer.video.parts import open_file

_TIMECODE = re.compile(r"(\d\d?)[:;](\d\d)[:;](\d\d)([:;.])(\d{2,3})")
_FASTEST_SMPTE = 30  # SMPTE 12M has no room for more frames a second, so above that it counts pairs
_MOST_HEADER_BYTES = 1 << 25
_QUICKTIME_TRACK = re.compile(rb"stsd.{12}tmcd.{16}(.{4})(.{4})", re.DOTALL)  # ticks to a second, and to a frame
_MXF_TRACK = re.compile(rb"\x0d\x01\x01\x01\x01\x01\x14\x00.{0,128}?\x15\x02\x00\x02(..)", re.DOTALL)
_MXF_HEADER_BYTES = 1 << 20
# Where a DV frame has its subcode packs: in ten sequences, two blocks of six.
_DV_PACKS = [12000 * sequence + block + 8 * pack for sequence in range(10) for block in (86, 166) for pack in range(6)]
_DV_TIMECODE_PACK = 0x13


def read_timecode(container: InputContainer, stream: VideoStream, index: Index, path: Path) -> str:
    """From the container's tags, or else from inside a DV or MPEG-2 stream. Empty if there is none."""
    base = round(index.rate)
    smpte_base = base // -(-base // _FASTEST_SMPTE) if base else 0
    # QuickTime tags the picture or a timecode track, and MXF and Matroska the whole file.
    for tags in (stream.metadata, container.metadata, *(each.metadata for each in container.streams)):
        for text in (text for tag, text in tags.items() if tag.lower() == "timecode"):
            is_sony = tags.get("handler_name") == "Timed Metadata Media Handler"
            return _counted_at(base, text, smpte_base if is_sony else _track_base(container, path) or base)
    if stream.codec_context.name == "dvvideo":
        packet = b"".join(map(bytes, islice(read_packets(container, stream), 1)))
        return _counted_at(base, _dv_timecode(packet, may_drop=base % 30 == 0), smpte_base)
    if stream.codec_context.name == "mpeg2video" and (frame := first_frame(container, stream)):
        # A group of pictures is stamped with its earliest frame, which may need the group before and never be shown.
        unshown = takewhile(lambda number: number < 0, index.frames[index.keyframes[0].packet + 1 :])
        return _counted_at(base, frame.metadata.get("timecode", ""), base, later=len(list(unshown)))
    return ""


def _counted_at(base: int, text: str, own_base: int, later: int = 0) -> str:
    """A timecode that counts `own_base` frames a second as one that counts `base`, and that many frames later."""
    match = _TIMECODE.fullmatch(text.strip())
    if not match or int(match[5]) >= own_base:
        return text
    hour, minute, second, frame = map(int, match.group(1, 2, 3, 5))
    carried, frame = divmod(frame * base // own_base + later, max(base, 1))
    seconds = hour * 3600 + minute * 60 + second + carried
    if carried and match[4] != ":" and seconds % 60 == 0 and seconds % 600:
        frame += base // 15  # drop-frame skips these numbers
    return f"{seconds // 3600 % 24:02}:{seconds // 60 % 60:02}:{seconds % 60:02}{match[4]}{frame:02}"


def _track_base(container: InputContainer, path: Path) -> int:
    """Frames to a second in a QuickTime or MXF timecode track, which PyAV does not tell; 0 if there is none."""
    with open_file(path) as file:
        if container.format.name == "mxf":
            match = _MXF_TRACK.search(file.read(_MXF_HEADER_BYTES))
            return int.from_bytes(match[1]) if match else 0
        if container.format.name.startswith("mov"):
            for start, end in [(start, end) for kind, start, end in boxes(file) if kind == b"moov"]:
                file.seek(start)
                if match := _QUICKTIME_TRACK.search(file.read(min(end - start, _MOST_HEADER_BYTES))):
                    return round(int.from_bytes(match[1]) / max(int.from_bytes(match[2]), 1))
    return 0


def _dv_timecode(packet: bytes, may_drop: bool) -> str:
    for pack in (packet[at : at + 5] for at in _DV_PACKS):
        if len(pack) == 5 and pack[0] == _DV_TIMECODE_PACK:
            separator = ";" if may_drop and pack[1] & 0x40 else ":"
            text = f"{pack[4] & 0x3F:02x}:{pack[3] & 0x7F:02x}:{pack[2] & 0x7F:02x}{separator}{pack[1] & 0x3F:02x}"
            if _TIMECODE.fullmatch(text):  # binary-coded decimal; all ones where the camera wrote none
                return text
    return ""
