import shutil

import numpy as np
import pytest

from castviewer.api import Session
from castviewer.engine.grouping import group_so_far
from castviewer.engine.job import Job
from castviewer.people.constraints import Constrained
from castviewer.people.evidence import Evidence
from castviewer.people.identity import identify
from castviewer.project.records import Placement
from tests.staging import SCANNERS, actor, actors, person_playing, scan

ODD_IDS = {"A": 7, "B": 2, "C": 9, "D": 1}  # not the order of screen time, which new ids would take


@pytest.fixture
def session(staged):
    tracks = staged.cast.tracks.values()
    staged.project.set_grouping({track.id: Placement(ODD_IDS[actor(track)], 1.0) for track in tracks})
    return staged


def identified(session, owner_of):
    cast = session.cast
    tracks = list(cast.tracks.values())
    owners = Constrained([owner_of(track) for track in tracks], np.ones(len(tracks)))
    grouping = identify(owners, Evidence(session.project, cast, tracks), cast.unused_ids())
    return {owner_of(track): grouping[track.id].person for track in tracks}


def ids(cast):
    return {faces[0]: id for id, faces in actors(cast).items()}


def test_the_same_groups_keep_their_ids(session):
    assert identified(session, actor) == ODD_IDS


def test_the_larger_part_of_a_split_keeps_the_id_and_the_other_takes_a_free_one(session):
    first = person_playing(session.cast, "A").tracks[0]
    assert identified(session, lambda track: "part" if track is first else actor(track)) == ODD_IDS | {"part": 3}


def test_a_join_takes_the_larger_parts_id_and_extras_have_none(session):
    owners = {"A": None, "B": "B", "C": "joined", "D": "joined"}
    assert identified(session, lambda track: owners[actor(track)]) == {None: None, "B": 2, "joined": 9}


def test_no_other_group_inherits_a_name(session):
    session.edit.rename(7, "Ann")
    first = session.cast.person(7).tracks[0]
    found = identified(session, lambda track: 7 if track is first else actor(track))
    assert (found[7], found["A"]) == (7, 3)


@pytest.mark.parametrize("scanner", SCANNERS, ids=lambda scanner: scanner.name)
def test_people_that_nobody_has_touched_keep_their_ids_through_a_new_scan(session, scanner):
    def after_shot():
        group_so_far(session.project, Job())
        assert ids(session.cast).items() <= ODD_IDS.items()

    scan(session, scanner, after_shot)
    assert ids(session.regroup()) == ODD_IDS
    assert session.project.former_faces == []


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
