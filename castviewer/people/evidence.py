"""What a method may know of the tracks that it groups."""

from collections.abc import Mapping, Sequence
from functools import cached_property

import numpy as np

from castviewer.errors import CastviewerError, NeedsNewScan
from castviewer.faces import crops
from castviewer.faces.embedder import Embedder
from castviewer.people.cache import cached_rows, digest, face_key
from castviewer.people.marked import MarkedFace, marked_faces
from castviewer.project.cast import Cast
from castviewer.project.models import project_models
from castviewer.project.project import Project
from castviewer.project.records import Face, Track
from castviewer.project.shared_frames import TOUCH_SECONDS, pairs_together
from castviewer.project.tracks import Description, read_crop, read_descriptions


class Evidence:
    """Arrays have a row for each of `tracks`. Each part is read when first asked for."""

    def __init__(
        self, project: Project, cast: Cast, tracks: Sequence[Track], pinned: Mapping[int, int | None] | None = None
    ) -> None:
        """`pinned` is, by track, the owners that must be kept. By default they are `cast.pinned`."""
        self._pinned = pinned
        self.project = project
        self.cast = cast
        self.tracks = tracks

    def about(self, tracks: Sequence[Track]) -> "Evidence":
        """The same for other tracks."""
        return Evidence(self.project, self.cast, tracks, self._pinned)

    @cached_property
    def embedder(self) -> Embedder:
        """The one that described the faces. Asking loads it, and fails if the models have gone."""
        embedder = project_models(self.project).embedder
        if embedder.name != self.cast.films[self.tracks[0].film].embedder:
            raise NeedsNewScan("Some films have not been scanned with the project's face models: analyse it again.")
        return embedder

    def landmarks(self, faces: Sequence[Face]) -> dict[int, np.ndarray]:
        """By face id, for those that have them: (5, 2) in fractions of the crop."""
        stored = read_descriptions(self.project.database, "landmarks", (face.id for face in faces))
        placed = {face.id: self.marked[face.id].landmarks for face in faces if face.id in self.marked}
        with self.project.database.distrusting():
            return {face: points.reshape(5, 2) for face, points in stored.items()} | placed

    @cached_property
    def marked(self) -> dict[int, MarkedFace]:
        """By face id."""
        tracks = {track.id for track in self.tracks}
        return {each.face.id: each for each in marked_faces(self.cast) if each.track.id in tracks}

    def _embedded_again(self, marked: list[MarkedFace]) -> dict[int, np.ndarray]:
        """By face id. Nothing if the models have gone: the scan's own embeddings are still good to group by."""
        if not marked:
            return {}

        def embed(places: list[int]) -> np.ndarray:
            return np.array([self.embedder.embed(self.crop(marked[at].face), marked[at].landmarks) for at in places])

        film, films = self.cast.films[self.tracks[0].film], self.cast.films
        keys = [(face_key(films[each.track.film], each.face), each.landmarks.tolist()) for each in marked]
        try:
            vectors = cached_rows(self.project, f"marked-1-{digest(film.embedder):016x}", keys, embed)
        except CastviewerError:
            return {}
        return {each.face.id: vector for each, vector in zip(marked, vectors, strict=True)}

    def crop(self, face: Face) -> np.ndarray:
        """As BGR; see `faces.crops`."""
        return crops.decode(read_crop(self.project.database, face.id))

    def described(self, what: Description) -> tuple[np.ndarray, list[Face], np.ndarray]:
        """The faces that have this description: each one's track row, the face, and its vector."""
        films, tracks = self.cast.films, list(enumerate(self.tracks))
        if what == "embedding":  # until every film has had its new scan, two embedders' vectors cannot be compared
            tracks = [(row, t) for row, t in tracks if films[t.film].embedder == films[self.tracks[0].film].embedder]
        faces = [(row, face) for row, track in tracks for face in track.faces]
        vectors = read_descriptions(self.project.database, what, (face.id for _, face in faces))
        if what == "embedding":
            vectors |= self._embedded_again([self.marked[face.id] for _, face in faces if face.id in self.marked])
        faces = [(row, face) for row, face in faces if face.id in vectors]
        with self.project.database.distrusting():
            stacked = np.array([vectors[face.id] for _, face in faces]).astype(np.float32)  # `astype` frees the GIL
        return np.array([row for row, _ in faces], int), [face for _, face in faces], stacked

    @cached_property
    def durations(self) -> np.ndarray:
        return np.array([track.duration for track in self.tracks])

    def gaps(self, one: np.ndarray, other: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """For pairs of rows: the seconds between the tracks, and whether one follows the other in the same film."""
        films, starts, ends = self._places
        seconds = np.maximum(starts[other] - ends[one], starts[one] - ends[other])
        return seconds, (seconds > -TOUCH_SECONDS) & (films[one] == films[other])

    @cached_property
    def _places(self) -> np.ndarray:
        return np.array([(track.film, track.start, track.end) for track in self.tracks]).T

    @cached_property
    def together(self) -> np.ndarray:
        """(pairs, 2): the rows of tracks that share a frame."""
        return np.array(list(pairs_together(self.tracks)), int).reshape(-1, 2)

    @cached_property
    def pinned(self) -> np.ndarray:
        """The person that each track must stay with: 0 if it is free, -1 for set aside."""
        pinned = self.cast.pinned if self._pinned is None else self._pinned
        return np.array([pinned[track.id] or -1 if track.id in pinned else 0 for track in self.tracks], int)

    @cached_property
    def rejections(self) -> list[tuple[int, int]]:
        """A track's row, and a person that the user has said it is not."""
        rejected = self.cast.verdicts.rejected
        return [(row, person) for row, track in enumerate(self.tracks) for person in rejected.get(track.id, ())]
