"""Who is on screen, as WebVTT subtitles."""

from html import escape

from castviewer.export.selection import Selection, kind
from castviewer.project.records import Film
from castviewer.project.spans import stretches


def render(selection: Selection, film: Film) -> bytes:
    blocks = ["WEBVTT"]
    lanes = sorted(selection.lanes[film.id], key=lambda lane: selection.ranks[lane[0].id])  # alike in every episode
    delay = selection.layout(film).delay
    for span, members in stretches(lanes):
        start, end = (time + delay for time in span)
        lines = (
            ", ".join(selection.labels[member.id] for member in members if kind(member) == line)
            for line in ("person", "object")
        )
        if _stamp(start) != _stamp(end):
            blocks.append(f"{_stamp(start)} --> {_stamp(end)}\n" + escape("\n".join(filter(None, lines)), quote=False))
    return ("\n\n".join(blocks) + "\n").encode()


def _stamp(time: float) -> str:
    seconds, thousandths = divmod(round(time * 1000), 1000)
    return f"{seconds // 3600:02}:{seconds // 60 % 60:02}:{seconds % 60:02}.{thousandths:03}"
