"""One project on its way into another: its rows and decisions, under new ids."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator
from dataclasses import fields, replace
from typing import Any

from castviewer.project import decisions as d
from castviewer.project import films, placements
from castviewer.project.cast import Cast
from castviewer.project.footage import SHAPING, stored_id
from castviewer.project.project import Project
from castviewer.project.records import Mark, Placement, Placements, Track
from castviewer.project.shots import name_key

_OF_FACES = "face IN (SELECT id FROM faces WHERE track = ?)"


class Newcomer:
    """Its ids are the keys, and those that they get here are the values."""

    def __init__(
        self, project: Project, source: Project, fingerprints: Collection[str] | None, spelt: dict[str, str]
    ) -> None:
        self._project, self._source, self._theirs, self._spelt = project, source, source.cast, spelt
        self.films: dict[int, int] = {}
        self.copied: list[int] = []
        self.renamed: list[int] = []  # the people here who get a name
        self.conflicts = 0
        self._stored: dict[int, int] = {}  # tracks that were copied
        self._people: dict[int, int] = {}
        self._pairs: list[tuple[Track, Track]] = []  # in the films that both have scanned: their track, and ours
        self._ours: Cast | None = None  # with their cuts, if there are such films
        self._made: set[object] = set()  # the subjects of our own plain decisions
        database = project.database
        for film in self._theirs.films.values():
            if fingerprints is None or film.fingerprint in fingerprints:
                file = films.FilmFile(*(getattr(film, name) for name in films.FilmFile._fields))
                known = database.value("SELECT id FROM films WHERE fingerprint = ?", [film.fingerprint])
                self.films[film.id] = id = known or films.add_film(database, file)
                is_begun = any(
                    database.value(f"SELECT 1 FROM {table} WHERE film = ?", [id])
                    for table in ("chunks", "erased_places")
                )
                self.copied += [] if is_begun else [film.id]

    def copy_scan(self, film: int) -> None:
        stored, id = self._theirs.films[film], self.films[film]
        values = [stored.width, stored.height, stored.clip.to_json(), stored.detector, stored.embedder, id]
        columns = "width = ?, height = ?, clip = ?, detector = ?, embedder = ?"
        self._project.database.write(f"UPDATE films SET {columns} WHERE id = ?", values)
        for table in ("chunks", "erased_places"):
            for _, *rest in self._source.database.rows(f"SELECT * FROM {table} WHERE film = ?", [film]):
                self._insert(table, id, *rest)
        for (track,) in self._source.database.rows("SELECT id FROM tracks WHERE film = ? ORDER BY id", [film]):
            if track in self._theirs.footage.tracks:
                self._copy_track(track)

    def copy_drawings(self, shared: Collection[int], ours: Cast) -> bool:
        """Those that we lack. Gives whether there were any."""
        drawn = (each.track for each in self._theirs.footage.shaping if isinstance(each, d.Draw))
        tracks = [track for id in drawn if (track := self._theirs.footage.tracks.get(id)) and track.film in shared]
        lacking = [track.id for track in tracks if not ours.footage.find(self._mark(track.marks[0]))]
        for id in lacking:
            self._copy_track(id)
        return bool(lacking)

    def pair(self, shared: Collection[int], ours: Cast) -> None:
        """Tracks are known by their places. A person is ours who has most of their time, if nobody has more of ours."""
        theirs, back = self._theirs, {self.films[film]: film for film in shared}
        self._made = {_subject(each) for each in _in_force(ours) if _is_plain(each)}
        self._ours = ours = self._project.cast_after([each for each in self._plain() if isinstance(each, SHAPING)])
        seconds, totals = Counter[tuple[int, int]](), Counter[int]()
        for track in (track for track in ours.footage.tracks.values() if track.film in back):
            if same := theirs.footage.find(track.marks[0]._replace(film=back[track.film])):
                self._pairs.append((same, track))
                if person := theirs.owner(same.id):
                    totals[person] += round(1000 * track.duration)
                    seconds[person, ours.owner(track.id) or 0] += round(1000 * track.duration)
        taken = {0}
        for (person, own), share in seconds.most_common():
            if person not in self._people and own not in taken and 3 * share > totals[person]:
                self._people[person] = own
                taken.add(own)

    def store_placements(self) -> None:
        """The cast as it stands there is stored as what the scans found."""
        theirs, database = self._theirs, self._project.database
        by_film: dict[int, Placements] = {film: {} for film in self.copied}
        owners = {theirs.owner(id) or 0 for id, track in theirs.footage.tracks.items() if track.film in by_film}
        for person in sorted(owners):  # so that the ids keep their order
            self._person(person)
        for track in theirs.footage.tracks.values():
            if track.film in by_film and (placement := theirs.placement(track.id)):
                by_film[track.film][self._track(track.id)] = placement._replace(
                    person=self._person(theirs.owner(track.id))
                )
        former = placements.read_former_faces(self._source.database)
        for film, placed in by_film.items():
            if faces := [(self._mark(mark), self._person(person)) for mark, person in former if mark.film == film]:
                placements.write_former_faces(database, self.films[film], faces)
            placements.write_placements(database, self.films[film], placed, film in theirs.final)

    def decisions(self) -> Iterator[d.Decision]:
        verdicts = self._theirs.verdicts
        yield from self._plain()
        yield from self._of_tracks()
        yield from self._texts()
        ours, people = self._ours and self._ours.verdicts, self._people
        for person, mark in verdicts.portraits.items():
            if person in people and mark.film in self.films and not (ours and people[person] in ours.portraits):
                yield d.Portrait((self._mark(mark),), people[person])
        for pair in ({people[person] for person in pair} for pair in verdicts.apart if pair <= people.keys()):
            if not (ours and pair in ours.apart):
                yield d.Apart(*pair)
        for (film, time), seen in verdicts.seen.items():
            if film in self.films and not (ours and (self.films[film], time) in ours.seen):
                yield d.Seen(self.films[film], time, tuple(people[each] for each in seen if each in people))

    def _plain(self) -> Iterator[d.Decision]:
        """The decisions that are about a film and about nobody, but for those on which we have made one too."""
        for each in filter(_is_plain, _in_force(self._theirs)):
            changes: dict[str, Any] = {}
            if isinstance(each, d.Draw):
                changes["track"] = self._stored.get(each.track)
            elif marks := getattr(each, "marks", None):
                changes["marks"] = (self._mark(marks[0]),) if marks[0].film in self.films else None
            else:
                changes["film"] = self.films.get(each.film)  # type: ignore[union-attr]
            if all(changes.values()) and _subject(moved := replace(each, **changes)) not in self._made:
                yield moved

    def _of_tracks(self) -> Iterator[d.Decision]:
        """What was said of each track. In a film that both have scanned, what our user has said comes first."""
        theirs, copied = self._theirs, set(self.copied)
        said = [
            (track, tuple(map(self._mark, track.marks)))
            for track in theirs.footage.tracks.values()
            if track.film in copied and _is_judged(theirs, track.id)
        ]
        moved: Placements = {}
        if ours := self._ours:
            corrected = {one.film for one, _ in self._pairs if _is_edited(theirs, one.id)}
            corrected -= {one.film for one, own in self._pairs if _is_edited(ours, own.id)}
            for one, own in self._pairs:
                person, is_sure = theirs.owner(one.id), _is_sure(theirs, one.id)
                agree = self._people.get(person or 0, -1 if person else None) == ours.owner(own.id)
                if _is_sure(ours, own.id) or own.film in ours.verdicts.locked:
                    self.conflicts += is_sure and not agree
                    continue
                is_free = not (
                    _is_edited(ours, own.id) or ours.verdicts.texts.get(ours.owner(own.id) or 0, {}).get("name")
                )
                is_moved = not agree and (one.film in corrected or (is_free and _is_edited(theirs, one.id)))
                if is_moved:
                    moved[own.id] = Placement(self._person(person), theirs.confidence(one.id))
                if is_sure or ((is_moved or agree) and not _is_judged(ours, own.id)):
                    said.append((one, ours.footage.marks([own])))
        if moved:
            yield d.Place.of(moved)
        yield from self._judgements(said)

    def _judgements(self, said: list[tuple[Track, d.Marks]]) -> Iterator[d.Decision]:
        """For each of their tracks, with its marks here. Later decisions outrank earlier ones, so the order matters."""
        verdicts = self._theirs.verdicts
        kinds: dict[Any, dict[int | None, list[Mark]]] = {
            kind: defaultdict(list) for kind in (d.Reject, d.Anchor, d.Assign)
        }
        for track, marks in said:
            for person in verdicts.rejected.get(track.id, set()) & self._people.keys():
                kinds[d.Reject][person] += marks
            for kind, owners in ((d.Anchor, verdicts.anchored), (d.Assign, verdicts.confirmed)):
                if track.id in owners:
                    kinds[kind][owners[track.id]] += marks
        for kind, by_person in kinds.items():
            yield from (kind(tuple(own), self._person(id)) for id, own in by_person.items())
        if not_faces := tuple(mark for track, marks in said if track.id in verdicts.not_faces for mark in marks):
            yield d.NotFace(not_faces)

    def _texts(self) -> Iterator[d.Decision]:
        """Names, roles, notes and fields. A field or value is spelt as it is here."""
        texts, spelt = self._ours.verdicts.texts if self._ours else {}, self._spelt
        for person, id in self._people.items():
            own = texts.get(id, {})
            for field, text in self._theirs.verdicts.texts.get(person, {}).items():
                if field not in ("name", "role", "notes"):
                    field, text = (spelt.setdefault(name_key(each), each) for each in (field, text))
                if field == "notes" and own.get(field) and text not in own[field]:
                    yield d.Describe(id, field, text if own[field] in text else f"{own[field]}\n{text}")
                elif text and not own.get(field):
                    self.renamed += [id] if field == "name" else []
                    yield d.Describe(id, field, text)
                    if field == "name" and person in self._theirs.verdicts.recognised:
                        yield d.Recognised(id)
                elif text and field != "notes":
                    self.conflicts += name_key(text) != name_key(own[field])

    def _person(self, person: int | None) -> int | None:
        if person and (person := self._theirs.verdicts.survivor(person)) not in self._people:
            self._people[person] = self._project.new_person()
        return person and self._people[person]

    def _track(self, track: int) -> int:
        return track - stored_id(track) + self._stored[stored_id(track)]

    def _mark(self, mark: Mark) -> Mark:
        return mark._replace(film=self.films[mark.film])

    def _copy_track(self, track: int) -> None:
        rows = self._source.database.rows
        [(_, film, *rest)] = rows("SELECT * FROM tracks WHERE id = ?", [track])
        self._stored[track] = id = self._insert("tracks", None, self.films[film], *rest)
        faces = {
            face: self._insert("faces", None, id, *rest)
            for face, _, *rest in rows("SELECT * FROM faces WHERE track = ?", [track])
        }
        for table in ("descriptions", "crops", "maps"):
            for face, *rest in rows(f"SELECT * FROM {table} WHERE {_OF_FACES}", [track]):
                self._insert(table, faces[face], *rest)

    def _insert(self, table: str, *values: object) -> int:
        return self._project.database.write(f"INSERT INTO {table} VALUES ({', '.join('?' * len(values))})", values)


def _in_force(cast: Cast) -> Iterable[d.Decision]:
    return (decision for edit in cast.history.done for decision in edit.decisions)


def _is_plain(decision: d.Decision) -> bool:
    names = {field.name for field in fields(decision)}
    return bool(names & {"film", "marks", "track"}) and not (
        names & {"person", "people"} or isinstance(decision, d.NotFace)
    )


def _subject(decision: d.Decision) -> object:
    """Of two plain decisions with one subject, the later would replace the earlier."""
    if isinstance(decision, d.LeaveOut):
        return decision.film, decision.start, decision.end
    return type(decision), getattr(decision, fields(decision)[0].name)


def _is_sure(cast: Cast, track: int) -> bool:
    return track in cast.verdicts.confirmed or track in cast.verdicts.not_faces


def _is_judged(cast: Cast, track: int) -> bool:
    return _is_sure(cast, track) or track in cast.verdicts.anchored or bool(cast.verdicts.rejected.get(track))


def _is_edited(cast: Cast, track: int) -> bool:
    return _is_judged(cast, track) or cast.owner(track) != cast.scanned.get(track, (None,))[0]
