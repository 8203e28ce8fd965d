"""A method's distances between face tracks, as NumPy arrays that load without pickle."""

import io

import numpy as np

from castviewer.engine.research.distances import Distances
from castviewer.export.selection import Selection


def render(selection: Selection) -> bytes:
    name = selection.choices.method or selection.project.options.method
    tracks = selection.face_tracks
    distances = Distances(selection.project).matrix(name, tracks, selection.job)
    people = [selection.cast.person_of(track.id) for track in tracks]
    file = io.BytesIO()
    np.savez(
        file,
        distances=distances.astype(np.float32, copy=False),
        method=name,
        track=[track.id for track in tracks],
        film=[track.film for track in tracks],
        start=[track.start for track in tracks],
        end=[track.end for track in tracks],
        person=[person.id if person else -1 for person in people],
        name=[person.name if person else "" for person in people],
        confirmed=[selection.cast.is_confirmed(track.id) for track in tracks],
    )
    return file.getvalue()
