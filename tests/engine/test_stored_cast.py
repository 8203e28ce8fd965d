"""Once a scan has ended, only the user changes the cast. What grouping would change is a proposal."""

import shutil

import pytest

import castviewer
from castviewer.api import Job, Session
from castviewer.engine.grouping import end_scans
from castviewer.errors import CastviewerError
from castviewer.people.auto import Auto
from castviewer.project.records import Placement
from tests import staging
from tests.staging import SCANNERS, actor, actors, in_shot, owners, partition, scan, store_owners

IDS = {"A": 1, "B": 2, "C": 3, "D": 4}
RIGHT = {1: "AAAAAA", 2: "BBBBB", 3: "CCC", 4: "DD"}
NO_EVIDENCE = {
    "name": lambda session: session.edit.rename(1, "Ann"),
    "role": lambda session: session.edit.describe(1, role="Lead"),
    "notes": lambda session: session.edit.describe(1, notes="Left-handed"),
    "portrait": lambda session: session.edit.choose_portrait(session.cast.person(1).tracks[1].id),
    "audit": lambda session: session.audit.tick(session.audit.next_frame(), [1]),
}


def misgroup(session, wrong):
    """`wrong` gives the owners of some faces, by shot and place."""
    cast = session.cast
    right = {track.id: IDS[actor(track)] for track in cast.tracks.values()}
    store_owners(session, right | {in_shot(cast, *where).id: owner for where, owner in wrong.items()}, 0.6)
    return session


@pytest.fixture
def flawed(staged):
    """A's gallery holds a C, one of B's tracks is in Extras, and two of A's are a person of their own."""
    return misgroup(staged, {(2, 1): 1, (4, 1): None, (4, 0): 5, (5, 0): 5})


def figures(cast):
    return {id: (cast.owner(id), cast.confidence(id)) for id in cast.tracks}


def second_film(session, demo_film):
    film = shutil.copy(demo_film, session.path.with_name("Second.mp4"))
    with film.open("ab") as file:
        file.write(bytes(8))
    return session.add_film(film)


@pytest.mark.parametrize("edit", NO_EVIDENCE.values(), ids=NO_EVIDENCE)
def test_describing_a_person_changes_no_figure_and_is_no_evidence(flawed, edit):
    before = figures(flawed.cast)
    edit(flawed)
    assert len(flawed.cast.history.done) == 1
    assert figures(flawed.cast) == before
    assert actors(flawed.regroup()) == RIGHT


def test_no_edit_export_or_second_analysis_runs_the_method(flawed, monkeypatch, tmp_path):
    monkeypatch.setattr(Auto, "group", lambda *_: pytest.fail("it regrouped"))
    flawed.edit.merge([1, 5])
    flawed.edit.undo()
    flawed.films.lock([1])
    flawed.films.unlock([1])
    flawed.export("json", tmp_path / "cast.json")
    assert actors(flawed.analyze())[5] == "AA"


def test_a_drawn_face_joins_its_person_and_moves_nobody_else(flawed):
    before = figures(flawed.cast)
    drawn = staging.draw(flawed, "drawn", staging.found_track(staging.PLAIN, "D", 2, 0, 2.5))
    assert figures(flawed.cast).items() > before.items()
    assert flawed.cast.owner(drawn) == 4
    flawed.edit.undo()
    assert figures(flawed.cast) == before


def test_a_new_film_joins_the_people_and_changes_no_older_track(flawed, demo_film):
    before = figures(flawed.cast)
    scan(flawed, staging.PLAIN, film=second_film(flawed, demo_film))
    assert flawed.cast.provisional == {2}
    end_scans(flawed.project, Job())
    cast = flawed.cast
    assert not cast.is_provisional and not cast.history.done
    assert figures(cast).items() > before.items()
    assert {cast.owner(id) for id, track in cast.tracks.items() if track.film == 2 and actor(track) == "B"} == {2}


def test_the_pieces_of_a_cut_track_keep_its_person(flawed):
    track = in_shot(flawed.cast, 6, 1)
    flawed.edit.move([track.id], 3)
    last = flawed.edit.cut_track(track.id, track.start + 1.75)
    flawed.edit.move([last], 4)
    flawed.edit.cut_track(track.id, track.start + 0.75)
    assert [flawed.cast.owner(piece.id) for piece in flawed.cast.footage.pieces(track.id)] == [3, 3, 4]


def test_each_proposal_is_one_edit_that_moves_its_own_tracks(flawed):
    before = owners(flawed.cast)
    proposals = flawed.proposals.current()
    assert owners(flawed.cast) == before
    assert proposals[0].text == "2 more tracks look like Person 1, +5.0 s"
    assert {each.text for each in proposals[1:]} == {f"1 more track looks like Person {id}, +2.5 s" for id in (2, 3)}
    flawed.proposals.accept(proposals[0])
    assert owners(flawed.cast) == before | {track.id: 1 for track in proposals[0].tracks}
    assert {each.tracks for each in flawed.proposals.current()} == {each.tracks for each in proposals[1:]}
    assert flawed.edit.undo() == "Accept 2 tracks for Person 1"
    assert owners(flawed.cast) == before


def test_a_proposal_can_found_a_person(staged):
    misgroup(staged, {(3, 1): 3, (6, 1): 3})
    (proposal,) = staged.proposals.current()
    assert proposal.is_new_person and proposal.text == "2 tracks look like somebody new, 5.0 s"
    staged.proposals.accept(proposal)
    assert actors(staged.cast)[5] == "DD"


@pytest.mark.parametrize("wrong", [{(4, 1): None}, {(2, 1): 1}, {(3, 1): 3, (6, 1): 3}, {(4, 0): 5, (5, 0): 5}])
def test_a_declined_proposal_moves_nothing_and_does_not_come_back(staged, wrong):
    before = owners(misgroup(staged, wrong).cast)
    (declined,) = staged.proposals.current()
    staged.proposals.decline(declined)
    assert owners(staged.cast) == before
    assert all(each.placements.keys().isdisjoint(declined.placements) for each in staged.proposals.current())


def test_an_outdated_proposal_is_refused(flawed):
    proposal = flawed.proposals.current()[0]
    flawed.edit.set_aside([proposal.tracks[0].id])
    with pytest.raises(CastviewerError, match="has changed"):
        flawed.proposals.accept(proposal)
    assert len(flawed.cast.history.done) == 1


def test_moving_one_stranger_out_leaves_the_next_open_to_a_proposal(staged):
    misgroup(staged, {})
    strangers = {in_shot(staged.cast, shot, 1).id: Placement(1, 0.4) for shot in (2, 6)}
    staged.project.store_scanned(staged.cast.scanned | strangers, [1], is_final=True)
    staged.edit.move([in_shot(staged.cast, 2, 1).id], 3)
    assert [each.tracks for each in staged.proposals.current()] == [(in_shot(staged.cast, 6, 1),)]


def test_regrouping_says_what_changed_and_can_be_undone(flawed):
    before, job = figures(flawed.cast), Job()
    assert actors(flawed.regroup(job)) == RIGHT
    assert job.notices == [
        "Regrouped. 4 tracks change hands, and the cast goes from 5 to 4: "
        "Person 5 −5.0 s, Person 1 +2.5 s, Person 2 +2.5 s, 1 more."
    ]
    assert flawed.proposals.current() == ()
    assert flawed.proposals.accept_all().summary == "No figure changes."
    assert flawed.edit.undo() == "Regroup"
    assert figures(flawed.cast) == before


def test_regrouping_leaves_a_locked_film_alone(flawed):
    flawed.films.lock([1])
    before = figures(flawed.cast)
    assert flawed.proposals.current() == ()
    assert figures(flawed.regroup()) == before


def test_another_method_is_only_looked_at_until_it_is_adopted(staged):
    before = figures(staged.cast)
    preview = staged.proposals.preview("pa", 2)
    assert len(preview.cast.people) < 4 and preview.change.moved
    assert figures(staged.cast) == before and not staged.cast.history.done
    assert staged.proposals.adopt("pa", 2).summary == preview.change.summary
    assert (owners(staged.cast), staged.method, staged.people_wanted) == (owners(preview.cast), "pa", 2)
    staged.edit.undo()
    assert (figures(staged.analyze()), staged.method, staged.people_wanted) == (before, "auto", None)


def test_ids_come_back_with_the_method_and_named_people_outlast_it(staged):
    before = owners(staged.cast)
    staged.proposals.adopt("pa", 2)
    staged.proposals.adopt("auto")
    assert owners(staged.cast) == before
    for id in RIGHT:
        staged.edit.rename(id, f"Name {id}")
    staged.proposals.adopt("pa", 2)
    assert {person.name for person in staged.cast.people} == {f"Name {id}" for id in RIGHT}


def test_a_merge_of_another_methods_mixed_groups_does_not_spoil_the_default(staged):
    right = partition(staged.cast)
    staged.project.change_setting("method", "pa")
    misgroup(staged, {(4, 0): 5, (5, 0): 5, (2, 1): 5, (6, 1): 1})  # each piece of A has a stranger in it
    staged.edit.merge([1, 5])
    staged.proposals.adopt("auto")
    assert partition(staged.cast) == right
    assert staged.proposals.current() == ()


def test_an_id_is_never_used_twice(staged):
    track = staged.cast.person(1).tracks[0].id
    first = staged.edit.move([track])
    staged.edit.undo()
    second = staged.edit.move([track])
    staged.erase.person(second)
    staged.erase.person(1)
    with Session(staged.path) as session:
        third = session.edit.move([session.regroup().person(2).tracks[0].id])
        assert len({1, first, second, third}) == 4
        with pytest.raises(CastviewerError, match="no person with the id 1"):
            session.erase.person(1)


def test_the_grouping_after_a_new_scan_can_be_undone(flawed):
    before = actors(flawed.cast)
    scan(flawed, SCANNERS[0]._replace(name="other", seed=5))
    end_scans(flawed.project, Job())
    assert actors(flawed.cast) == RIGHT
    assert flawed.edit.undo() == "Regroup after a new scan"
    assert actors(flawed.cast) == before


def test_a_merge_can_be_undone_after_a_new_scan(staged):
    before = actors(staged.cast)
    staged.edit.merge([3, 4])
    scan(staged, SCANNERS[0]._replace(name="other", seed=5))
    end_scans(staged.project, Job())
    staged.edit.undo()
    assert actors(staged.cast) == before


def test_a_project_begun_offline_keeps_its_models_until_others_are_asked_for(demo_film, tmp_path, shared, monkeypatch):
    project = tmp_path / "Offline.cast"
    first = castviewer.analyze(demo_film, project=project)  # the tests' hub never answers
    monkeypatch.setenv("CASTVIEWER_MODELS", str(shared / "models"))
    with Session(project) as session:
        second_film(session, demo_film)
        cast = session.analyze(job=(job := Job()))
        assert {film.detector for film in cast.films.values()} == {first.films[1].detector}
        assert figures(cast).items() > figures(first).items()
        assert "--models default" in job.notices[0]
        cast = session.analyze(shared / "models", job := Job())
        assert all(film.detector.startswith("yunet") for film in cast.films.values())
        assert job.notices[0].startswith("Scanned again.")
