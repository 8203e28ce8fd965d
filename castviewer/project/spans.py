"""Stretches of time."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import groupby, pairwise
from typing import TypeVar

from castviewer.project.records import Span

Who = TypeVar("Who")


def joined(spans: Iterable[Span], gap: float = 0.0) -> list[Span]:
    """The spans in order, with those that overlap or lie within `gap` of each other made one."""
    result: list[Span] = []
    for start, end in sorted(spans):
        if result and start <= result[-1][1] + gap:
            result[-1] = (result[-1][0], max(end, result[-1][1]))
        else:
            result.append((start, end))
    return result


def without(spans: list[Span], holes: Sequence[Span]) -> list[Span]:
    """What is left of the spans outside the holes."""
    for hole_start, hole_end in holes:
        kept = []
        for span in spans:
            start, end = span
            if end <= hole_start or hole_end <= start:
                kept.append(span)
            else:
                kept += [(left, right) for left, right in ((start, hole_start), (hole_end, end)) if left < right]
        spans = kept
    return spans


def stretches(lanes: Sequence[tuple[Who, list[Span]]]) -> Iterator[tuple[Span, list[Who]]]:
    """Each span of one film over which the same members are on screen, and who they are, in the lanes' order."""
    edges = sorted((time, row) for row, (_, spans) in enumerate(lanes) for span in spans for time in span)
    changes = [(time, [row for _, row in group]) for time, group in groupby(edges, lambda edge: edge[0])]
    present: set[int] = set()
    for (start, rows), (end, _) in pairwise(changes):
        for row in rows:
            present ^= {row}
        if present:
            yield (start, end), [lanes[row][0] for row in sorted(present)]


def length(spans: Iterable[Span]) -> float:
    return sum(end - start for start, end in spans)


def total_length(by_film: Mapping[int, Iterable[Span]]) -> float:
    return sum(map(length, by_film.values()))
