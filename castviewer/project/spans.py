"""Stretches of time."""

from collections.abc import Iterable, Sequence

from castviewer.project.records import Span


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
        spans = [
            (left, right)
            for start, end in spans
            for left, right in ((start, min(end, hole_start)), (max(start, hole_end), end))
            if left < right
        ]
    return spans


def length(spans: Iterable[Span]) -> float:
    return sum(end - start for start, end in spans)
