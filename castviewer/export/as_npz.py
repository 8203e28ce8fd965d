"""A method's distances between face tracks, as NumPy arrays that load without pickle."""

import io

import numpy as np

from castviewer.errors import CastviewerError
from castviewer.export.selection import Selection
from castviewer.people.evidence import Evidence
from castviewer.people.methods import DEFAULT_METHOD, load_method

MAX_TRACKS = 10_000  # a matrix of 400 MB


def render(selection: Selection) -> bytes:
    name = selection.choices.method or selection.project.setting("method", DEFAULT_METHOD)
    method, tracks = load_method(name), selection.face_tracks
    if not tracks:
        raise CastviewerError("There are no faces to measure distances between.")
    if len(tracks) > MAX_TRACKS:
        raise CastviewerError(f"Distances are limited to {MAX_TRACKS:,} tracks: choose some people or films.")
    evidence = Evidence(selection.project, selection.cast, tracks)
    distances = method.distances(evidence, selection.job.stage("Measuring distances"))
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
