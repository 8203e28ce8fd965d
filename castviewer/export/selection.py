"""The part of a cast that is being exported, with its figures."""

from collections.abc import Iterable
from contextlib import suppress
from functools import cached_property
from math import isfinite
from pathlib import Path

from castviewer.engine.job import Job
from castviewer.engine.portraits import portrait
from castviewer.engine.shots import ShotFinder
from castviewer.errors import CastviewerError
from castviewer.export.formats import Choices
from castviewer.export.media import Media, media_of
from castviewer.export.text import distinct, plain
from castviewer.faces import crops
from castviewer.project.company import TOGETHER
from castviewer.project.project import Project
from castviewer.project.records import Excerpt, Face, Film, Person, Span, Track
from castviewer.project.shots import Query, Shot, bin_named, films_named, people_named, shots_of
from castviewer.project.spans import joined, total_length, without
from castviewer.project.tracks import read_crop
from castviewer.video.clip import Layout
from castviewer.video.layout import read_layout

Lane = tuple[Person, list[Span]]
_SCANNED_AGAIN = "A film was scanned again during the export: export once more."


class Selection:
    """
    films            those chosen, by id
    people, objects  those chosen who are in these films, with their tracks and times in these films alone
    members          the people, then the objects
    extras           the tracks set aside in these films
    duration         the seconds of these films that count, and `durations` the same by film
    folder           where the export's files will be, if that is known
    """

    def __init__(self, project: Project, choices: Choices, job: Job) -> None:
        if not all(isfinite(seconds) and seconds >= 0 for seconds in (choices.gap, choices.handles or 0)):
            raise CastviewerError("The gap and the handles must be 0 seconds or more.")
        if choices.together not in TOGETHER:
            raise CastviewerError(
                f"People cannot share a {plain(choices.together)}: choose from {', '.join(TOGETHER)}."
            )
        self.project = project
        self.choices = choices
        self.job = job
        self.folder: Path | None = None
        self._layouts: dict[int, Layout] = {}
        self.cast = cast = project.cast
        self._within = within = cast.within(films_named(cast, choices.films))
        self.films, self.extras = within.films, within.extras
        self.duration, self.durations = within.duration, within.durations
        chosen = {id for ids in people_named(cast, choices.people) for id in ids}
        self.people = [person for person in within.people if not chosen or person.id in chosen]
        self.objects = [thing for thing in within.objects if not chosen or thing.id in chosen]
        self.members = [*self.people, *self.objects]

    @property
    def title(self) -> str:
        named_after = next(iter(self.films.values())).path if len(self.films) == 1 else self.project.path
        return plain(named_after.stem)

    @cached_property
    def media(self) -> dict[int, list[Media]]:
        """By film, its files."""
        return {id: media_of(film) for id, film in self.films.items()}

    @cached_property
    def labels(self) -> dict[int, str]:
        """By id, distinct names for formats with no other way to tell namesakes, or people and objects, apart."""
        names = {person.id: plain(person.name) or f"Person {person.id}" for person in self.people}
        return distinct(names | {thing.id: f"{plain(thing.name)} (object)" for thing in self.objects})

    @cached_property
    def keywords(self) -> dict[int, str]:
        """The labels without commas, at which editing programs split a list of keywords."""
        return distinct({id: " ".join(label.replace(",", " ").split()) for id, label in self.labels.items()})

    def names(self, members: Iterable[Person]) -> str:
        """Of anybody in the cast, chosen or not."""
        return ", ".join(plain(member.name) for member in members)

    def names_during(self, film: int, start: float, end: float) -> str:
        shots = shots_of(self.cast, [Excerpt(film, start, end)])
        return self.names(dict.fromkeys(person for shot in shots for person in shot.people))

    @cached_property
    def shots(self) -> list[Shot]:
        """What the search finds in these films. If people were chosen too, the shots with any of them."""
        query = self.choices.shots or Query()
        members = set(map(self.cast.person, self.labels))
        return [
            shot
            for shot in ShotFinder(self.project).find(query._replace(films=query.films or self.choices.films), self.job)
            if shot.film.id in self.films and not (self.choices.people and members.isdisjoint(shot.people))
        ]

    @cached_property
    def shots_by_film(self) -> dict[int, list[Shot]]:
        by_film: dict[int, list[Shot]] = {film: [] for film in self.films}
        for shot in self.shots:
            by_film[shot.film.id].append(shot)
        return by_film

    @cached_property
    def search_title(self) -> str:
        """Such as "Anna and Ben without Cléo, close"."""
        query = self.choices.shots or Query()
        wanted, unwanted = (
            [self.cast.person(min(ids)).name for ids in people_named(self.cast, asked)]
            for asked in (query.people, query.without)
        )
        who = " and ".join(wanted) + (f" without {' or '.join(unwanted)}" if unwanted else "")
        parts = (
            query.bin and bin_named(self.cast, query.bin),
            who.strip(),
            query.size,
            query.says and f"“{query.says}”",
        )
        return plain(", ".join(filter(None, parts))) or f"{self.title} shots"

    @cached_property
    def ranks(self) -> dict[int, int]:
        """By id, places in the whole cast, so that a person's colour does not depend on who else is chosen."""
        return {each.id: rank for rank, each in enumerate(self.cast.members)}

    @cached_property
    def appearances(self) -> dict[int, dict[int, list[Span]]]:
        """By member and then film, with short gaps joined."""
        return {each.id: self.cast.appearances(each.tracks, self.choices.gap) for each in self.members}

    @cached_property
    def lanes(self) -> dict[int, list[Lane]]:
        """By film, each member who is in it, and their appearances. A search keeps those in the shots found."""
        lanes: dict[int, list[Lane]] = {film: [] for film in self.films}
        for member in self.members:
            for film, spans in self.appearances[member.id].items():
                if kept := without(spans, self._passed_over[film]):
                    lanes[film].append((member, kept))
        return lanes

    def lanes_in(self, media: Media) -> list[Lane]:
        """The lanes of one file, in its own times."""
        return [(member, own) for member, spans in self.lanes[media.id] if (own := media.own(*spans))]

    @cached_property
    def face_tracks(self) -> list[Track]:
        """By film and time. Those set aside are among them unless people were chosen."""
        tracks = [track for person in self.people for track in person.tracks]
        tracks += () if self.choices.people else self.extras
        return sorted(tracks, key=lambda track: (track.film, track.start, track.id))

    @property
    def extras_time(self) -> float:
        return self._within.extras_time

    def layout(self, film: Film) -> Layout:
        """Films that 0.1.0 added have none stored, so theirs is read from the file if that is there."""
        if film.clip.layout:
            return film.clip.layout
        if film.id not in self._layouts:
            self._layouts[film.id] = Layout(film.width, film.height)
            with suppress(CastviewerError):
                self._layouts[film.id] = read_layout(film.path, film.clip.framing) or self._layouts[film.id]
        return self._layouts[film.id]

    def left_out(self, film: int) -> list[Span]:
        return self.cast.verdicts.left_out.get(film, [])

    def counted(self, film: int, span: Span) -> list[Span]:
        """The parts of the span that are not left out."""
        return without([span], self.left_out(film))

    def counted_faces(self, track: Track) -> list[Face]:
        holes = self.left_out(track.film)
        return [face for face in track.faces if not any(start <= face.time < end for start, end in holes)]

    def confirmed_share(self, members: Iterable[Person]) -> float:
        """How much of their screen time the user has vouched for."""
        confirmed = total = 0.0
        for member in members:
            confirmed += total_length(self.cast.appearances(t for t in member.tracks if self.cast.is_confirmed(t.id)))
            total += member.screen_time
        return confirmed / total if total else 0.0

    def jpeg(self, face: Face) -> bytes:
        jpeg = read_crop(self.project.database, face.id)
        if jpeg is None:
            raise CastviewerError(_SCANNED_AGAIN)
        return jpeg

    def portrait(self, member: Person) -> bytes:
        """As the window shows it, in JPEG."""
        pixels = portrait(self.project, member)
        if pixels is None:
            raise CastviewerError(_SCANNED_AGAIN)
        return crops.encode(pixels)

    @cached_property
    def _passed_over(self) -> dict[int, list[Span]]:
        """By film, what lies outside the shots found."""
        if self.choices.shots is None:
            return {film: [] for film in self.films}
        return {
            film: without([(0.0, self.films[film].duration)], joined((shot.start, shot.end) for shot in shots))
            for film, shots in self.shots_by_film.items()
        }


def kind(member: Person) -> str:
    return "object" if member.tracks[0].origin == "object" else "person"
