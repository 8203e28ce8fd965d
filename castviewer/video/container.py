"""Opening a film file, and nothing but that file."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

import av
from av.container import InputContainer
from av.stream import Disposition
from av.video.stream import VideoStream

from castviewer.errors import CastviewerError

# FFmpeg reads through our file object and may open nothing itself, so a playlist reaches no file or URL.
_NO_PROTOCOLS = {"protocol_whitelist": "none"}
_READ_BYTES = 1 << 17
_TEXT_CODECS = {"ansi", "bintext", "idf", "xbin"}  # FFmpeg offers to show text files as video
_CAMERA_RAW = {
    ".braw": "Blackmagic RAW",
    ".r3d": "REDCODE RAW",
    ".ari": "ARRIRAW",
    ".arx": "ARRIRAW",
    ".crm": "Canon Cinema RAW Light",
    ".nev": "Nikon N-RAW",
}


@contextmanager
def open_container(path: Path) -> Iterator[InputContainer]:
    if raw := _CAMERA_RAW.get(path.suffix.lower()):
        raise CastviewerError(f"{path.name} is {raw}, which cannot be decoded here: open its proxy instead.")
    with ExitStack() as stack:
        try:
            file = stack.enter_context(path.open("rb", buffering=0))
            if path.stat().st_size == 0:
                raise CastviewerError(f"{path.name} is empty.")
        except FileNotFoundError:
            raise CastviewerError(f"{path} does not exist.") from None
        except OSError as error:
            raise CastviewerError(f"{path} cannot be read: {error.strerror}.") from error
        try:
            container = av.open(
                file, "r", container_options=_NO_PROTOCOLS, metadata_errors="replace", buffer_size=_READ_BYTES
            )
        except (av.FFmpegError, OSError) as error:
            raise CastviewerError(f"{path.name} is not a film, or is too damaged to open.") from error
        yield stack.enter_context(container)


def picture_stream(container: InputContainer, path: Path) -> VideoStream:
    """The film's main picture: not cover art; the default stream, then the largest."""
    streams = [stream for stream in container.streams.video if not stream.disposition & Disposition.attached_pic]
    if not streams and container.streams.audio:
        raise CastviewerError(f"{path.name} has sound but no picture.")
    decodable = [stream for stream in streams if stream.codec_context is not None]
    if streams and not decodable:
        raise CastviewerError(f"{path.name} is in a format that cannot be decoded here: open its proxy instead.")
    if not decodable or decodable[0].codec_context.name in _TEXT_CODECS:
        raise CastviewerError(f"{path.name} is not a film.")
    return max(decodable, key=lambda s: (bool(s.disposition & Disposition.default), s.width * s.height))
