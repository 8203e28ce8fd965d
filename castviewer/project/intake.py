"""Taking other projects in: their films and scans as they are, and what their users decided."""

from collections import defaultdict
from collections.abc import Callable, Collection

from castviewer.project import decisions as d
from castviewer.project.cast import Cast
from castviewer.project.credits import KEY as CREDITS
from castviewer.project.fields import field_values
from castviewer.project.newcomer import Newcomer
from castviewer.project.peeking import EDIT_COUNT, TAKEN
from castviewer.project.project import Project
from castviewer.project.records import Person
from castviewer.project.shared_frames import shared_frame
from castviewer.project.shots import name_key

_SETTINGS = ("models", "aidm")  # which an empty project takes over, with the method
_ANCHORS = 3  # tracks on each side of a join


class Intake:
    """Use it inside `project.changing()`: `add` each project, and then `finish`.

    copied     the films whose scans were taken. One that was scanned here already keeps its own, and gains the edits
    conflicts  how often the two projects' users said different things, of which this one's stands
    joined     how many people became one with somebody of their name
    """

    def __init__(self, project: Project) -> None:
        self.copied: list[int] = []
        self.conflicts = self.joined = 0
        self._project = project
        self._is_empty = not any(film.scanned for film in project.films.values())
        self._is_stale = False
        self._origins: dict[int, int] = {}  # by person who came in, from which of the projects
        self._remembered = dict(project.cast.verdicts.remembered)
        self._bins = dict(project.cast.bins)
        spellings = (text for field, values in field_values(project.cast).items() for text in (field, *values))
        self._spelt = {name_key(text): text for text in spellings}

    def add(self, source: Project, fingerprints: Collection[str] | None, report: Callable[[float], None]) -> list[int]:
        """Those films of the source, or all. Gives their ids here."""
        project = self._project
        with source.database.transaction(writing=False):
            taken = Newcomer(project, source, fingerprints, self._spelt)
            for done, film in enumerate(taken.copied):
                report(done / len(taken.copied))
                taken.copy_scan(film)
            if shared := taken.films.keys() - taken.copied:
                self._is_stale |= taken.copy_drawings(shared, self._cast())
                taken.pair(shared, self._cast())
            taken.store_placements()
        self._is_stale = True
        if decisions := list(taken.decisions()):
            project.record("Take in the edits of another project", decisions)
        if self._is_empty:
            settings = {name: source.setting(name) for name in _SETTINGS} | source.options._asdict()
            for name, value in settings.items():
                if value is not None:
                    project.change_setting(name, value)
            self._is_empty = False
        counts = {source.films[film].fingerprint: int(source.database.value(EDIT_COUNT)) for film in taken.films}
        project.change_setting(TAKEN, project.setting(TAKEN, {}) | counts)
        self.copied += [taken.films[film] for film in taken.copied]
        self.conflicts += taken.conflicts
        self._origins |= dict.fromkeys(taken.renamed, max(self._origins.values(), default=0) + 1)
        self._take_lists(source.cast, taken.films)
        return list(taken.films.values())

    def finish(self) -> None:
        """One more edit, which joins the people of one name, the cast lists and the bins."""
        cast = self._cast()
        remembered = cast.verdicts.remembered
        decisions: list[d.Decision] = [
            d.Remember(*item) for item in self._remembered.items() if remembered.get(item[0]) != item[1]
        ]
        decisions += [d.Bin(name, own) for name, own in self._bins.items() if cast.bins.get(name) != own]
        namesakes: dict[object, dict[int, Person]] = defaultdict(dict)
        for person in (each for each in (*cast.people, *cast.objects) if each.is_named):
            # Of two with one name in one project, who may be two guards, only the one seen longer is joined.
            namesakes[name_key(person.name), person.tracks[0].origin == "object"].setdefault(
                self._origins.get(person.id, 0), person
            )
        for kept, *others in ([own[origin] for origin in sorted(own)] for own in namesakes.values()):
            if others := [other for other in others if not shared_frame(kept.tracks, other.tracks)]:
                decisions += [_anchor(cast, each) for each in (kept, *others)]
                decisions += [d.Merge(other.id, kept.id) for other in others]
                self.joined += len(others)
        if decisions:
            self._project.record("Join people of one name" if self.joined else "Join the lists", decisions)

    def _cast(self) -> Cast:
        """Reading a large project takes a while, so it is put off until it is needed."""
        if self._is_stale:
            self._project.reload()
            self._is_stale = False
        return self._project.cast

    def _take_lists(self, theirs: Cast, ids: dict[int, int]) -> None:
        listed = self._remembered.get(CREDITS) or []
        names = {name_key(row[0]) for row in listed}
        self._remembered = theirs.verdicts.remembered | self._remembered
        if more := [row for row in theirs.verdicts.remembered.get(CREDITS) or () if name_key(row[0]) not in names]:
            self._remembered[CREDITS] = listed + more
        for name, excerpts in theirs.bins.items():
            own = tuple(self._bins.get(name, ()))
            moved = (each._replace(film=ids[each.film]) for each in excerpts if each.film in ids)
            if new := tuple(each for each in moved if each not in own):
                self._bins[name] = own + new


def _anchor(cast: Cast, person: Person) -> d.Anchor:
    """So that a regrouping keeps the join."""
    surest = sorted(person.tracks, key=lambda track: (-cast.confidence(track.id), -track.duration))[:_ANCHORS]
    return d.Anchor(cast.footage.marks(surest), person.id)
