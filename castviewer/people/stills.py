"""Sets of still pictures in the form of tracks, so that every method can group them."""

from collections.abc import Sequence
from fractions import Fraction

import numpy as np

from castviewer.common.boxes import WHOLE
from castviewer.faces import crops
from castviewer.faces.embedder import Embedder
from castviewer.faces.found import FoundFace
from castviewer.people.evidence import Evidence
from castviewer.project.cast import Cast
from castviewer.project.footage import Footage
from castviewer.project.history import History
from castviewer.project.project import Project
from castviewer.project.records import Face, Film, Track
from castviewer.project.tracks import Description
from castviewer.video.clip import Clip


class Unstored(Evidence):
    """Tracks that are in no project. A face's id is its place in `found`."""

    def __init__(
        self,
        project: Project,
        films: Sequence[Film],
        tracks: Sequence[Track],
        found: Sequence[FoundFace],
        embedder: Embedder | None,
    ) -> None:
        """Methods look in `project` only for their settings and their cache."""
        self._found = found
        if embedder:
            self.embedder = embedder
        by_id = {film.id: film for film in films}
        footage = Footage(by_id, {track.id: track for track in tracks}, [], {})
        super().__init__(project, Cast(by_id, footage, History((), ()), {}, frozenset()), list(tracks))

    def about(self, tracks: Sequence[Track]) -> Evidence:
        """Nothing is ever dropped, so methods ask for no other tracks than these."""
        assert list(tracks) == self.tracks
        return self

    def landmarks(self, faces: Sequence[Face]) -> dict[int, np.ndarray]:
        return {face.id: points for face in faces if (points := self._found[face.id].landmarks) is not None}

    def crop(self, face: Face) -> np.ndarray:
        return crops.decode(self._found[face.id].jpeg)

    def described(self, what: Description) -> tuple[np.ndarray, list[Face], np.ndarray]:
        every = [(row, face) for row, track in enumerate(self.tracks) for face in track.faces]
        kept = [
            (row, face, vector) for row, face in every if (vector := getattr(self._found[face.id], what)) is not None
        ]
        vectors = np.array([vector for *_, vector in kept], np.float32)
        return np.array([row for row, *_ in kept], int), [face for _, face, _ in kept], vectors


class Stills(Unstored):
    """Each set is the one track of a film of its own, so that neither time nor place links two sets."""

    def __init__(self, scratch: Project, sets: Sequence[Sequence[FoundFace]], embedder: Embedder | None) -> None:
        found: list[FoundFace] = []
        films, tracks, name = [], [], embedder.name if embedder else ""
        for id, pictures in enumerate(sets, 1):
            faces = tuple(Face(len(found) + at, float(at), WHOLE, 1.0) for at in range(len(pictures)))
            found += pictures
            seconds, clip = float(len(faces)), Clip(Fraction(1), "", ())
            tracks.append(Track(id, id, "scan", 0.0, seconds, 1.0, np.array([[0.0, *WHOLE]]), faces))
            films.append(Film(id, scratch.path, str(id), 1, 1, seconds, 1.0, "", name, seconds, (), (), clip))
        super().__init__(scratch, films, tracks, found, embedder)
