"""Every edit that the window, the command line and Python can make. Each is saved at once and can be undone."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from itertools import combinations
from math import isfinite
from typing import Any

from castviewer.common.boxes import Box
from castviewer.common.wording import counted
from castviewer.errors import CastviewerError
from castviewer.project import decisions as d
from castviewer.project.answers import anchor_all, anchors, answer_decisions, rejection, whole_person
from castviewer.project.cast import Cast
from castviewer.project.credits import KEY as CREDITS
from castviewer.project.credits import Credit, parse_credits
from castviewer.project.edit_checks import one_line, require_apart, require_one_kind, require_strangers_apart
from castviewer.project.fields import crediting, tagging
from castviewer.project.footage import piece_id
from castviewer.project.project import Project
from castviewer.project.records import Excerpt, Mark, Person, Placement, Track
from castviewer.project.shots import bin_named

MAX_NOTES = 100_000


class Editor:
    """People and tracks are given by id."""

    def __init__(self, project: Project) -> None:
        self._project = project

    def undo(self) -> str | None:
        """Take back the last edit and give its title, or None if there is none."""
        return self._project.undo()

    def redo(self) -> str | None:
        return self._project.redo()

    def go_to(self, edit: int) -> None:
        """Undo or redo until this edit of `cast.history` is the last in force. With 0, undo everything."""
        with self._editing() as cast:
            for done in cast.history.done:
                if done.id > edit:
                    self._project.undo()
            for undone in cast.history.undone:
                if undone.id <= edit:
                    self._project.redo()

    def rename(self, person: int, name: str) -> None:
        """An empty name takes it off.

        A name from the cast list brings its role and fields, but not over those that the user typed.
        """
        name = one_line(name)
        with self._editing() as cast:
            old = cast.person(person)
            if name != (old.name if old.is_named else ""):
                title = f"Rename {old.name} to {name}" if name else f"Remove the name {old.name}"
                brought = crediting(cast, {old: name}, cast.credits)
                self._project.record(title, [d.Describe(person, "name", name), *brought])

    def set_cast_list(self, text: str, columns: Sequence[str] | None = None) -> None:
        """Keep a list to complete names from, as `cast.credits`. Those who are named already get its roles and fields.

        See `CastList` for the forms that it reads, and for `columns`.
        """
        credits = [
            Credit.stored(one_line(name), one_line(role), (map(one_line, field) for field in fields))
            for name, role, fields in parse_credits(text, columns)
        ]
        with self._editing() as cast:
            brought = crediting(cast, {person: person.name for person in cast.people if person.is_named}, credits)
            if brought or credits != cast.credits:
                title = "Set the cast list" if credits else "Remove the cast list"
                self._project.record(title, [d.Remember(CREDITS, credits), *brought])

    def tag(self, people: Iterable[int], fields: Mapping[str, str]) -> None:
        """Give them all these values, such as `{"gender": "female"}`. An empty value takes the field off."""
        with self._editing() as cast:
            chosen = [cast.person(person) for person in dict.fromkeys(people)]
            if decisions := tagging(cast, dict.fromkeys(chosen, fields)):
                changed = ", ".join(dict.fromkeys(decision.field for decision in decisions))
                who = chosen[0].name if len(chosen) == 1 else f"{len(chosen)} people"
                self._project.record(f"Set {changed} for {who}", decisions)

    def describe(self, person: int, role: str | None = None, notes: str | None = None) -> None:
        if notes and len(notes) > MAX_NOTES:
            raise CastviewerError(f"Notes are limited to {MAX_NOTES:,} characters.")
        with self._editing() as cast:
            old = cast.person(person)
            texts = {"role": role and one_line(role), "notes": notes}
            changed = {field: text for field, text in texts.items() if text not in (None, getattr(old, field))}
            if changed:
                described = [d.Describe(person, field, text or "") for field, text in changed.items()]
                self._project.record(f"Edit {old.name}'s {' and '.join(changed)}", described)

    def choose_portrait(self, track: int, face: int | None = None) -> None:
        """Show the track's person by this face of it, or by its best."""
        with self._editing() as cast:
            chosen, person = cast.track(track), cast.person_of(track)
            if person is None:
                raise CastviewerError("That face belongs to nobody yet, so it cannot be a portrait.")
            mark = chosen.mark(next((each for each in chosen.faces if each.id == face), chosen.best_face))
            self._project.record(f"Choose {person.name}'s portrait", [d.Portrait((mark,), person.id)])

    def merge(self, people: Sequence[int], force: bool = False) -> int:
        """Make them one, and give its id: that of the first with a name, or else of the first."""
        with self._editing() as cast:
            members = [cast.person(person) for person in dict.fromkeys(people)]
            if len(members) < 2:
                raise CastviewerError("A merge needs at least two different people.")
            require_one_kind(person.tracks[0] for person in members)
            if not force:
                for one, other in combinations(members, 2):
                    require_apart(one.tracks, other.tracks, f"{one.name} and {other.name} are")
            kept = next((person for person in members if person.is_named), members[0])
            others = [person for person in members if person is not kept]
            self._project.record(
                f"Merge {others[0].name if len(others) == 1 else f'{len(others)} people'} into {kept.name}",
                [*(anchor_all(cast, person) for person in members), *(d.Merge(other.id, kept.id) for other in others)],
            )
            return kept.id

    def keep_apart(self, person: int, other: int) -> None:
        """They are two people."""
        with self._editing() as cast:
            one, two = cast.person(person), cast.person(other)
            if one is two:
                raise CastviewerError("Only two different people can be kept apart.")
            decisions = [*anchors(cast, [one, two]), d.Apart(person, other)]
            self._project.record(f"Keep {one.name} and {two.name} apart", decisions)

    def move(self, tracks: Iterable[int], person: int | None = None, force: bool = False) -> int:
        """Give the tracks to a person, or split them off as a new one. Gives that person's id."""
        return self._move(tracks, person, force)

    def name_tracks(self, tracks: Iterable[int], name: str, force: bool = False) -> int:
        """Split these tracks off as a new person with this name; if they are all of somebody, rename them."""
        if not (name := one_line(name)):
            raise CastviewerError("A new person needs a name.")
        with self._editing() as cast:
            chosen = _chosen(cast, tracks)
            if whole := whole_person(cast, chosen):
                self.rename(whole.id, name)
                return whole.id
            return self._move([track.id for track in chosen], None, force, name)

    def _move(self, tracks: Iterable[int], person: int | None, force: bool, name: str = "") -> int:
        with self._editing() as cast:
            moved = _chosen(cast, tracks)
            target = None if person is None else cast.person(person)
            if target:
                moved = [track for track in moved if cast.person_of(track.id) is not target]
                if not moved:
                    return target.id
            elif whole := whole_person(cast, moved):
                raise CastviewerError(f"Those are all of {whole.name}'s tracks: choose some of them to split off.")
            staying = target.tracks if target else ()
            require_one_kind([*moved, *staying[:1]])
            if not force:
                require_strangers_apart(cast, moved)
            if target and not force:
                require_apart(moved, staying, f"That face and {target.name} are")
            owner = target.id if target else self._project.new_person()
            sources = list(filter(None, _by_person(cast, moved)))
            decisions = anchors(cast, [*sources, target] if target else sources, leaving=moved)
            decisions += [d.Apart(source.id, owner) for source in sources if target is None]
            decisions.append(d.Assign(cast.footage.marks(moved), owner))
            if name:
                after = cast.after(decisions)
                decisions += [
                    d.Describe(owner, "name", name),
                    *crediting(after, {after.person(owner): name}, cast.credits),
                ]
            whose = target.name if target else name or "a new person"
            self._project.record(f"Move {_how_many(moved)} to {whose}", decisions)
            return owner

    def judge(self, person: int, same: Iterable[int] = (), different: Iterable[int] = ()) -> None:
        """Answer "is this that person?" for some tracks. Those of theirs that are not go to Extras."""
        with self._editing() as cast:
            who = cast.person(person)
            yes, no = [cast.track(track) for track in same], [cast.track(track) for track in different]
            require_one_kind([*yes, who.tracks[0]])
            said = [f"{_how_many(tracks)} {verb}" for tracks, verb in ((yes, "as"), (no, "as not")) if tracks]
            if said:
                decisions = [*anchors(cast, [who], leaving=no), d.Assign(cast.footage.marks(yes), person)]
                self._project.record(f"Mark {' and '.join(said)} {who.name}", decisions + rejection(cast, no, who))

    def answer(self, person: int, same: Sequence[Sequence[int]], different: Sequence[Sequence[int]]) -> None:
        """`judge` groups of tracks. A group that is all of somebody is merged with the person, or kept apart.

        Several of the person's own tracks that are not theirs become somebody new.
        """
        with self._editing() as cast:
            who = cast.person(person)
            yes, no = ([_chosen(cast, group) for group in groups] for groups in (same, different))
            require_one_kind([who.tracks[0], *(group[0] for group in yes)])
            said = [f"{len(groups)} {word}" for groups, word in ((yes, "yes"), (no, "no")) if groups]
            decisions = answer_decisions(cast, who, yes, no, self._project.new_person)
            self._project.record(f"Review {who.name}: {', '.join(said)}", decisions)

    def see(self, film: int, time: float, people: Iterable[int]) -> None:
        """For the audit: these people's faces, and no other listed person's, are visible in that frame."""
        with self._editing() as cast:
            visible = tuple(cast.person(person).id for person in dict.fromkeys(people))
            self._project.record("Audit a frame", [d.Seen(film, time, visible)])

    def confirm(self, tracks: Iterable[int]) -> None:
        """Vouch for these tracks where they are."""
        with self._editing() as cast:
            chosen = _chosen(cast, tracks)
            by_person = _by_person(cast, chosen)
            decisions = anchors(cast, filter(None, by_person))
            decisions += [d.Assign(cast.footage.marks(own), who.id if who else None) for who, own in by_person.items()]
            self._project.record(f"Confirm {_how_many(chosen)}", decisions)

    def keep_in_place(self, tracks: Iterable[int], refused: int | None = None) -> None:
        """Keep grouping from moving these tracks, without vouching for each. They are not the `refused` person's."""
        with self._editing() as cast:
            chosen = _chosen(cast, tracks)
            by_person = _by_person(cast, chosen)
            decisions = anchors(cast, filter(None, by_person))
            decisions += [d.Anchor(cast.footage.marks(own), who.id) for who, own in by_person.items() if who]
            decisions.append(d.Assign(cast.footage.marks(by_person.get(None, ())), None))
            if refused:
                decisions += [*anchors(cast, [cast.person(refused)]), d.Reject(cast.footage.marks(chosen), refused)]
            self._project.record(f"Keep {_how_many(chosen)} in place", decisions)

    def set_aside(self, tracks: Iterable[int]) -> None:
        """List these tracks under Extras, as nobody's."""
        with self._editing() as cast:
            chosen = _chosen(cast, tracks)
            self._project.record(f"Move {_how_many(chosen)} to Extras", [d.Assign(cast.footage.marks(chosen), None)])

    def hide_extras(self, under: float) -> int:
        """Set aside `cast.minor_people(under)`. Gives how many they were."""
        with self._editing() as cast:
            minor = cast.minor_people(under)
            if minor:
                marks = cast.footage.marks(track for person in minor for track in person.tracks)
                self._project.record(f"Hide everyone under {under:g} s", [d.Assign(marks, None)])
            return len(minor)

    def not_a_face(self, tracks: Iterable[int]) -> None:
        with self._editing() as cast:
            chosen = _chosen(cast, tracks)
            self._project.record(f"Mark {_how_many(chosen)} as not a face", [d.NotFace(cast.footage.marks(chosen))])

    def cut_track(self, track: int, time: float) -> int:
        """Cut a track in two before the frame at `time`. Gives the second piece."""
        with self._editing() as cast:
            whole = self._cuttable(track, time)
            mark = cast.footage.mark_at(whole, time)
            decisions: list[d.Decision] = [d.Cut((mark,))]
            if whole.film in cast.final:  # pieces are numbered by time, so a cut may renumber the later ones
                pieces = list(cast.footage.pieces(track))
                pieces.insert(pieces.index(whole), whole)  # both halves are placed as the whole was
                placed = {piece_id(track, number): _placement(cast, each) for number, each in enumerate(pieces)}
                decisions.append(d.Place.of(placed))
            self._project.record("Cut a track", decisions)
            return (self._project.cast.footage.find(mark) or whole).id

    def adjust_box(self, track: int, time: float, box: Box) -> None:
        with self._editing() as cast:
            chosen = cast.track(track)
            if not chosen.covers(time):
                raise CastviewerError("That track is not on screen at that time.")
            if not all(map(isfinite, box)) or min(box[2:]) <= 0:
                raise CastviewerError("A box needs a width and a height.")
            self._project.record("Adjust a box", [d.Adjust((cast.footage.mark_at(chosen, time),), box)])

    def leave_out(self, film: int, start: float, end: float, left_out: bool = True) -> None:
        """Leave a range, such as the credits, out of every count; or count it again."""
        with self._editing() as cast:
            title = "Leave out a range" if left_out else "Count a range again"
            self._project.record(title, [d.LeaveOut(*cast.excerpt(film, start, end), left_out)])

    def keep_bin(self, name: str, excerpts: Iterable[Excerpt]) -> None:
        """Make `cast.bins[name]` hold these stretches of film, each once and in this order."""
        with self._editing() as cast:
            if not (name := one_line(name)):
                raise CastviewerError("A bin needs a name.")
            name = cast.find_bin(name) or name
            kept = tuple(dict.fromkeys(cast.excerpt(*each) for each in excerpts))
            if kept != cast.bins.get(name):
                self._project.record(f"{'Change' if name in cast.bins else 'Make'} the bin {name}", [d.Bin(name, kept)])

    def remove_bin(self, name: str) -> None:
        with self._editing() as cast:
            name = bin_named(cast, name)
            self._project.record(f"Remove the bin {name}", [d.Bin(name, None)])

    def place_landmarks(self, mark: Mark, points: Sequence[tuple[float, float]], moved: Sequence[bool]) -> None:
        self._project.record("Place landmarks", [d.Landmarks((mark,), tuple(points), tuple(moved))])

    def remember(self, title: str, key: str, value: Any) -> None:
        """Keep a value under `cast.verdicts.remembered[key]`."""
        self._project.record(title, [d.Remember(key, value)])

    def _cuttable(self, track: int, time: float) -> Track:
        whole = self._project.cast.track(track)
        if not whole.can_cut(time):
            raise CastviewerError("A track can only be cut after its first frame and before its end.")
        return whole

    @contextmanager
    def _editing(self) -> Iterator[Cast]:
        with self._project.changing():
            yield self._project.cast


def _placement(cast: Cast, track: Track) -> Placement:
    return Placement(cast.owner(track.id), cast.confidence(track.id))


def _by_person(cast: Cast, tracks: Iterable[Track]) -> dict[Person | None, list[Track]]:
    by_person: dict[Person | None, list[Track]] = {}
    for track in tracks:
        by_person.setdefault(cast.person_of(track.id), []).append(track)
    return by_person


def _how_many(tracks: Sequence[Track]) -> str:
    return counted(len(tracks), "track")


def _chosen(cast: Cast, tracks: Iterable[int]) -> list[Track]:
    chosen = [cast.track(track) for track in dict.fromkeys(tracks)]
    if not chosen:
        raise CastviewerError("No tracks were chosen.")
    return chosen
