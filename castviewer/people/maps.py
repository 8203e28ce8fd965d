"""Tracks as the embedder's feature maps, which the papers' distances compare in place of pixels."""

from collections.abc import Sequence
from heapq import nsmallest
from typing import NamedTuple

import numpy as np

from castviewer.errors import CastviewerError
from castviewer.faces.embedder import Embedder, unit
from castviewer.faces.feature_maps import LEAST_CHANNELS, unpack, view_count
from castviewer.methods.kernels import Progress, in_blocks
from castviewer.people.cache import cached_rows, digest, face_key
from castviewer.people.evidence import Evidence
from castviewer.project.records import Face, Track
from castviewer.project.tracks import faces_with_maps, read_maps

_SAMPLE = 300  # faces that the mean map and the channels are learnt from
_LEAST_QUALITY = 0.05


class _View(NamedTuple):
    face: Face
    place: object
    landmarks: bytes | None
    is_stored: bool

    @property
    def key(self) -> object:
        return self[1:]


class TrackMaps:
    """A map is a face's, less the film's mean map, in the 40 mixtures of channels that vary most with the embedding.

    They are learnt from every track of the evidence's embedder, dropped ones too, so that the cache survives an edit.
    """

    def __init__(self, evidence: Evidence) -> None:
        films = evidence.cast.films
        self._embedder = films[evidence.tracks[0].film].embedder
        self.tracks = [
            track
            for track in evidence.cast.footage.tracks.values()
            if track.origin != "object" and films[track.film].embedder == self._embedder
        ]
        self._evidence = evidence = evidence.about(self.tracks)
        rows, faces, embeddings = evidence.described("embedding")
        self._landmarks = evidence.landmarks(faces)
        self._stored = faces_with_maps(evidence.project.database) - evidence.marked.keys()
        self._embedded: dict[int, list[Face]] = {}
        for row, face in zip(rows.tolist(), faces, strict=True):
            self._embedded.setdefault(self.tracks[row].id, []).append(face)
        places = {face.id: place for place, face in enumerate(faces)}
        views = (view for track in self.tracks if track.id in self._embedded for view in self._views(track))
        # Chosen by a hash of the face alone, so that another face or a click seldom changes the sample.
        self._sample = nsmallest(_SAMPLE, views, key=lambda view: digest(view.place))
        self._embeddings = embeddings[[places[view.face.id] for view in self._sample]]

    def key(self, tracks: Sequence[Track]) -> object:
        """All that these tracks' maps depend on."""
        basis = digest((self._embedder, [view.key for view in self._sample]))
        return basis, [[view.key for view in self._views(track)] for track in tracks]

    def of(self, tracks: Sequence[Track], progress: Progress | None = None) -> list[np.ndarray]:
        """For each track, (views, side, side, 40)."""
        views = [self._views(track) for track in tracks]
        every = [*self._sample, *(view for own in views for view in own)]
        packed = self._packed(list({view.face.id: view for view in every}.values()), progress)

        def stacked(some: list[_View]) -> np.ndarray:
            with self._evidence.project.database.distrusting():
                return np.array([unpack(packed[view.face.id]) for view in some])

        mean, mixtures = _basis(stacked(self._sample), self._embeddings)
        return [(stacked(own) - mean) @ mixtures for own in views]

    def sets(self, tracks: Sequence[Track], progress: Progress | None = None) -> list[np.ndarray]:
        """The same, but a lone map is joined by its mirror image, as one matrix has a trivial profile."""
        return [maps if len(maps) > 1 else np.vstack([maps, maps[:, :, ::-1]]) for maps in self.of(tracks, progress)]

    def means(self, tracks: Sequence[Track], progress: Progress | None = None) -> np.ndarray:
        """(tracks, side, side, 40): each track's mean map, in which clear faces count most."""
        means = []
        for track, maps in zip(tracks, self.of(tracks, progress), strict=True):
            weights = np.array([view.face.quality + _LEAST_QUALITY for view in self._views(track)], np.float32)
            means.append((weights @ unit(maps.reshape(len(maps), -1))).reshape(maps.shape[1:]))
        return np.array(means)

    def _views(self, track: Track) -> list[_View]:
        """Faces that the user has marked, then the best that the scan embedded: they have landmarks."""
        faces, marked = self._embedded.get(track.id, [track.best_face]), self._evidence.marked
        faces = sorted(faces, key=lambda face: (face.id not in marked, face.id not in self._stored, -face.quality))
        return [self._view(track, face) for face in faces[: view_count(track.duration)]]

    def _view(self, track: Track, face: Face) -> _View:
        points = self._landmarks.get(face.id)
        place = face_key(self._evidence.cast.films[track.film], face)
        return _View(face, place, None if points is None else points.tobytes(), face.id in self._stored)

    def _packed(self, views: list[_View], progress: Progress | None) -> dict[int, bytes]:
        """By face id. The network is run for faces that were marked or drawn, or scanned by an earlier version."""
        project = self._evidence.project
        packed = read_maps(project.database, (view.face.id for view in views if view.is_stored))
        if not (missing := [view for view in views if view.face.id not in packed]):
            return packed

        def compute(places: list[int]) -> np.ndarray:
            rows, embedder = [b""] * len(places), self._evidence.embedder

            def work(start: int, stop: int) -> None:
                rows[start:stop] = [self._from_crop(embedder, missing[place].face) for place in places[start:stop]]

            in_blocks(work, len(places), progress)
            return np.array([np.frombuffer(row, np.uint8) for row in rows])

        rows = cached_rows(project, f"maps-2-{digest(self._embedder):016x}", [view.key for view in missing], compute)
        return packed | {view.face.id: row.tobytes() for view, row in zip(missing, rows, strict=True)}

    def _from_crop(self, embedder: Embedder, face: Face) -> bytes:
        if maps := embedder.describe(self._evidence.crop(face), self._landmarks.get(face.id))[1]:
            return maps
        raise CastviewerError("The project's face network has no feature maps: choose aidm-paper or cp-paper.")


def _basis(maps: np.ndarray, embeddings: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The mean map, and (channels, 40) mixtures of unit spread."""
    maps -= (mean := maps.mean(axis=0))
    embeddings = embeddings - embeddings.mean(axis=0)
    # The square of the maps' covariance with the embedding, by way of the faces, as they are fewer than its numbers.
    among_alike = (embeddings @ embeddings.T @ maps.reshape(len(maps), -1)).reshape(-1, maps.shape[-1])
    mixtures = np.linalg.eigh(maps.reshape(among_alike.shape).T @ among_alike)[1][:, : -LEAST_CHANNELS - 1 : -1]
    spreads = (maps @ mixtures).std(axis=(0, 1, 2))
    return mean, mixtures / np.where(spreads > 0, spreads, 1)
