"""The cast as tables."""

from castviewer.export.csv_table import table
from castviewer.export.selection import Selection, kind
from castviewer.export.text import distinct
from castviewer.export.timecode import Clock


def appearances(selection: Selection) -> bytes:
    header = "kind id name film_id film start end duration first_frame frames timecode_in timecode_out"
    rows = []
    for member in selection.members:
        for id, spans in selection.appearances[member.id].items():
            film = selection.films[id]
            clock = Clock.of(film.clip)
            for start, end in spans:
                frames = clock.frames(start, end)
                seconds = (round(time, 3) for time in (start, end, end - start))
                place = (frames.start, len(frames), clock.timecode(frames.start), clock.timecode(frames.stop))
                rows.append((kind(member), member.id, member.name, id, film.path.name, *seconds, *place))
    return table(header.split(), rows)


def summary(selection: Selection) -> bytes:
    header = "kind id name role screen_time screen_share shot_time shot_share appearances films confirmed_share notes"
    rows = []
    for member in selection.members:
        by_film = selection.appearances[member.id]
        times = (
            figure
            for seconds in (member.screen_time, member.shot_time)
            for figure in (round(seconds, 3), round(seconds / selection.duration, 4))
        )
        counts = (sum(map(len, by_film.values())), len(by_film))
        confirmed = round(selection.confirmed_share([member]), 4)
        rows.append((kind(member), member.id, member.name, member.role, *times, *counts, confirmed, member.notes))
    return table(header.split(), rows)


def keywords(selection: Selection) -> bytes:
    """Resolve splits these fields at commas."""
    words = distinct({id: " ".join(label.replace(",", " ").split()) for id, label in selection.labels.items()})
    rows = [
        (
            selection.films[film].path.name,
            str(selection.films[film].path.parent),
            ",".join(words[member.id] for member, _ in lanes),
            ",".join(words[member.id] for member, _ in lanes if kind(member) == "person"),
        )
        for film, lanes in selection.lanes.items()
        if lanes
    ]
    return table(("File Name", "Clip Directory", "Keywords", "People"), rows, "utf-8")
