"""Which faces stand for some tracks."""

from typing import NamedTuple

from castviewer.people.review.batches import examples
from castviewer.people.review.questions import Candidate, Question
from castviewer.project.records import Face, Track

_ALONE, _IN_A_BATCH = 6, 3  # faces


class Sighting(NamedTuple):
    track: Track
    face: Face
    time: float  # where the player shows it
    beside: Track | None = None  # is boxed as well


def of_person(question: Question) -> list[Sighting]:
    return _sightings(question.examples, _ALONE)


def of_candidate(question: Question, candidate: Candidate) -> list[Sighting]:
    """A frame shared with the person comes first: it usually settles the question."""
    count = _ALONE if len(question.candidates) == 1 else _IN_A_BATCH
    found = _sightings(examples(candidate.tracks, lambda track: track.best_face.quality, count), count)
    if shared := candidate.shared:
        track, beside = shared.tracks
        face = min(track.faces, key=lambda face: abs(face.time - shared.time))
        found = [Sighting(track, face, shared.time, beside), *(each for each in found if each.face != face)]
    return found[:count]


def _sightings(tracks: tuple[Track, ...], count: int) -> list[Sighting]:
    """Each track's best face, or several along it where the tracks are few."""
    found: list[Sighting] = []
    for place, track in enumerate(tracks):
        share = -(-(count - len(found)) // (len(tracks) - place))
        faces = track.faces
        stretches = (faces[len(faces) * part // share : len(faces) * (part + 1) // share] for part in range(share))
        for face in (max(stretch, key=lambda face: face.quality) for stretch in stretches if stretch):
            found.append(Sighting(track, face, face.time if track.covers(face.time) else track.start))
    return found
