import shutil
from itertools import count, pairwise

import pytest

from castviewer.api import Session, open_films
from castviewer.engine import analysis
from castviewer.engine.grouping import group_so_far
from castviewer.engine.job import Job
from castviewer.people.identity import identify
from castviewer.project.placements import read_former_faces
from tests.staging import SCANNERS, actor, actors, owners, person_playing, scan, store_owners

ODD_IDS = {"A": 7, "B": 2, "C": 9, "D": 1}  # not the order of screen time, which new ids would take


@pytest.fixture
def session(staged):
    store_owners(staged, {track.id: ODD_IDS[actor(track)] for track in staged.cast.tracks.values()})
    return staged


def identified(session, group_of, described=(), names_spread=True):
    """By group, the ids of its tracks' people."""
    groups, found = {track: group_of(track) for track in session.cast.tracks.values()}, {}
    people = identify(groups, [owners(session.cast)], described, names_spread, count(100))
    for track, group in groups.items():
        found.setdefault(group, set()).add(people[track.id])
    return {group: ids.pop() if len(ids) == 1 else ids for group, ids in found.items()}


def ids(cast):
    return {faces[0]: id for id, faces in actors(cast).items()}


def test_the_same_groups_keep_their_ids(session):
    assert identified(session, actor) == ODD_IDS


def test_the_larger_part_of_a_split_keeps_the_id_and_the_other_takes_a_new_one(session):
    first = person_playing(session.cast, "A").tracks[0]
    assert identified(session, lambda track: "part" if track is first else actor(track)) == ODD_IDS | {"part": 100}


def test_a_join_takes_the_larger_parts_id_and_extras_have_none(session):
    owners = {"A": None, "B": "B", "C": "joined", "D": "joined"}
    assert identified(session, lambda track: owners[actor(track)]) == {None: None, "B": 2, "joined": 9}


def test_what_is_left_of_a_dissolved_person_does_not_inherit_their_id(session):
    first = person_playing(session.cast, "C").tracks[0]
    found = identified(session, lambda track: "rest" if track is first else actor(track).replace("C", "A"))
    assert (found["A"], found["rest"]) == (7, 100)


def test_a_named_person_is_never_dissolved(session):
    def joined(track):
        return actor(track).replace("C", "A")

    assert identified(session, joined, described=[9])["A"] == 9
    assert identified(session, joined, described=[9], names_spread=False)["A"] == {7, 9}
    assert identified(session, joined, described=[7, 9])["A"] == {7, 9}
    assert identified(session, lambda _: None, described=[9]) == {None: {None, 9}}


def test_no_id_passes_to_a_stranger_while_a_real_film_is_scanned(shared, tmp_path, monkeypatch):
    monkeypatch.setattr(analysis, "_LIVE_GROUPING_SHARE", 1e9)
    casts = []
    with open_films([shared / "films" / "sitcom-b.mp4"], tmp_path / "Live.cast") as session:
        session.subscribe(lambda: casts.append(session.cast))
        session.analyze("none", live=True)
    lists = [{each.id: {track.id for track in each.tracks} for each in cast.people} for cast in casts]
    assert len({tuple(each) for each in lists}) > 2
    gone = set()
    for before, after in pairwise(lists):
        assert gone.isdisjoint(after)
        assert all(before[id] & after[id] for id in before.keys() & after.keys())
        gone |= before.keys() - after.keys()


@pytest.mark.parametrize("scanner", SCANNERS, ids=lambda scanner: scanner.name)
def test_people_that_nobody_has_touched_keep_their_ids_through_a_new_scan(session, scanner):
    def after_shot():
        group_so_far(session.project, Job())
        assert ids(session.cast).items() <= ODD_IDS.items()

    scan(session, scanner, after_shot)
    assert ids(session.regroup()) == ODD_IDS
    assert read_former_faces(session.project.database) == []


def test_ids_outlast_a_scan_that_was_stopped_and_started_afresh(session):
    def stop():
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        scan(session, SCANNERS[1], stop)
    with Session(session.path) as reopened:
        reopened.regroup()
        scan(reopened, SCANNERS[2])
        assert ids(reopened.regroup()) == ODD_IDS


def test_names_hold_while_only_one_of_two_films_has_been_scanned_with_other_models(session, demo_film, tmp_path):
    second = shutil.copy(demo_film, tmp_path / "Second.mp4")
    with second.open("ab") as file:
        file.write(bytes(8))
    scan(session, SCANNERS[0], film=session.add_film(second))
    session.regroup()
    session.edit.rename(7, "Ann")
    scan(session, SCANNERS[1])
    ann = session.regroup().person(7)
    assert (ann.name, {(track.film, actor(track)) for track in ann.tracks}) == ("Ann", {(1, "A"), (2, "A")})
    assert [faces[0] for faces in actors(session.cast).values() if len(set(faces)) > 1] == []


def test_ids_and_names_stay_through_a_real_scan_with_other_models(demo_project, shared):
    with Session(demo_project) as session:
        named, other = session.cast.people
        session.edit.rename(named.id, "Ann")
        cast = session.analyze(shared / "models")
        assert cast.person(named.id).name == "Ann"
        assert cast.tracks.keys().isdisjoint(track.id for track in named.tracks)
        for person in (named, other):
            assert {cast.person_of(cast.footage.find(track.marks[0]).id).id for track in person.tracks} == {person.id}
