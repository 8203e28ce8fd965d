"""Random edits, undo, reopening and re-analysis, against a plain record of what the user was promised."""

import shutil
from collections import defaultdict
from collections.abc import Callable
from contextlib import suppress
from copy import deepcopy
from dataclasses import dataclass, field, replace
from itertools import count
from typing import NamedTuple

import pytest
from hypothesis import Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, precondition, rule, run_state_machine_as_test

import castviewer
from castviewer.api import Job, Session
from castviewer.engine.grouping import end_scans, group_so_far
from castviewer.errors import CastviewerError
from castviewer.project.editor import Editor
from castviewer.project.erasure import REDACTED
from castviewer.project.footage import stored_id
from tests import staging
from tests.staging import SHOT, SHOTS

ASIDE, NO_FACE = "aside", "no face"
choice = st.integers(0, 40)
choices = st.lists(choice, min_size=1, max_size=3)


class Said(NamedTuple):
    """Of the face at a place and time: `verb` is "is", "anchors" or "is not"."""

    place: int
    time: float
    verb: str
    who: int | str


@dataclass
class Promises:
    place_of: Callable  # with a time, it tells a face from the others through cuts and new scans
    said: list = field(default_factory=list)
    texts: dict = field(default_factory=dict)  # by person and field
    merged: dict = field(default_factory=dict)
    apart: list = field(default_factory=list)
    cuts: list = field(default_factory=list)
    boxes: dict = field(default_factory=dict)  # by place and shot
    drawn: set = field(default_factory=set)
    left_out: set = field(default_factory=set)  # shots
    seen: dict = field(default_factory=dict)
    landmarks: dict = field(default_factory=dict)
    portrait: tuple | None = None

    def now(self, person):
        return self.now(self.merged[person]) if person in self.merged else person

    def face(self, track):
        return self.place_of(track), track.best_face.time if track.covers(track.best_face.time) else track.start

    def is_on(self, face, *tracks):
        return any(face[0] == self.place_of(track) and track.covers(face[1]) for track in tracks)

    def say(self, tracks, verb, who):
        self.said += [Said(*self.face(track), verb, who) for track in tracks]

    def merge(self, gone, kept, anchored):
        """It outranks an earlier "is not" between the two. The `anchored` people's tracks then stay together."""
        for each in anchored:
            self.say([track for track in each.tracks if self.about(track)[0] is None], "anchors", each.id)
        person, into = gone.id, kept.id
        self.said = [
            said
            for said in self.said
            if not (
                said.verb == "is not"
                and self.now(said.who) in (person, into)
                and self.is_on(said, *gone.tracks, *kept.tracks)
            )
        ]
        self.merged[person] = into
        for name in ("name", "role"):
            if text := self.texts.pop((person, name), None):
                self.texts.setdefault((into, name), text)

    def erase(self, tracks, is_gone, cast):
        """What still holds of the others, in the `cast` that is left."""
        self.said = [each for each in self.said if not (self.is_on(each, *tracks) or is_gone(each.who))]
        self.cuts = [cut for cut in self.cuts if not self.is_on(cut, *tracks)]
        self.boxes = {key: each for key, each in self.boxes.items() if not self.is_on((key[0], each[0]), *tracks)}
        for moment, people in self.seen.items():  # whoever has no face left may go with them
            self.seen[moment] = {id for id in people if not is_gone(id) or self.now(id) in cast.verdicts.seen[moment]}
        self.drawn = {track.start // SHOT for track in cast.footage.tracks.values() if track.origin == "drawn"}
        self.landmarks = {mark: points for mark, points in self.landmarks.items() if mark in cast.verdicts.landmarks}
        self.portrait = None
        for (person, what), text in self.texts.items():
            if what == "role" and cast.verdicts.texts.get(person, {}).get(what) == REDACTED:
                assert not cast.named(text)
                self.texts[person, what] = REDACTED

    def unanchored(self):
        return replace(self, said=[said for said in self.said if said.verb != "anchors"])

    def about(self, track):
        """Who the track must be, and who it must not."""
        must, must_not, is_sure = None, set(), False
        for said in self.said:
            if self.is_on(said, track):
                verb, who = said.verb, self.now(said.who)
                if verb == "is not":
                    must_not.add(who)
                    must, is_sure = (None, False) if must == who else (must, is_sure)
                elif verb == "is" or not is_sure:
                    must, is_sure = who, verb == "is"
        return must, must_not


def picture(cast):
    return {id: (t.start, t.end, (p := cast.person_of(id)) and (p.id, p.name, p.role)) for id, t in cast.tracks.items()}


def pick(items, number):
    return list(items)[number % len(items)]


class User(RuleBasedStateMachine):
    """On any project."""

    def __init__(self, path, place_of=None):
        super().__init__()
        origins = self.origins = {}  # erasing a piece of a track gives the other pieces new ids
        self.place_of = place_of or (lambda track: origins.get(stored_id(track.id), stored_id(track.id)))
        self.erased_faces, self.erased_ids, self.erased_names = [], set(), []
        self.edits_before = 0  # those that the last erasure left
        self.open(path)
        self.done, self.undone = [Promises(self.place_of)], []
        self.faces_had = defaultdict(set)  # by id, every face that it has ever had

    def open(self, path):
        self.session = Session(path)
        self.session.project.database.rows("PRAGMA synchronous = OFF")

    @property
    def cast(self):
        return self.session.cast

    @property
    def promises(self):
        return self.done[-1]

    def tracks(self, numbers):
        return list(dict.fromkeys(pick(self.cast.tracks.values(), number) for number in numbers))

    def track_at(self, place, time):
        return next((t for t in self.cast.footage.tracks.values() if self.promises.is_on((place, time), t)), None)

    def anchored(self, *people):
        """A merge of another method's groups may lose their strangers when the method changes."""
        return people if self.session.method == "auto" else ()

    def edit(self, change):
        """`change` edits, notes its promises and gives the tracks that it names. No other may change.

        Nor may any, if the edit is refused or needless.
        """
        before, promises, named = self.cast, deepcopy(self.promises), ()
        if before.people:
            with suppress(CastviewerError):
                named = change(Editor(self.session.project), promises) or ()
        after = self.cast
        for track in before.footage.tracks.values():
            if track not in named and (same := self.track_at(self.place_of(track), track.start)):
                assert after.owner(same.id) == before.owner(track.id)
                if track.id in before.tracks and same.id in after.tracks:
                    assert after.confidence(same.id) == before.confidence(track.id)
        for person in after.people:
            if (earlier := before.find_person(person.id)) and earlier.id == person.id:
                assert any(promises.is_on(promises.face(track), *earlier.tracks) for track in person.tracks)
        self.note_edit(before, promises)

    def note_edit(self, before, promises):
        if self.cast.history.head != before.history.head:
            self.done.append(promises)
            self.undone.clear()

    @rule(person=choice, what=st.sampled_from(["name", "role"]), text=st.sampled_from(["Ann", "Bo", "Çy <b>"]))
    def describe(self, person, what, text):
        def change(edit, promises):
            who = pick(self.cast.people, person)
            promises.texts[who.id, what] = text
            edit.rename(who.id, text) if what == "name" else edit.describe(who.id, role=text)

        self.edit(change)

    @rule(one=choice, other=choice, force=st.booleans())
    def merge(self, one, other, force):
        def change(edit, promises):
            both = pick(self.cast.people, one), pick(self.cast.people, other)
            kept = edit.merge([person.id for person in both], force)
            gone, stays = sorted(both, key=lambda person: person.id == kept)
            promises.merge(gone, stays, self.anchored(*both))
            return [
                track
                for track in self.cast.footage.tracks.values()
                if track in gone.tracks or track.id not in self.cast.tracks
            ]

        self.edit(change)

    @rule(one=choice, other=choice)
    def keep_apart(self, one, other):
        def change(edit, promises):
            promises.apart.append([pick(self.cast.people, number).id for number in (one, other)])
            edit.keep_apart(*promises.apart[-1])

        self.edit(change)

    @rule(tracks=choices, person=st.none() | choice)
    def move(self, tracks, person):
        def change(edit, promises):
            target = None if person is None else pick(self.cast.people, person)
            moved = [track for track in self.tracks(tracks) if not target or track not in target.tracks]
            owner = edit.move([track.id for track in moved], target and target.id, force=True)
            assert target or owner not in self.faces_had
            promises.say(moved, "is", owner)
            return moved

        self.edit(change)

    @rule(tracks=choices, how=st.sampled_from(["confirm", "set_aside", "not_a_face"]))
    def mark(self, tracks, how):
        def change(edit, promises):
            for track in (chosen := self.tracks(tracks)):
                owner = how == "confirm" and self.cast.person_of(track.id)
                promises.say([track], "is", NO_FACE if how == "not_a_face" else owner.id if owner else ASIDE)
            getattr(edit, how)(track.id for track in chosen)
            return chosen

        self.edit(change)

    @rule(under=st.sampled_from([3, 6]))
    def hide_extras(self, under):
        def change(edit, promises):
            minor = [track for each in self.cast.minor_people(under) for track in each.tracks]
            promises.say(minor, "is", ASIDE)
            edit.hide_extras(under)
            return minor

        self.edit(change)

    @rule(person=choice, track=choice, is_whole=st.booleans(), is_same=st.booleans())
    def answer(self, person, track, is_whole, is_same):
        def change(edit, promises):
            cast = self.cast
            who, group = pick(cast.people, person), self.tracks([track])
            other = cast.person_of(group[0].id)
            group = other.tracks if is_whole and other and other is not who else group
            is_merge = is_same and other and other is not who and len(group) == len(other.tracks)
            if is_merge:
                promises.merge(other, who, self.anchored(other))
            if len(group) == 1:
                promises.say(group, "is" if is_same else "is not", who.id)
            elif not is_same:
                promises.apart.append([other.id, who.id])
            groups = [[track.id for track in group]]
            edit.answer(who.id, groups if is_same else [], [] if is_same else groups)
            hidden = [track for track in cast.footage.tracks.values() if is_merge and track.id not in cast.tracks]
            return [*group, *hidden]

        self.edit(change)

    @rule(number=choice)
    def accept_a_proposal(self, number):
        def change(edit, promises):
            if proposals := self.session.proposals.current():
                self.session.proposals.accept(proposal := pick(proposals, number))
                assert len({self.cast.owner(track.id) for track in proposal.tracks}) == 1
                return proposal.tracks
            return ()

        self.edit(change)

    @rule(person=choice, track=choice)
    def choose_portrait(self, person, track):
        def change(edit, promises):
            who = pick(self.cast.people, person)
            chosen = pick(who.tracks, track)
            promises.portrait = who.id, chosen.mark(chosen.best_face)
            edit.choose_portrait(chosen.id)

        self.edit(change)

    @rule(track=choice, share=st.sampled_from([0.3, 0.7]))
    def cut(self, track, share):
        def change(edit, promises):
            (whole,), before = self.tracks([track]), self.cast
            promises.cuts.append((self.place_of(whole), round(whole.start + share * whole.duration, 3)))
            second = edit.cut_track(whole.id, promises.cuts[-1][1])
            assert self.cast.owner(second) == before.owner(whole.id)

        self.edit(change)

    @rule(track=choice)
    def place_landmarks(self, track):
        def change(edit, promises):
            mark = self.tracks([track])[0].marks[0]
            promises.landmarks[mark] = [[mark.x, mark.y]] * 3
            edit.place_landmarks(mark, promises.landmarks[mark], [True] * 3)

        self.edit(change)

    @rule(people=choices)
    def audit(self, people):
        def change(edit, promises):
            visible, moment = {pick(self.cast.people, each) for each in people}, self.session.audit.next_frame()
            promises.seen[moment] = {person.id for person in visible}
            self.session.audit.tick(moment, promises.seen[moment])

        self.edit(change)

    @precondition(lambda self: len(self.cast.people) > 2 and len(self.erased_names) < 2)
    @rule(person=choice, mistaken=choice)
    def erase(self, person, mistaken):
        who, other = (pick(self.cast.people, number) for number in (person, mistaken))
        name, edit, path = f"Secret{len(self.erased_names)} Name", self.session.edit, self.session.path
        for id, text in ((other.id, name), (other.id, other.name if other.is_named else ""), (who.id, name)):
            edit.rename(id, text)
        before, promises = self.cast, deepcopy(self.promises)
        tracks = [track for id, track in before.footage.tracks.items() if before.owner(id) == who.id]
        others = [t for t in before.footage.tracks.values() if t not in tracks]
        secrets = set(staging.traces(path, tracks)) - set(staging.traces(path, others))
        assert name.encode() in path.read_bytes()

        self.session.erase.person(who.id, everywhere=False)

        after, content = self.cast, path.read_bytes()
        assert not [secret for secret in secrets if secret in content]
        holders = {face.id: t for t in after.footage.tracks.values() for face in t.faces if t.covers(face.time)}
        for track in others:
            if not (own := [face for face in track.faces if track.covers(face.time)]):
                tracks += [] if track.id in after.footage.tracks else [track]  # its only picture was the erased face
                continue
            same = holders[own[0].id]
            self.origins[stored_id(same.id)] = self.place_of(track)
            assert (same.start, same.end, after.owner(same.id)) == (track.start, track.end, before.owner(track.id))
        self.erased_names.append(name.encode())
        self.erased_faces += [promises.face(t) for t in tracks if before.owner(t.id) == who.id and t.origin == "scan"]
        self.erased_ids.add(who.id)
        listed = {*map(after.owner, after.footage.tracks), ASIDE, NO_FACE}
        promises.erase(tracks, lambda id: promises.now(id) not in listed, after)
        self.done, self.undone, self.edits_before = [promises], [], len(after.history.done)

    @invariant()
    def the_erased_stay_away(self):
        scanned = [track for track in self.cast.footage.tracks.values() if track.origin == "scan"]
        assert not any(self.promises.is_on(face, *scanned) for face in self.erased_faces)
        assert self.erased_ids.isdisjoint(map(self.cast.owner, self.cast.footage.tracks))
        assert not any(name in self.session.path.read_bytes() for name in self.erased_names)

    @precondition(lambda self: len(self.done) > 1)
    @rule(steps=st.integers(1, 3))
    def undo(self, steps):
        for _ in range(min(steps, len(self.done) - 1)):
            assert self.session.edit.undo()
            self.undone.append(self.done.pop())

    @precondition(lambda self: self.undone)
    @rule()
    def redo(self):
        assert self.session.edit.redo()
        self.done.append(self.undone.pop())

    @rule()
    def reopen(self):
        before = picture(self.cast), self.cast.history
        self.session.close()
        self.open(self.session.path)
        assert (picture(self.cast), self.cast.history) == before

    @rule(method=st.sampled_from(["auto", "auto", "euclidean", "pa"]), people=st.sampled_from([None, 1, 2, 7]))
    def regroup(self, method, people):
        before = self.cast
        self.session.choose_method(method, people)
        cast, apart = self.session.regroup(), [{*map(self.promises.now, pair)} for pair in self.promises.apart]
        self.note_edit(before, self.promises)
        assert all(cast.find_person(person.id) for person in before.people if person.is_named)
        for question in self.session.review.queue().questions:
            for candidate in question.candidates:
                assert all(question.person.id not in self.promises.about(track)[1] for track in candidate.tracks)
                if not candidate.is_somebody:
                    assert not cast.is_confirmed(candidate.tracks[0].id)
                else:
                    assert {question.person.id, candidate.owner.id} not in apart

    @invariant()
    def no_id_changes_hands(self):
        for person in self.cast.people:
            had = self.faces_had[person.id]
            assert not had or any(self.promises.is_on(face, *person.tracks) for face in had)
            had.update((self.place_of(t), face.time) for t in person.tracks for face in t.faces if t.covers(face.time))
            had.update(map(self.promises.face, person.tracks))

    @invariant()
    def decisions_hold(self):
        cast, promises = self.cast, self.promises
        assert len(cast.history.done) == self.edits_before + len(self.done) - 1
        for track in cast.footage.tracks.values():
            (must, must_not), person = promises.about(track), cast.person_of(track.id)
            assert (track.id in cast.tracks) == (must != NO_FACE and track.start // SHOT not in promises.left_out)
            if track.id in cast.tracks and must:
                assert (person.id if person else ASIDE) == must
            elif person:
                assert person.id not in must_not
        for person in cast.people:
            assert person.name == promises.texts.get((person.id, "name"), f"Person {person.id}")
            assert person.role == promises.texts.get((person.id, "role"), "")
            assert person.id not in promises.merged
        for place, time in promises.cuts:
            if track := self.track_at(place, time):
                assert track.start == time
        for (place, _), (time, box) in promises.boxes.items():
            if track := self.track_at(place, time):
                assert track.box_at(time) == pytest.approx(box)
        drawn = {track.start // SHOT for track in cast.footage.tracks.values() if track.origin == "drawn"}
        assert drawn == promises.drawn
        assert {mark: list(each.points) for mark, each in cast.verdicts.landmarks.items()} == promises.landmarks
        seen = {moment: set(map(promises.now, people)) for moment, people in promises.seen.items()}
        assert {moment: set(people) for moment, people in cast.verdicts.seen.items()} == seen
        if promises.portrait and promises.portrait[0] not in promises.merged:
            assert cast.verdicts.portraits[promises.portrait[0]] == promises.portrait[1]

    def teardown(self):
        with self.session:
            self.undo(len(self.done))
            self.decisions_hold()
            head = self.cast.history.head
            self.session.edit.go_to(0)
            assert not any(value for name, value in vars(self.cast.verdicts).items() if name[0] != "_")
            self.the_erased_stay_away()
            self.session.edit.go_to(head)
            while self.undone:
                self.redo()
            self.decisions_hold()
            self.regroup("auto", None)
            self.decisions_hold()


class StagedUser(User):
    """On the made-up film, which can also be drawn on and scanned again."""

    scanner = staging.PLAIN

    def __init__(self, path):
        super().__init__(path, staging.place_of)

    @rule(track=choice, y=st.sampled_from([0.1, 0.6]))
    def adjust(self, track, y):
        def change(edit, promises):
            (chosen,) = self.tracks([track])
            time, box = chosen.start + 0.3 * chosen.duration, staging.box_at(self.place_of(chosen))._replace(y=y)
            promises.boxes[self.place_of(chosen), time // SHOT] = time, box
            edit.adjust_box(chosen.id, time, box)

        self.edit(change)

    @rule(shot=st.integers(0, len(SHOTS) - 1))
    def draw(self, shot):
        def change(edit, promises):
            promises.drawn.add(shot)
            staging.draw(self.session, "drawn", staging.drawn_track(self.scanner, shot))

        if shot not in self.promises.drawn:
            self.edit(change)

    @rule(shot=st.integers(0, len(SHOTS) - 2), left_out=st.booleans())
    def leave_out(self, shot, left_out):
        def change(edit, promises):
            (promises.left_out.add if left_out else promises.left_out.discard)(shot)
            edit.leave_out(1, shot * SHOT, (shot + 1) * SHOT, left_out)

        self.edit(change)

    @rule(scanner=st.sampled_from(staging.SCANNERS))
    def scan_again(self, scanner):
        def after_shot():
            self.decisions_hold()
            if self.cast.films[1].scanned == 3 * SHOT:
                group_so_far(self.session.project, Job())

        before, self.scanner = self.cast, scanner
        staging.scan(self.session, scanner, after_shot)
        end_scans(self.session.project, Job())
        # A scan stores the cast as it stands, and an anchor moves no track: so undo does not bring its promise back.
        self.done[:-1], self.undone = ([each.unanchored() for each in own] for own in (self.done[:-1], self.undone))
        self.note_edit(before, self.promises)


def run(user, start, examples):
    copies = (shutil.copy(start, start.with_stem(str(number))) for number in count())
    runs = settings(max_examples=examples, stateful_step_count=40, phases=[Phase.generate])  # shrinking takes minutes
    run_state_machine_as_test(lambda: user(next(copies)), settings=runs)


def test_no_decision_is_lost_and_nothing_else_moves(demo_film, tmp_path):
    staging.staged(tmp_path / "start.cast", demo_film).close()
    run(StagedUser, tmp_path / "start.cast", 25)


def test_the_same_on_a_real_scan(shared, tmp_path):
    castviewer.analyze(shared / "films" / "sitcom-b.mp4", project=tmp_path / "start.cast", models="none")
    run(User, tmp_path / "start.cast", 8)
