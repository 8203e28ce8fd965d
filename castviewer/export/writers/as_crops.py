"""The stored pictures of faces and objects, in a folder for each."""

from collections.abc import Iterator

from castviewer.export.selection import Selection, kind
from castviewer.export.text import file_names, table

_HEADER = "file kind id name film_id film track time x y w h quality confirmed"


def files(selection: Selection) -> Iterator[tuple[str, bytes]]:
    report = selection.job.stage("Exporting")
    rows = []
    total, done = sum(len(member.tracks) for member in selection.members), 0
    for parent, members in (("people", selection.people), ("objects", selection.objects)):
        folders = file_names({member.id: member.name for member in members})
        for member in members:
            for track in member.tracks:
                who = (kind(member), member.id, member.name, track.film, selection.films[track.film].name)
                confirmed = int(selection.cast.is_confirmed(track.id))
                for face in selection.counted_faces(track):
                    name = f"{parent}/{folders[member.id]}/{track.film}-{face.time:09.3f}-{track.id}-{face.id}.jpg"
                    figures = (round(figure, 4) for figure in (face.time, *face.box, face.quality))
                    rows.append((name, *who, track.id, *figures, confirmed))
                    yield name, selection.jpeg(face)
                done += 1
                report(done / total)
    yield "index.csv", table(_HEADER.split(), rows)
