"""How a file stores its picture, as other programs will find it."""

from fractions import Fraction
from pathlib import Path

import av
from av.container import InputContainer
from av.video.stream import VideoStream

from castviewer.video.clip import Framing, Layout
from castviewer.video.container import first_frame, has_breaks, open_container, picture_stream

_LOWER_FIRST = (3, 5)  # FFmpeg's numbers for field orders
_UPPER_FIRST = (2, 4)


def read_layout(path: Path, framing: Framing) -> Layout | None:
    with open_container(path, framing.is_joined) as container:
        return first_frame_and_layout(container, picture_stream(container, path, framing.stream))[1]


def first_frame_and_layout(
    container: InputContainer, stream: VideoStream
) -> tuple[av.VideoFrame, Layout] | tuple[None, None]:
    codec = stream.codec_context
    order = codec.field_order
    if (frame := first_frame(container, stream)) is None:
        return None, None
    first_field = "lower" if order in _LOWER_FIRST else "upper" if order in _UPPER_FIRST else ""
    if frame.interlaced_frame and not first_field:
        first_field = "lower" if codec.name == "dvvideo" else "upper"
    delay = frame.time or 0.0
    if has_breaks(container):  # a broadcast's clock starts anywhere, so players count from the recording's start
        delay -= (container.start_time or 0) / av.time_base
    size, shape = (frame.width, frame.height), (stream.sample_aspect_ratio or Fraction(1)).as_integer_ratio()
    if frame.rotation % 180:
        size, shape = size[::-1], shape[::-1]
    return frame, Layout(*size, shape, first_field, round(max(delay, 0.0), 6))
