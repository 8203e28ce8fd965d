"""Signs that a file has lost some of its film. FFmpeg only logs these, and plays on."""

from contextlib import suppress

import av
import numpy as np
from av.container import InputContainer
from av.video.stream import VideoStream

_STATES_ITS_LENGTH = ("mov", "matroska", "avi", "asf", "mxf", "flv", "rm")  # of others, FFmpeg guesses it
_LEAST_HOLE_BYTES = 1024
_WRAPPING = 1.1  # what a container may add to a packet's size


def promised_end(container: InputContainer, stream: VideoStream) -> float:
    """When the header says that the film ends, on the file's clock; 0 if it does not say."""
    kind = container.format.name
    if not kind.startswith(_STATES_ITS_LENGTH) or not stream.time_base:
        return 0.0
    if length := stream.frames if kind == "avi" else stream.duration:  # FFmpeg shortens a cut AVI's duration
        return float(((stream.start_time or 0) + length) * stream.time_base)
    with suppress(KeyError, ValueError):
        hours, minutes, seconds = map(float, stream.metadata["DURATION"].split(":"))  # Matroska
        return hours * 3600 + minutes * 60 + seconds
    return (container.duration or 0) / av.time_base


def unexplained_bytes(
    container: InputContainer, positions: np.ndarray, sizes: np.ndarray, other_bytes: np.ndarray
) -> np.ndarray:
    """For each of the picture's packets, whether far more bytes follow it than any stream accounts for."""
    found = np.zeros(len(sizes), bool)
    placed = np.flatnonzero((positions >= 0) & (positions != np.roll(positions, 1)))  # a page's packets share its place
    if len(placed) > 1 and not container.format.name.startswith("mov"):  # whose table lists even ruined packets
        read = (np.cumsum(sizes) - sizes + other_bytes)[placed]
        holes = np.diff(positions[placed]) - _WRAPPING * np.diff(read)
        found[placed[1:] - 1] = holes > max(_LEAST_HOLE_BYTES, 4 * np.quantile(np.abs(holes), 0.9))
    return found
