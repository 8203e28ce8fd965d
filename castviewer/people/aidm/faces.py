"""A project's stored faces, in the form that the method takes."""

from collections.abc import Iterable, Sequence
from functools import cached_property

import numpy as np

from castviewer.faces import crops
from castviewer.methods import aidm
from castviewer.methods.kernels import Progress, in_blocks, sub_progress
from castviewer.people.cache import cached, cached_rows, face_key
from castviewer.people.evidence import Evidence
from castviewer.project.footage import stored_id
from castviewer.project.records import Face

_SCALE_SAMPLE = 256
_READING_SHARE = 0.1


def method_crop(stored: np.ndarray) -> np.ndarray:
    return crops.grey(stored, aidm.CROP_SIZE, aidm.CROP_MARGIN)


class Faces:
    """Every face, including those of dropped tracks, so that the cached alignments survive an edit."""

    def __init__(self, evidence: Evidence) -> None:
        self._evidence = evidence
        tracks = (track for track in evidence.cast.footage.tracks.values() if track.origin != "object")
        found = {face.id: (track, face) for track in tracks for face in track.faces}
        self._faces = [found[id] for id in sorted(found)]
        self._rows = {face.id: row for row, (_, face) in enumerate(self._faces)}
        self.track_ids = np.array([track.id for track, _ in self._faces])

    def __getitem__(self, row: int) -> Face:
        return self._faces[row][1]

    def rows(self, faces: Iterable[Face]) -> np.ndarray:
        return np.array([self._rows[face.id] for face in faces], int)

    def keys(self, rows: Iterable[int]) -> list[object]:
        films = self._evidence.cast.films
        return [face_key(films[track.film], face) for track, face in map(self._faces.__getitem__, rows)]

    @cached_property
    def sightings(self) -> aidm.Sightings:
        columns = []
        for track, face in self._faces:
            film, (x, y) = self._evidence.cast.films[track.film], face.box.centre
            centre = x, y * film.height / film.width
            columns.append((film.id, face.time, centre, film.shot_at(face.time), stored_id(track.id)))
        return aidm.Sightings(*zip(*columns, strict=True))

    def among(self, rows: np.ndarray, settings: aidm.Settings) -> aidm.FaceDistances:
        """The distances among some faces, which are the same whichever others are asked for."""
        return aidm.FaceDistances(
            self._read(rows.tolist()), self.sightings.subset(rows), settings, self.scale(settings)
        )

    def scale(self, settings: aidm.Settings) -> float:
        sample = range(0, len(self._faces), -(-len(self._faces) // _SCALE_SAMPLE))
        return float(
            cached(
                self._evidence.project,
                "aidm-scale-1",
                (settings.method, settings.robust, self.keys(sample)),
                lambda: {"scale": np.array(aidm.FaceDistances(self._read(sample), None, settings).scale)},
            )["scale"]
        )

    def neighbours(self, settings: aidm.Settings, exemplars: int, report: Progress) -> aidm.Neighbours:
        project, keys = self._evidence.project, self.keys(range(len(self._faces)))

        def measure() -> dict[str, np.ndarray]:
            reading = sub_progress(report, 0, _READING_SHARE)
            grey = cached_rows(project, "aidm-crops-1", keys, lambda rows: self._read(rows, reading))
            distances = aidm.FaceDistances(grey, self.sightings, settings, self.scale(settings))
            aligning = sub_progress(report, _READING_SHARE, 1)
            return aidm.find_neighbours(distances, self.sightings.track, exemplars, aligning)._asdict()

        key = settings_key(settings), exemplars, keys
        return aidm.Neighbours(**cached(project, "aidm-neighbours-2", key, measure))

    def _read(self, rows: Sequence[int], progress: Progress | None = None) -> np.ndarray:
        grey = np.empty((len(rows), aidm.CROP_SIZE, aidm.CROP_SIZE), np.uint8)

        def read(start: int, stop: int) -> None:
            for place in range(start, stop):
                grey[place] = method_crop(self._evidence.crop(self[rows[place]]))

        in_blocks(read, len(rows), progress)
        return grey


def settings_key(settings: aidm.Settings) -> object:
    """A cache key with every digit of the prior, which an array's `repr` would round."""
    return vars(settings) | {"deformation": settings.deformation and settings.deformation.covariance.tolist()}
