"""Tracks as the embedder's feature maps, which the papers' distances compare in place of pixels."""

from collections.abc import Sequence
from functools import cached_property
from heapq import nsmallest
from typing import NamedTuple

import numpy as np

from castviewer.faces.embedder import unit
from castviewer.faces.feature_maps import LEAST_CHANNELS
from castviewer.methods.kernels import Progress, in_blocks, sub_progress
from castviewer.people.cache import Arrays, cached, cached_rows, digest, face_key
from castviewer.people.evidence import Evidence
from castviewer.project.records import Face, Track

_MOST_VIEWS, _SECONDS_A_VIEW = 4, 5.0  # each runs the network, and more of a short track add nothing
_SAMPLE = 300  # faces that the mean map and the channels are learnt from
_LEAST_QUALITY = 0.05


class _View(NamedTuple):
    face: Face
    place: object
    landmarks: bytes | None

    @property
    def key(self) -> object:
        return self.place, self.landmarks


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
        self._embedded: dict[int, list[Face]] = {}
        for row, face in zip(rows.tolist(), faces, strict=True):
            self._embedded.setdefault(self.tracks[row].id, []).append(face)
        places = {face.id: place for place, face in enumerate(faces)}
        views = (view for track in self.tracks if track.id in self._embedded for view in self._views(track))
        # Chosen by a hash of the face alone, so that another face or a click seldom changes the sample.
        self._sample = nsmallest(_SAMPLE, views, key=lambda view: digest(view.place))
        self._embeddings = embeddings[[places[view.face.id] for view in self._sample]]
        self._at_hand: dict[object, np.ndarray] = {}

    @cached_property
    def _basis_key(self) -> int:
        return digest((self._embedder, [view.key for view in self._sample]))

    def key(self, tracks: Sequence[Track]) -> object:
        """All that these tracks' maps depend on."""
        return self._basis_key, [[view.key for view in self._views(track)] for track in tracks]

    def of(self, tracks: Sequence[Track], progress: Progress | None = None) -> list[np.ndarray]:
        """For each track, (views, side, side, 40)."""
        views = [self._views(track) for track in tracks]
        every, project = [view for own in views for view in own], self._evidence.project

        def reduce(places: list[int]) -> np.ndarray:
            learning = _SAMPLE / (_SAMPLE + len(places))
            basis = cached(
                project, "maps-basis-1", self._basis_key, lambda: self._learn(sub_progress(progress, 0, learning))
            )
            reduced = np.empty((len(places), *basis["mean"].shape[:2], LEAST_CHANNELS), np.float16)

            def work(start: int, stop: int) -> None:
                for row in range(start, stop):
                    reduced[row] = (self._whole(every[places[row]]) - basis["mean"]) @ basis["mixtures"]

            in_blocks(work, len(places), sub_progress(progress, learning, 1))
            return reduced

        maps = cached_rows(project, f"maps-1-{self._basis_key:016x}", [view.key for view in every], reduce)
        return np.split(maps, np.cumsum([len(own) for own in views])[:-1])

    def sets(self, tracks: Sequence[Track], progress: Progress | None = None) -> list[np.ndarray]:
        """The same, but a lone map is joined by its mirror image, as one matrix has a trivial profile."""
        return [maps if len(maps) > 1 else np.vstack([maps, maps[:, :, ::-1]]) for maps in self.of(tracks, progress)]

    def means(self, tracks: Sequence[Track], progress: Progress | None = None) -> np.ndarray:
        """(tracks, side, side, 40): each track's mean map, in which clear faces count most."""
        means = []
        for track, maps in zip(tracks, self.of(tracks, progress), strict=True):
            weights = np.array([view.face.quality + _LEAST_QUALITY for view in self._views(track)], np.float32)
            means.append((weights @ unit(maps.reshape(len(maps), -1).astype(np.float32))).reshape(maps.shape[1:]))
        return np.array(means)

    def _views(self, track: Track) -> list[_View]:
        """Faces that the user has marked, then those that the scan embedded: they are the best, and have landmarks."""
        faces, marked = self._embedded.get(track.id, [track.best_face]), self._evidence.marked
        faces = sorted(faces, key=lambda face: (face.id not in marked, -face.quality))
        count = min(1 + int(track.duration / _SECONDS_A_VIEW), _MOST_VIEWS)
        return [self._view(track, face) for face in faces[:count]]

    def _view(self, track: Track, face: Face) -> _View:
        points = self._landmarks.get(face.id)
        place = face_key(self._evidence.cast.films[track.film], face)
        return _View(face, place, None if points is None else points.tobytes())

    def _whole(self, view: _View) -> np.ndarray:
        if view.key in self._at_hand:
            return self._at_hand[view.key]
        crop, points = self._evidence.crop(view.face), self._landmarks.get(view.face.id)
        return self._evidence.embedder.maps(crop, points)

    def _learn(self, progress: Progress | None) -> Arrays:
        def work(start: int, stop: int) -> None:
            self._at_hand.update({view.key: self._whole(view) for view in self._sample[start:stop]})

        in_blocks(work, len(self._sample), progress)
        maps = np.array([self._at_hand[view.key] for view in self._sample])
        maps -= (mean := maps.mean(axis=0))
        embeddings = self._embeddings - self._embeddings.mean(axis=0)
        covariances = (embeddings.T @ maps.reshape(len(maps), -1)).reshape(-1, maps.shape[-1])
        mixtures = np.linalg.eigh(covariances.T @ covariances)[1][:, : -LEAST_CHANNELS - 1 : -1]
        spreads = (maps @ mixtures).std(axis=(0, 1, 2))
        return {"mean": mean, "mixtures": mixtures / np.where(spreads > 0, spreads, 1)}
