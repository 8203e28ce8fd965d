"""Which tracks are on screen together."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from castviewer.project.records import Track

TOUCH_SECONDS = 1e-3


class SharedFrame(NamedTuple):
    film: int
    time: float
    tracks: tuple[Track, Track]


def pairs_together(tracks: Sequence[Track]) -> Iterator[tuple[int, int]]:
    """The positions of each two tracks that share a frame."""
    on_screen: list[int] = []
    for row in sorted(range(len(tracks)), key=lambda row: (tracks[row].film, tracks[row].start)):
        track = tracks[row]
        on_screen = [
            other
            for other in on_screen
            if tracks[other].film == track.film and tracks[other].end > track.start + TOUCH_SECONDS
        ]
        yield from ((other, row) for other in on_screen)
        on_screen.append(row)


def shared_frame(tracks: Sequence[Track], others: Sequence[Track]) -> SharedFrame | None:
    """The middle of the longest stretch in which one of `tracks` and one of `others` are both visible."""
    both = [*tracks, *others]
    stretches = [
        (min(both[a].end, both[b].end) - both[b].start, both[b].start, min(a, b), max(a, b))
        for a, b in pairs_together(both)
        if (a < len(tracks)) != (b < len(tracks))
    ]
    if not stretches:
        return None
    seconds, start, first, second = max(stretches)
    return SharedFrame(both[first].film, start + seconds / 2, (both[first], both[second]))
