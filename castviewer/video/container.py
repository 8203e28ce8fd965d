"""Opening a film file, and nothing but that file."""

from collections import Counter
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from itertools import chain, islice
from pathlib import Path

import av
from av.container import InputContainer
from av.format import Flags
from av.stream import Disposition, Stream
from av.video.stream import VideoStream

from castviewer.errors import CastviewerError
from castviewer.video.damage import is_cut_short
from castviewer.video.fragments import open_bridged

# FFmpeg reads through our file object and may open nothing itself, so a playlist reaches no file or URL.
_NO_PROTOCOLS = {"protocol_whitelist": "none"}
_READ_BYTES = 1 << 17
_MOST_ERRORS_IN_A_ROW = 100
_PROBE_PACKETS = 1000
_STILLS_RATE = 8  # frames a second: a slower stream beside a much faster one is a set of stills
_TEXT_CODECS = {"ansi", "bintext", "idf", "xbin"}  # FFmpeg offers to show text files as video
CAMERA_RAW = {
    ".braw": "Blackmagic RAW",
    ".r3d": "REDCODE RAW",
    ".ari": "ARRIRAW",
    ".arx": "ARRIRAW",
    ".crm": "Canon Cinema RAW Light",
    ".nev": "Nikon N-RAW",
    ".zraw": "Z CAM ZRAW",
}


@contextmanager
def open_container(path: Path, joined: bool = True, keyframes_only: bool = False) -> Iterator[InputContainer]:
    """FFmpeg decodes a little to learn what the streams are. With `keyframes_only` it decodes no other frame."""
    options = {"skip_frame": "nokey"} if keyframes_only else None
    if raw := CAMERA_RAW.get(path.suffix.lower()):
        raise CastviewerError(f"{path.name} is {raw}, which cannot be decoded here: open its proxy instead.")
    with ExitStack() as stack:
        try:
            file = stack.enter_context(open_bridged(path, joined))
            if path.stat().st_size == 0:
                raise CastviewerError(f"{path.name} is empty.")
        except FileNotFoundError:
            raise CastviewerError(f"{path} does not exist.") from None
        except OSError as error:
            raise CastviewerError(f"{path} cannot be read: {error.strerror}.") from error
        try:
            container = av.open(
                file,
                "r",
                options=options,
                container_options=_NO_PROTOCOLS,
                metadata_errors="replace",
                buffer_size=_READ_BYTES,
            )
        except (av.FFmpegError, OSError) as error:
            if isinstance(error, av.FFmpegError) and is_cut_short(path, joined):
                raise CastviewerError(f"{path.name} is cut short, and what is left cannot be opened.") from error
            raise CastviewerError(f"{path.name} is not a film, or is too damaged to open.") from error
        yield stack.enter_context(container)


def read_packets(container: InputContainer, *streams: Stream) -> Iterator[av.Packet]:
    """The packets of these streams, or of all, from here on and past any damage."""
    errors = 0
    while errors < _MOST_ERRORS_IN_A_ROW:
        try:
            for packet in container.demux(*streams):
                if packet.size:
                    errors = 0
                    yield packet
            return
        except (av.FFmpegError, IndexError):  # PyAV raises the latter when damage looks like a new stream
            errors += 1
        except OSError as error:  # from the disk: the film itself may be whole
            raise CastviewerError(f"{Path(container.name).name} can no longer be read: {error.strerror}.") from error


def has_breaks(container: InputContainer) -> bool:
    """Whether the format's clock may jump, as in MPEG transport and program streams."""
    return Flags.ts_discont in Flags(container.format.flags)


def is_fragmented(container: InputContainer, stream: VideoStream) -> bool:
    """Whether an MP4 has more packets than its header lists."""
    return container.format.name.startswith("mov") and stream.frames < len(stream.index_entries)


def first_frame(container: InputContainer, stream: VideoStream) -> av.VideoFrame | None:
    for packet in chain(islice(read_packets(container, stream), _PROBE_PACKETS), [None]):
        try:
            for frame in stream.decode(packet):
                return frame
        except av.FFmpegError:
            continue
    return None


def picture_stream(container: InputContainer, path: Path, chosen: int | None = None) -> VideoStream:
    """The stream with the `chosen` index, or else the one that a player would show."""
    streams = _picture_streams(container, path)
    return next((stream for stream in streams if stream.index == chosen), streams[0])


def moving_stream(path: Path, joined: bool) -> int | None:
    """The index of the film, if a player would show a track of stills instead, as in a phone's motion photo."""
    with open_container(path, joined, keyframes_only=True) as container:
        streams = _picture_streams(container, path)
        if len(streams) == 1:
            return None
        counts = Counter(packet.stream_index for packet in islice(read_packets(container, *streams), _PROBE_PACKETS))
        [(busiest, most)] = counts.most_common(1) or [(streams[0].index, 0)]
        seconds = most / (picture_stream(container, path, busiest).guessed_rate or 25)
        film = next(stream for stream in streams if counts[stream.index] >= min(most / 2, _STILLS_RATE * seconds))
        return None if film is streams[0] else film.index


def _picture_streams(container: InputContainer, path: Path) -> list[VideoStream]:
    """Without cover art: the default ones first, then the largest."""
    streams = [stream for stream in container.streams.video if not stream.disposition & Disposition.attached_pic]
    if not streams and container.streams.audio:
        raise CastviewerError(f"{path.name} has sound but no picture.")
    decodable = [stream for stream in streams if stream.codec_context is not None]
    if streams and not decodable:
        raise CastviewerError(f"{path.name} is in a format that cannot be decoded here: open its proxy instead.")
    if not decodable or decodable[0].codec_context.name in _TEXT_CODECS:
        raise CastviewerError(f"{path.name} is not a film.")
    return sorted(decodable, key=lambda s: (not s.disposition & Disposition.default, -s.width * s.height))
