"""Deformation priors and landmarks as JSON and CSV files, out and in. docs/research.md describes them."""

import json
import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from castviewer.common.boxes import Box
from castviewer.common.tables import Record, read_records, read_text
from castviewer.engine.research.landmarks import POINTS, in_crop
from castviewer.engine.research.priors import Priors, are_near_picture
from castviewer.errors import CastviewerError
from castviewer.export import saving
from castviewer.export.text import table
from castviewer.methods.aidm import DeformationPrior
from castviewer.project.decisions import Landmarks
from castviewer.project.project import Project
from castviewer.project.records import Mark

MAX_BYTES = 5_000_000
MAX_FACES = 5000

_XY = [f"{point}_{axis}" for point in POINTS for axis in "xy"]
_MOVED = [f"{point}_moved" for point in POINTS]
_BOX = [f"box_{side}" for side in Box._fields]
_LANDMARK_COLUMNS = ["film", "fingerprint", "time", *_BOX, *_XY, *_MOVED]
_UPPER = np.triu_indices(6)
_COVARIANCE = [f"covariance_{row + 1}{column + 1}" for row, column in zip(*_UPPER, strict=True)]
_PRIOR_COLUMNS = ["detector", "faces", *_XY, *_COVARIANCE]
_BOX_REACH = 2.0  # how far from its box a point may lie, in boxes


class PriorFiles:
    """A file's suffix, .json or .csv, says how it is written."""

    def __init__(self, project: Project) -> None:
        self._project = project
        self._priors = Priors(project)

    def save_prior(self, path: str | os.PathLike[str], prior: DeformationPrior | None = None) -> None:
        """Write that prior, or else the one in use."""
        prior, detector = prior or self._priors.in_use, self._priors.detector
        row = [detector, prior.faces, *prior.shape.ravel().tolist(), *prior.covariance[_UPPER].tolist()]
        self._save(Path(path), {"detector": detector, **prior.to_dict()}, _PRIOR_COLUMNS, [row])

    def save_landmarks(self, path: str | os.PathLike[str]) -> None:
        """Write every face that has all three points."""
        cast, rows = self._project.cast, []
        for mark, placed in cast.verdicts.landmarks.items():
            if len(placed.points) == len(POINTS) and (film := cast.films.get(mark.film)):
                points = np.ravel(placed.points).round(6).tolist()
                rows.append([film.path.name, film.fingerprint, mark.time, *mark.box, *points, *map(int, placed.moved)])
        if not rows:
            raise CastviewerError("No face has landmarks yet.")
        document = {"landmarks": [dict(zip(_LANDMARK_COLUMNS, row, strict=True)) for row in rows]}
        self._save(Path(path), document, _LANDMARK_COLUMNS, rows)

    def load(self, path: str | os.PathLike[str]) -> str:
        """Apply a file's prior or add its landmarks, as one edit that can be undone. Says what it did."""
        path = Path(path)
        try:
            text = read_text(path, MAX_BYTES)
            is_json = path.suffix.lower() == ".json" or text.lstrip().startswith("{")
            return self._load_json(text) if is_json else self._load_table(text)
        except CastviewerError as error:
            raise CastviewerError(f"{path.name} cannot be imported: {str(error).rstrip('.')}.") from error

    def _save(self, path: Path, document: object, columns: Sequence[str], rows: Sequence[Sequence[object]]) -> None:
        suffix = path.suffix.lower()
        if suffix not in (".json", ".csv"):
            raise CastviewerError(f"{path.name} must end in .json or .csv.")
        with saving.plain_errors(path):
            saving.require_free_file(path, suffix, self._project.films.values())
            data = table(columns, rows) if suffix == ".csv" else f"{json.dumps(document, indent=1)}\n".encode()
            saving.save_file(path, data)

    def _load_json(self, text: str) -> str:
        try:
            document = json.loads(text)
        except (ValueError, RecursionError) as error:
            raise CastviewerError(f"it is not JSON ({error})") from error
        match document:
            case {"covariance": _}:
                return self._apply(str(document.get("detector") or ""), document)
            case {"landmarks": [*faces]} if all(isinstance(face, dict) for face in faces):
                return self._add([Record(f"face {number}", face) for number, face in enumerate(faces, 1)])
        raise CastviewerError("it holds neither a prior nor a list of landmarks")

    def _load_table(self, text: str) -> str:
        if (faces := read_records(text, _BOX[0], _LANDMARK_COLUMNS)) is not None:
            return self._add(faces)
        rows = read_records(text, _COVARIANCE[0], _PRIOR_COLUMNS)
        if rows is None:
            raise CastviewerError("it has the columns neither of a prior nor of landmarks")
        if len(rows) != 1:
            raise CastviewerError(f"a prior is one row under the header, not {len(rows)}")
        covariance = np.zeros((6, 6))
        covariance[_UPPER] = covariance.T[_UPPER] = list(map(rows[0].number, _COVARIANCE))
        shape = np.reshape(list(map(rows[0].number, _XY)), (3, 2))
        values = {"covariance": covariance, "shape": shape, "faces": rows[0].number("faces")}
        return self._apply(rows[0].text("detector"), values)

    def _apply(self, detector: str, values: dict[str, Any]) -> str:
        try:
            prior = DeformationPrior.from_dict(values)
        except ValueError as error:
            raise CastviewerError(str(error).replace("A prior", "a prior")) from error
        own = self._priors.detector
        if not own:
            raise CastviewerError("a prior holds for one detector, so analyse the project first")
        if detector.strip().casefold() not in ("", own):
            raise CastviewerError(f"its prior is for the detector {detector[:40]!r}, and this project uses {own!r}")
        self._priors.apply(prior)
        return f"Applied a prior fitted to {prior.faces:,} faces."

    def _add(self, records: Sequence[Record]) -> str:
        if not 0 < len(records) <= MAX_FACES:
            raise CastviewerError(f"it must list from 1 to {MAX_FACES:,} faces, not {len(records):,}")
        with self._project.changing():
            cast = self._project.cast
            read = filter(None, map(self._landmarks, records))
            known = {each.marks: each for each in read if in_crop(cast, each.marks[0], each.points) is not None}
            if not known:
                raise CastviewerError("none of its faces is in this project's films")
            self._project.record("Import landmarks", list(known.values()))
        return f"Imported the landmarks of {len(known):,} of the file's {len(records):,} faces."

    def _landmarks(self, record: Record) -> Landmarks | None:
        """None if the film is not here. Its content identifies it or, failing that, its name."""
        time, box = record.number("time"), Box(*map(record.number, _BOX))
        points = np.reshape(list(map(record.number, _XY)), (3, 2))
        moved = tuple(map(record.truth, _MOVED))
        if (
            not are_near_picture([box[:2], box[2:]])
            or (np.abs(points - box.centre) >= np.multiply(_BOX_REACH, box[2:])).any()
        ):
            raise CastviewerError(f"{record.place}: the points must lie on the box, all in fractions of the picture")
        cast = self._project.cast
        films = [film for film in cast.films.values() if film.fingerprint == record.text("fingerprint").casefold()]
        films = films or [film for film in cast.films.values() if film.path.name == record.text("film")]
        if len(films) != 1:
            return None
        mark = Mark.at(films[0].id, time, box)
        if track := cast.footage.find(mark):  # a time that a spreadsheet has rounded still means the same face
            nearest = min(track.faces, key=lambda face: abs(face.time - time))
            mark = track.mark(nearest) if abs(nearest.time - time) < 0.5 / films[0].rate else mark
        return Landmarks((mark,), tuple(map(tuple, points.tolist())), moved)
