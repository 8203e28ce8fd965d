"""Which stretch of a joined film each of its files holds, for programs that open them one by one."""

from collections.abc import Iterator
from contextlib import suppress

from castviewer.errors import CastviewerError
from castviewer.video.clip import Framing, Part
from castviewer.video.container import has_breaks, open_container
from castviewer.video.film import Video, open_video, read_clip
from castviewer.video.parts import parts_of

_OPENING_BYTES = 2048  # what may come before a file's first picture: a DVD's navigation sector, or a broadcast's tables


def read_parts(film: Video) -> Iterator[Part]:
    """Only MPEG streams can be opened in the middle. Pictures that need bytes from two files are in neither part."""
    with open_container(film.path) as container:
        if not has_breaks(container):
            return
    offset = 0
    for number, path in enumerate(parts_of(film.path)):
        size = path.stat().st_size
        with suppress(CastviewerError):  # a short last part may have no keyframe
            alone = open_video(path, Framing(None if number else film.framing.stream))
            if frames := _frames(film, alone, offset, offset + size):
                clip, start, end = read_clip(alone), film.time_of(frames.start), film.time_of(frames.stop)
                yield Part(number, path.name, start, end, clip.timecode, clip.layout.delay if clip.layout else 0.0)
        offset += size


def _frames(film: Video, alone: Video, first_byte: int, end_byte: int) -> range | None:
    """The film's frames that a part shows. The two are lined up by a keyframe's place, since clocks may jump."""
    keyframes, frames = film.index.keyframes, film.index.frames
    by_place = {key.position - first_byte: key for key in keyframes}
    own = next((key for key in alone.index.keyframes if key.position in by_place), None)
    if own is None:
        return None
    same = by_place[own.position]
    following = same.packet - own.packet + len(alone.index.frames)
    ends_whole = following >= len(frames) or any(
        key.packet == following and key.position <= end_byte + _OPENING_BYTES for key in keyframes
    )
    beyond = frames[following if ends_whole else following - 1 :]
    return range(max(same.frame - own.frame, 0), int(beyond[beyond >= 0].min(initial=film.frame_count)))
