"""Knowing people again: from one photo, and by `--names-from`.

python -m benchmarks.recognition [--models FOLDER|none] [--lfw FOLDER] [SCAN.cast ...]

Each scan is of a labelled film, and is named after it. Without any, the short films are scanned.
`--lfw` is all of Labeled Faces in the Wild, with a folder for each person.
"""

import argparse
import shutil
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from benchmarks import films
from benchmarks.synthetic import black_film
from castviewer import api
from castviewer.faces import crops
from castviewer.faces.found import FoundChunk, FoundFace, FoundTrack
from castviewer.faces.models import Models, load_models
from castviewer.faces.photos import photo_faces, pictures_in, subfolders
from castviewer.people.recognition import POSSIBLE, SURE, Gallery
from castviewer.project.records import Placement
from castviewer.project.tracks import read_descriptions

_LEAD_SECONDS = 15  # on screen, on both sides
_CLEAR = 0.6  # the quality of a frame that serves as a photo
_FITTED = 1000, 700  # LFW's people with several photos and with one, after shuffling, on whom the limits were set
_PEOPLE, _STRANGERS = 1000, 1000


class Part:
    """A film, or half of one, grouped afresh. `labels` says who each person mostly is, if the labels know."""

    def __init__(self, scan: Path, film: str, half: int | None, folder: Path) -> None:
        self.session = session = api.Session(shutil.copy(scan, folder / f"{film}-{half}.cast"))
        cast, scorer = session.cast, films.scorer()
        if half is not None:
            middle = float(np.median([track.start for track in cast.tracks.values()]))
            session.edit.leave_out(1, *((0, middle) if half else (middle, np.inf)))
        session.project.store_scanned({}, cast.films, is_final=False)
        cast = session.regroup()
        self.unnamed = cast.history.head
        truth = scorer.read_truth(next(films.SHARED.glob(f"films/**/{film}.csv")))
        rows = [
            {"id": t.id, "person": 0, "start": t.start, "end": t.end, "boxes": t.boxes.tolist()}
            for t in cast.tracks.values()
        ]
        pairs = [(f"{film.split('-')[0]} {label}", row["id"]) for label, row in scorer.match(rows, truth)[0]]
        self.track_labels = scorer.commonest((track, label) for label, track in pairs)
        self.labels = scorer.commonest((cast.owner(track), label) for label, track in pairs)
        self.main = {self.labels[each.id]: each for each in reversed(cast.people) if each.id in self.labels}

    def as_known(self, without: str = "") -> Path:
        """A copy in which each label's longest-seen person is named after it, and one label's people are gone."""
        session = self.session
        session.edit.go_to(self.unnamed)
        with session.changing():
            for label, person in self.main.items():
                session.edit.rename(person.id, label)
            gone = [t.id for each in session.cast.people if self.labels.get(each.id) == without for t in each.tracks]
            if gone:
                session.edit.set_aside(gone)
        path = Path(shutil.copy(session.path, session.path.with_suffix(".known")))
        session.edit.go_to(self.unnamed)
        return path

    def clear_faces(self) -> Iterator[tuple[str, np.ndarray]]:
        database = self.session.project.database
        for id, label in self.track_labels.items():
            faces = [face for face in self.session.cast.track(id).faces if face.quality >= _CLEAR]
            for vector in read_descriptions(database, "embedding", (face.id for face in faces)).values():
                yield label, vector.astype(np.float32)

    def gallery(self) -> Gallery:
        return Gallery(self.session.project, self.session.cast, self.session.cast.films[1].embedder)


def across(known: Part, new: Part, others: Sequence[Path], outsiders: np.ndarray) -> Counter[str]:
    """The `others` are projects of named strangers. Each lead is also tried as one, in a project without them."""
    counts = Counter[str]()
    found = {each.match.person.id: each for each in new.session.find.known([known.as_known(), *others])}
    wrong = {id for id, each in found.items() if each.match.is_alike and new.labels.get(id, each.name) != each.name}
    counts.update({"people": len(new.session.cast.people), "misnamed": len(wrong)})
    for label in known.main.keys() & new.main.keys():
        if min(part.main[label].screen_time for part in (known, new)) >= _LEAD_SECONDS:
            own = [each for id, each in found.items() if each.name == label == new.labels.get(id)]
            offers = new.session.find.known([known.as_known(without=label), *others])
            is_misnamed = any(each.match.is_alike and each.match.person.id == new.main[label].id for each in offers)
            counts.update({"leads": 1, "named": any(each.match.is_alike for each in own), "or asked": bool(own)})
            counts.update({"misnamed as a stranger": is_misnamed})
    gallery = known.gallery()
    counts.update(
        {"outsiders": len(outsiders), "outsiders sure": (gallery.likeness(outsiders).max(axis=1) >= SURE).sum()}
    )
    labels, vectors = zip(*new.clear_faces(), strict=True)
    table, theirs = gallery.likeness(np.array(vectors)), np.array([known.labels.get(p.id, "") for p in gallery.people])
    is_own = np.array(labels)[:, None] == theirs
    return counts + _photo_counts(
        table[is_own.any(axis=1)], is_own[is_own.any(axis=1)], np.where(is_own | (theirs == ""), 0, table)
    )


def _photo_counts(table: np.ndarray, is_own: np.ndarray, strangers: np.ndarray) -> Counter[str]:
    right = np.where(is_own[np.arange(len(table)), table.argmax(axis=1)], table.max(axis=1), 0)
    counts = {"photos": len(right), "sure": (right >= SURE).sum(), "or possible": (right >= POSSIBLE).sum()}
    return Counter(counts | {"strangers": len(strangers), "strangers sure": (strangers.max(axis=1) >= SURE).sum()})


def in_films(scans: dict[str, Path], models: Models, folder: Path) -> dict[str, Counter[str]]:
    """A photo's strangers are the film's other people, when its own is left out, and the outsiders are from LFW."""
    photos = pictures_in(films.SHARED / "stills" / "lfw_landmarks")
    outsiders = np.array([face.embedding for face in _central_faces(photos, models)])
    pairs = {
        film: [Part(scan, film, half, folder) for half in (0, 1)]
        for film, scan in scans.items()
        if "sitcom" not in film
    }
    pairs["sitcom a and b"] = [Part(scans[film], film, None, folder) for film in ("sitcom-a", "sitcom-b")]
    named = {film: shutil.copy(parts[0].as_known(), folder / f"{film}.other") for film, parts in pairs.items()}
    results = {}
    for film, (one, other) in pairs.items():
        others = [Path(path) for each, path in named.items() if each != film]
        results[film] = across(one, other, others, outsiders) + across(other, one, others, outsiders)
    return results


def in_lfw(lfw: Path, models: Models, folder: Path) -> Counter[str]:
    """Known people have one or two photos. Another photo of each is searched for, and is a person of a new film."""
    people = np.random.default_rng(0).permutation(np.array(subfolders(lfw), object)).tolist()
    several = [each for each in people if len(pictures_in(each)) > 1][_FITTED[0] :]
    single = [each for each in people if len(pictures_in(each)) == 1][_FITTED[1] :]
    faces = [_central_faces(pictures_in(each)[:3], models) for each in several]
    faces = [own for own in faces if len(own) > 1]
    lone = [
        own
        for each in single[: _PEOPLE - len(faces) + _STRANGERS]
        if (own := _central_faces(pictures_in(each), models))
    ]
    fillers, strangers = lone[: _PEOPLE - len(faces)], lone[_PEOPLE - len(faces) :]
    sought = [own[:1] for own in faces] + strangers
    with (
        _project_of([own[1:] for own in faces] + fillers, models, folder / "known.cast") as known,
        _project_of(sought, models, folder / "new.cast") as new,
    ):
        with known.changing():
            for person in known.cast.people:
                known.edit.rename(person.id, str(person.id))
        gallery = Gallery(known.project, known.cast, models.embedder.name)
        table = gallery.likeness(np.array([own[0].embedding for own in sought]))
        found = new.find.known([known.path])
    is_own = np.arange(1, len(faces) + 1)[:, None] == [person.id for person in gallery.people]
    right = [each for each in found if each.name == str(each.match.person.id) and each.match.person.id <= len(faces)]
    named = sum(each.match.is_alike for each in right)
    counts = {"people": len(sought), "leads": len(faces), "named": named, "or asked": len(right)}
    counts["misnamed"] = sum(each.match.is_alike for each in found) - named
    return Counter(counts) + _photo_counts(table[: len(faces)], is_own, table[len(faces) :])


def _central_faces(photos: Sequence[Path], models: Models) -> list[FoundFace]:
    faces = []
    for photo in photos:
        for face in sorted(
            photo_faces(photo, models), key=lambda each: np.abs(np.subtract(each.box.centre, 0.5)).sum()
        )[:1]:
            embedding = models.embedder.embed(face.crop, models.detector.landmarks(face.crop))
            faces.append(FoundFace(0.0, face.box, 1.0, crops.encode(face.crop), embedding=embedding))
    return faces


def _project_of(people: list[list[FoundFace]], models: Models, path: Path) -> api.Session:
    """A second for each person, whose ids count from 1."""
    session = api.Session(path, create=True)
    project, film = session.project, session.add_film(black_film(path.with_suffix(".mp4"), len(people)))
    tracks = [FoundTrack(at, at + 1, 1.0, np.array([[at, *own[0].box]]), own) for at, own in enumerate(people)]
    project.start_scan(film, *models.names)
    project.add_chunk(film, models.names, FoundChunk(0.0, project.films[film].duration, [], tracks))
    project.store_scanned({id: Placement(id, 1.0) for id in session.cast.tracks}, [film], is_final=True)
    return session


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("scans", type=Path, nargs="*")
    parser.add_argument("--models", default=str(films.SHARED / "sface"))
    parser.add_argument("--lfw", type=Path)
    asked = parser.parse_args()
    with TemporaryDirectory() as name:
        folder, labelled = Path(name), [path.stem for path in films.SHARED.glob("films/**/*.csv")]
        scans = {film: scan for scan in asked.scans for film in labelled if scan.name.startswith(film)}
        for film in () if scans else ("drama", "sitcom-a", "sitcom-b"):
            api.analyze(films.film_path(film), project=scans.setdefault(film, folder / film), models=asked.models)
        results = in_films(scans, models := load_models(asked.models, lambda _: None), folder)
        results["all films"] = sum(results.values(), Counter())
        if asked.lfw:
            results["LFW"] = in_lfw(asked.lfw, models, folder)
    columns = ["leads", "named", "or asked", "people", "misnamed", "misnamed as a stranger"]
    columns += ["photos", "sure", "or possible", "strangers", "strangers sure", "outsiders", "outsiders sure"]
    print(" " * 16, *columns, sep="  ")
    for title, counts in results.items():
        print(f"{title:16}", *(f"{counts[column]:{len(column)}}" for column in columns), sep="  ")


if __name__ == "__main__":
    main()
