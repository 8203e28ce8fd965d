"""The cast as it stands: what the scans found, with the user's edits on top. Immutable, so any thread may read it."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from copy import copy
from dataclasses import replace
from functools import cache, cached_property
from math import inf
from operator import attrgetter
from unicodedata import normalize

from castviewer.errors import CastviewerError
from castviewer.project.credits import KEY as CREDITS
from castviewer.project.credits import Credit
from castviewer.project.decisions import Decision
from castviewer.project.footage import Footage, stored_id
from castviewer.project.history import Edit, History
from castviewer.project.records import SET_ASIDE, Excerpt, Face, Film, Person, Placement, Placements, Span, Track
from castviewer.project.spans import joined, length, total_length, without
from castviewer.project.stillness import never_moving
from castviewer.project.verdicts import Verdicts

_PICTURE_SECONDS = 5.0  # anybody may keep still for less


class Cast:
    """
    films     by id
    tracks    by id, without those that are not faces or lie wholly in a range left out
    people    largest screen time first, but pictures last
    pictures  the ids of the people who never move, as on a poster
    objects   the same, for what the user follows that is not a person
    members   the people, then the objects
    extras    the face tracks set aside, by film and time
    provisional  the films whose scans have not ended, so that their people may still change by themselves
    """

    def __init__(
        self,
        films: Mapping[int, Film],
        footage: Footage,
        history: History,
        scanned: Placements,
        final: frozenset[int],
        earlier: "Cast | None" = None,
    ) -> None:
        """`scanned` is whose each track was after its scan, and `final` holds the films whose scans have ended.

        What has not changed since an `earlier` cast is taken from it, so that an edit shows at once.
        """
        self.films = films
        self.footage = footage
        self.history = history
        self.scanned = scanned
        self.final = final
        self.provisional = {id for id, film in films.items() if film.scanned and id not in final}
        self.verdicts = Verdicts((decision for edit in history.done for decision in edit.decisions), footage)
        self.tracks = self._counted_tracks()
        self._placements = scanned | self.verdicts.placed
        self._owners = owners = self._find_owners()
        by_owner = defaultdict(list)
        for id, track in self.tracks.items():
            by_owner[owners[id]].append(track)
        self.extras = tuple(track for track in by_owner.pop(None, ()) if track.origin != "object")
        unchanged = self._untouched_since(earlier) if earlier else {}
        self._everyone: dict[int, Person] = {
            id: self._person(id, tuple(tracks), unchanged.get(id)) for id, tracks in by_owner.items() if id
        }
        self._narrowed: Cast | None = None  # the last that `within` gave
        self._still: dict[int, tuple[Track, ...]] = earlier._still if earlier else {}  # by person who never moves
        self._rank()

    def _rank(self) -> None:
        ranked = sorted(self._everyone.values(), key=lambda person: (-person.screen_time, person.id))
        people = [person for person in ranked if person.tracks[0].origin != "object"]
        long_seen = [person for person in people if person.screen_time >= _PICTURE_SECONDS]
        still = {person.id for person in long_seen if self._still.get(person.id) == person.tracks}
        still |= never_moving([person for person in long_seen if person.id not in still])
        self._still = {id: self._everyone[id].tracks for id in still}
        self.pictures = still if len(still) < len(long_seen) else set()  # in a slide show, the pictures are the cast
        self.people = tuple(sorted(people, key=lambda person: person.id in self.pictures))
        self.objects = tuple(person for person in ranked if person.tracks[0].origin == "object")
        self.members = (*self.people, *self.objects)

    @property
    def is_provisional(self) -> bool:
        return bool(self.provisional)

    def after(self, decisions: Sequence[Decision], footage: Footage | None = None) -> "Cast":
        """The cast that one more edit would give. Nothing is saved."""
        history = History((*self.history.done, Edit(self.history.head + 1, "", tuple(decisions))), ())
        return Cast(self.films, footage or self.footage, history, self.scanned, self.final, self)

    def with_films(self, films: Mapping[int, Film]) -> "Cast":
        """The same cast, once films have been moved, or added and not yet scanned."""
        cast = self._copy_without_caches()
        cast.films = films
        return cast

    def within(self, films: Collection[int]) -> "Cast":
        """For lists and figures, never for edits: these films alone, with the people and times that are in them."""
        wanted = frozenset(films) & self.films.keys()
        if not wanted or len(wanted) == len(self.films):
            return self
        if (last := self._narrowed) and last.films.keys() == wanted:
            return last
        narrow = self._copy_without_caches()
        narrow.films = {id: film for id, film in self.films.items() if id in wanted}
        narrow.extras = tuple(track for track in self.extras if track.film in wanted)
        narrow._everyone = {}
        for id, person in self._everyone.items():
            tracks = tuple(track for track in person.tracks if track.film in wanted)
            if len(tracks) == len(person.tracks):
                narrow._everyone[id] = person
            elif tracks:
                narrow._everyone[id] = replace(self._person(id, tracks, None), portrait=person.portrait)
        narrow._rank()
        self._narrowed = narrow
        return narrow

    def film(self, id: int) -> Film:
        if id not in self.films:
            raise CastviewerError(f"There is no film with the id {id}.")
        return self.films[id]

    def excerpt(self, film: int, start: float, end: float) -> Excerpt:
        """The part of that range that lies in the film."""
        start, end = max(start, 0.0), min(end, self.film(film).duration)
        if not start < end:
            raise CastviewerError("A range must lie in the film and end after it starts.")
        return Excerpt(film, float(start), float(end))

    def person(self, id: int) -> Person:
        if id not in self._everyone:
            raise CastviewerError(f"There is no person with the id {id}.")
        return self._everyone[id]

    def find_person(self, id: int) -> Person | None:
        """That person, or the one that they were merged into."""
        return self._everyone.get(self.verdicts.survivor(id))

    def track(self, id: int) -> Track:
        """Any track, also one that is not a face or is left out."""
        if id not in self.footage.tracks:
            raise CastviewerError(f"There is no track with the id {id}.")
        return self.footage.tracks[id]

    def person_of(self, track: int) -> Person | None:
        """None if the track is set aside, left out or not a face."""
        return self._everyone.get(self._owners[track] or 0) if track in self.tracks else None

    def owner(self, track: int) -> int | None:
        """The id of the track's person, also if the track is left out or is not a face."""
        return self._owners.get(track)

    def placement(self, track: int) -> Placement | None:
        """As last stored, before merges and confirmations. None if the track has not been grouped yet."""
        return self._placements.get(track) or self._placements.get(stored_id(track))  # a piece follows the whole

    def confidence(self, track: int) -> float:
        """How likely the track is to be with the right person, 0 to 1."""
        if track not in self.tracks:
            return 0.0
        if self.is_confirmed(track):
            return 1.0
        person, confidence = self.placement(track) or SET_ASIDE
        return 0.0 if person and not self._owners[track] else confidence

    def is_confirmed(self, track: int) -> bool:
        return track in self.verdicts.confirmed

    @cached_property
    def pinned(self) -> dict[int, int | None]:
        """By track, the owners that grouping must keep: the confirmed, and anchors that are still with their person."""
        anchored = {track: person for track, person in self.verdicts.anchored.items() if self.owner(track) == person}
        return anchored | self.verdicts.confirmed

    @cached_property
    def face_tracks(self) -> Sequence[Track]:
        """`tracks` without those of objects, by film and time."""
        return [track for track in self.tracks.values() if track.origin != "object"]

    def tracks_at(self, film: int, time: float) -> list[Track]:
        """The tracks on screen in the frame that starts at `time`."""
        near = self.footage.touching(film, (time, time + 1))
        return [track for track in near if track.covers(time) and track.id in self.tracks]

    def appearances(self, tracks: Iterable[Track], gap: float = 0.0) -> dict[int, list[Span]]:
        """By film, when any of the tracks is on screen, with gaps up to `gap` seconds joined."""
        return self.counted(((track.film, (track.start, track.end)) for track in tracks), gap)

    def shots(self, tracks: Iterable[Track]) -> dict[int, list[Span]]:
        """By film, the shots that hold any of the tracks."""
        return self.counted((track.film, self.films[track.film].shot_around(track.start)) for track in tracks)

    @cached_property
    def durations(self) -> Mapping[int, float]:
        """By film, the seconds that are not left out."""
        holes = self.verdicts.left_out
        return {id: length(without([(0.0, film.duration)], holes.get(id, ()))) for id, film in self.films.items()}

    @cached_property
    def duration(self) -> float:
        """Seconds of film that count: what a share of screen time is a share of."""
        return sum(self.durations.values())

    @cached_property
    def extras_time(self) -> float:
        """Seconds in which a face that is set aside is visible."""
        return total_length(self.appearances(self.extras))

    @cached_property
    def credits(self) -> list[Credit]:
        """The cast list that names are completed from."""
        return [Credit.stored(*credit) for credit in self.verdicts.remembered.get(CREDITS) or ()]

    @property
    def bins(self) -> Mapping[str, Sequence[Excerpt]]:
        """The lists of shots that the user has kept, by name."""
        return self.verdicts.bins

    def find_bin(self, name: str) -> str | None:
        """Its name as spelt in `bins`."""
        return next((each for each in self.bins if name_key(each) == name_key(name)), None)

    def named(self, name: str) -> list[Person]:
        """The people and objects with this name, whatever its case and spacing."""
        wanted = name_key(name)
        return [person for person in self.members if name_key(person.name) == wanted]

    def minor_people(self, under: float) -> list[Person]:
        """Those with less than `under` seconds of screen time whom the user has neither named nor confirmed."""
        return [each for each in self.people if each.screen_time < under and not (each.is_named or each.is_confirmed)]

    def counted(self, spans: Iterable[tuple[int, Span]], gap: float = 0.0) -> dict[int, list[Span]]:
        """By film, these (film, span) pairs joined, and without the ranges that are left out."""
        by_film = defaultdict(list)
        for film, span in spans:
            by_film[film].append(span)
        left_out = self.verdicts.left_out
        return {film: without(joined(spans, gap), left_out.get(film, ())) for film, spans in by_film.items()}

    def _copy_without_caches(self) -> "Cast":
        fresh = copy(self)
        fresh._narrowed = None
        for name, attribute in vars(Cast).items():
            if isinstance(attribute, cached_property):
                vars(fresh).pop(name, None)
        return fresh

    def _counted_tracks(self) -> dict[int, Track]:
        tracks = dict(self.footage.in_order)
        for film, holes in self.verdicts.left_out.items():
            for start, end in holes:
                for track in self.footage.touching(film, (start, end)):
                    if start <= track.start and track.end <= end:
                        tracks.pop(track.id, None)
        for id in self.verdicts.not_faces:
            tracks.pop(id, None)
        return tracks

    def _find_owners(self) -> dict[int, int | None]:
        """Of every track, counted or not: its placement, unless the user has rejected that or confirmed another."""
        verdicts, anchored = self.verdicts, self.verdicts.anchored
        survivor = cache(lambda person: person and verdicts.survivor(person))
        owners = {
            id: survivor(placement.person) if (placement := self.placement(id)) else anchored.get(id)
            for id in self.footage.tracks
        }
        for id, refused in verdicts.rejected.items():
            if owners[id] in refused and owners[id] != anchored.get(id):
                owners[id] = None
        owners.update(verdicts.confirmed)
        return owners

    def _untouched_since(self, earlier: "Cast") -> dict[int, Person]:
        """The earlier people that no decision has touched since, provided that they have the same tracks."""
        now, then = self.verdicts, earlier.verdicts
        tracks = {track for track, _ in now.confirmed.items() ^ then.confirmed.items()}
        tracks.update(track for track, _ in now.placed.items() ^ then.placed.items())
        if earlier.scanned is not self.scanned:
            tracks.update(track for track, each in self.scanned.items() if earlier.scanned.get(track) != each)
        for id, film in self.films.items():
            if film is not earlier.films.get(id):
                tracks.update(track.id for track in self.footage.touching(id, (0.0, inf)))
            for start, end in {*now.left_out.get(id, ())} ^ {*then.left_out.get(id, ())}:
                shots = min(film.shot_around(start)[0], start), max(film.shot_around(end)[1], end)
                tracks.update(track.id for track in self.footage.touching(id, shots))
        touched = {*map(self._owners.get, tracks), *(id for id, _ in now.portraits.items() ^ then.portraits.items())}
        return {id: person for id, person in earlier._everyone.items() if id not in touched}

    def _person(self, id: int, tracks: tuple[Track, ...], before: Person | None) -> Person:
        texts = self.verdicts.texts.get(id, {})
        same = before if before and before.tracks == tracks else None
        chosen = self._chosen_portrait(id, tracks)
        return Person(
            id=id,
            name=texts.get("name") or f"{'Object' if tracks[0].origin == 'object' else 'Person'} {id}",
            is_named=bool(texts.get("name")),
            role=texts.get("role", ""),
            notes=texts.get("notes", ""),
            fields={field: text for field, text in texts.items() if text and field not in ("name", "role", "notes")},
            is_confirmed=same.is_confirmed if same else all(self.is_confirmed(track.id) for track in tracks),
            portrait=chosen or (same.portrait if same else self._clearest_face(tracks)),
            tracks=tracks,
            screen_time=same.screen_time if same else total_length(self.appearances(tracks)),
            shot_time=same.shot_time if same else total_length(self.shots(tracks)),
            is_recognised=id in self.verdicts.recognised,
            has_chosen_portrait=chosen is not None,
        )

    def _chosen_portrait(self, person: int, tracks: tuple[Track, ...]) -> Face | None:
        mark = self.verdicts.portraits.get(person)
        if mark and (track := self.footage.find(mark)) and track in tracks:
            return min(track.faces, key=lambda face: abs(face.time - mark.time))
        return None

    def _clearest_face(self, tracks: tuple[Track, ...]) -> Face:
        """By quality, weighted from 0.5 to 1.5 by how sure the track is to be theirs."""

        def merit(track: Track) -> float:
            return track.quality * (0.5 + self.confidence(track.id))

        least = merit(max(tracks, key=attrgetter("quality")))  # most tracks cannot reach it, and need not be weighed
        return max((track for track in tracks if 1.5 * track.quality >= least), key=merit).best_face


def name_key(name: str) -> str:
    """Equal for names that differ only in case, spacing or how their accents are encoded."""
    return " ".join(normalize("NFC", name).casefold().split())
