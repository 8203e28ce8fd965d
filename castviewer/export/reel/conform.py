"""Any film's pictures, made to fit one reel: upright, progressive, and of its size and colours."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from fractions import Fraction
from functools import cache
from itertools import groupby
from typing import NamedTuple

import av
from av.filter import Graph

from castviewer.video.film import UPRIGHT, Turn
from castviewer.video.picture import Picture

BT709, UNSTATED, BT601, BT2020 = 1, 2, 6, 9  # FFmpeg's numbers for colour matrices
_MATRICES = {BT709: BT709, 5: BT601, BT601: BT601, BT2020: BT2020, 10: BT2020}
_STANDARD_DEFINITION = 576  # lines
_TURNS: dict[Turn, list[tuple[str, str]]] = {
    UPRIGHT: [],
    (-1, 0, 0, 1): [("hflip", "")],
    (1, 0, 0, -1): [("vflip", "")],
    (-1, 0, 0, -1): [("hflip", ""), ("vflip", "")],
    (0, 1, 1, 0): [("transpose", "cclock_flip")],
    (0, 1, -1, 0): [("transpose", "clock")],
    (0, -1, 1, 0): [("transpose", "cclock")],
    (0, -1, -1, 0): [("transpose", "clock_flip")],
}


class Canvas(NamedTuple):
    """What the reel's frames are like. They are in yuv420p, at video levels."""

    width: int
    height: int
    matrix: int
    tags: tuple[int, int, int]  # the matrix, primaries and curve that the reel states

    @classmethod
    def like(cls, picture: Picture) -> "Canvas":
        """With the film's own colour tags, or lack of them, so that a player shows the reel as it shows the film."""
        width, height = _even(picture.video.width), _even(picture.video.height)
        frame = picture.plain_frame
        if frame is None or frame.format.is_rgb or frame.colorspace not in (UNSTATED, *_MATRICES):
            return cls(width, height, BT709, (BT709, BT709, BT709))
        return cls(width, height, _matrix(frame), (frame.colorspace, frame.color_primaries, frame.color_trc))

    def room_for(self, picture: Picture) -> tuple[int, int]:
        """The picture's size when all of it shows."""
        if (_even(picture.video.width), _even(picture.video.height)) == self[:2]:
            return self[:2]
        width = min(self.width, self.height * picture.aspect)
        return _even(round(width)), _even(round(width / picture.aspect))


class _Kind(NamedTuple):
    """Frames that one chain of filters can take."""

    size: tuple[int, int]
    pixels: str
    matrix: int
    levels: int
    is_interlaced: bool
    turn: Turn
    room: tuple[int, int]


def conformed(pictures: Iterable[Picture], canvas: Canvas) -> Iterator[av.VideoFrame]:
    """A frame for each picture. One that fits already is not copied."""
    kept = cache(_filters)  # PyAV frees a graph and its buffers only when garbage is collected
    for kind, run in groupby((_source(picture, canvas) for picture in pictures), lambda source: source[0]):
        graph = _filters(kind, canvas) if kind.is_interlaced else kept(kind, canvas)
        for number, (_, frame) in enumerate(run):
            frame.pts, frame.colorspace = number, kind.matrix
            yield from _through(graph, frame)
        if kind.is_interlaced:  # its filter looks a frame ahead
            yield from _through(graph, None)


def _through(graph: Graph, frame: av.VideoFrame | None) -> Iterator[av.VideoFrame]:
    graph.vpush(frame)
    with suppress(BlockingIOError, EOFError):  # it needs another frame, or has no more
        while True:
            yield graph.vpull()


def _source(picture: Picture, canvas: Canvas) -> tuple[_Kind, av.VideoFrame]:
    room, frame, turn = canvas.room_for(picture), picture.plain_frame, picture.video.turn
    if frame is None:  # such as HDR, which then looks as it does in the player
        frame, turn = av.VideoFrame.from_numpy_buffer(picture.display(*room), "bgra"), UPRIGHT
    size, matrix = (frame.width, frame.height), 0 if frame.format.is_rgb or frame.format.has_palette else _matrix(frame)
    return _Kind(size, frame.format.name, matrix, frame.color_range, bool(frame.interlaced_frame), turn, room), frame


def _filters(kind: _Kind, canvas: Canvas) -> Graph:
    width, height = kind.room if kind.turn[0] else kind.room[::-1]
    source = f"video_size={kind.size[0]}x{kind.size[1]}:pix_fmt={kind.pixels}:time_base={Fraction(1, 25)}"
    steps = [
        ("buffer", f"{source}:colorspace={kind.matrix}:range={kind.levels}"),
        *([("bwdif", "mode=send_frame")] if kind.is_interlaced else []),
        ("scale", f"{width}:{height}:flags=bicubic:out_color_matrix={canvas.matrix}:out_range=tv"),
        ("format", "yuv420p"),
        *_TURNS[kind.turn],
        *([("pad", f"{canvas.width}:{canvas.height}:-1:-1")] if kind.room != canvas[:2] else []),
        ("buffersink", ""),
    ]
    graph = Graph()
    graph.link_nodes(*(graph.add(name, options or None) for name, options in steps)).configure()
    return graph


def _matrix(frame: av.VideoFrame) -> int:
    """Where a film does not say, players go by its size."""
    return _MATRICES.get(frame.colorspace, BT709 if min(frame.width, frame.height) > _STANDARD_DEFINITION else BT601)


def _even(side: int) -> int:
    return max(side - side % 2, 2)
