"""Taking a project in, naming people from other projects, and films that come into a project's folder."""

import shutil

import pytest

import castviewer
from castviewer import CastviewerError, Job, Session, api
from castviewer.faces.embedder import unit
from castviewer.people import grouper, recognition
from castviewer.project.editor import Editor
from castviewer.project.records import Excerpt
from castviewer.project.tracks import describe_face
from tests import staging
from tests.commands import exit_of
from tests.staging import SHOT, in_shot, person_playing


@pytest.fixture
def episode(demo_film, tmp_path):
    """Gives a function that makes the open project of a film with the made-up cast, beside it."""
    sessions = []

    def make(number, scanner=staging.PLAIN, folder=tmp_path):
        folder.mkdir(exist_ok=True)
        (film := folder / f"ep{number}.mp4").write_bytes(demo_film.read_bytes() + bytes(number))
        sessions.append(session := api.open(film))
        staging.scan(session, scanner)
        session.regroup()
        return session

    yield make
    for session in sessions:
        session.close()


def figures(cast, name):
    """All that a film shows, whatever the ids."""
    film = next(film.id for film in cast.films.values() if film.name == name)
    members = (*cast.people, *cast.objects)
    rows = [
        (
            [
                (t.start, t.end, t.origin, t.box_at(t.start), cast.is_confirmed(t.id), round(cast.confidence(t.id), 4))
                for t in own
            ],
            cast.appearances(own)[film],
            (each.name if each.is_named else "", each.role, each.notes, dict(each.fields)),
        )
        for each in members
        if (own := [track for track in each.tracks if track.film == film])
    ]
    return sorted(rows, key=repr), [track.start for track in cast.extras if track.film == film]


def correct(session):
    edit, cast = session.edit, session.cast
    ann, bob, cy, _ = (person_playing(cast, who) for who in "ABCD")
    edit.set_cast_list("Ann ... Spy\nNot Seen ... Aunt")
    edit.rename(ann.id, "Ann")
    edit.describe(ann.id, notes="In a hat")
    edit.tag([ann.id], {"Faction": "Red"})
    edit.judge(bob.id, different=[bob.tracks[1].id])
    edit.merge([bob.id, edit.move([cy.tracks[0].id])], force=True)
    edit.move([Editor(session.project).cut_track(ann.tracks[0].id, SHOT / 2)])
    edit.adjust_box(ann.tracks[1].id, ann.tracks[1].start, staging.box_at(0)._replace(y=0.25))
    edit.not_a_face([ann.tracks[-1].id])
    edit.leave_out(1, 3 * SHOT, 3.5 * SHOT)
    edit.keep_bin("Best", [Excerpt(1, 0, 2)])
    edit.choose_portrait(ann.tracks[2].id)
    edit.see(1, 1.0, [ann.id])
    staging.draw(session, "drawn", staging.drawn_track(staging.PLAIN, 2))
    edit.rename(cy.id, "Undone")
    edit.undo()
    return session


def test_a_project_comes_in_whole_and_unchanged_with_its_films_unplugged(episode, tmp_path):
    ours, theirs = episode(1), correct(episode(2))
    before, file = figures(ours.cast, "ep1.mp4"), theirs.path.read_bytes()
    (tmp_path / "ep2.mp4").unlink()
    assert not exit_of("analyze", theirs.path, "--project", ours.path)
    ours.refresh()
    cast = ours.cast
    assert figures(cast, "ep2.mp4") == figures(theirs.cast, "ep2.mp4") and figures(cast, "ep1.mp4") == before
    (ann,), (their_ann,) = cast.named("Ann"), theirs.cast.named("Ann")
    assert ours.crop(ann.portrait.id) == theirs.crop(their_ann.portrait.id)
    assert ann.portrait.time == their_ann.portrait.time and cast.credits == theirs.cast.credits
    assert cast.bins == {"Best": (Excerpt(2, 0, 2),)} and cast.verdicts.seen == {(2, 1.0): [ann.id]}
    assert theirs.path.read_bytes() == file

    ours.films.add([theirs.path])
    assert ours.cast.history == cast.history and figures(ours.cast, "ep2.mp4") == figures(cast, "ep2.mp4")


def test_one_name_is_joined_and_those_who_look_alike_are_asked_about(episode):
    ours, theirs = episode(1), episode(2)
    for session, name, faction in ((ours, "Ann Lee", "Red"), (theirs, "ann  lee", "red")):
        session.edit.rename(person_playing(session.cast, "A").id, name)
        session.edit.tag([person_playing(session.cast, "B").id], {"Faction": faction})
    ours.films.add([theirs.path], job := Job())
    (ann,) = ours.cast.named("Ann Lee")
    assert len(ann.tracks) == 12 and len(ours.cast.people) == 7 and "joined by name: 1" in job.notices[0]
    assert {each.fields["Faction"] for each in ours.cast.people if each.fields} == {"Red"}
    while questions := ours.review.queue().questions:
        who = staging.actor(questions[0].person.tracks[0])
        same = [at for at, each in enumerate(questions[0].candidates) if staging.actor(each.tracks[0]) == who]
        ours.review.answer(questions[0], same)
    assert sorted(staging.actors(ours.cast).values()) == ["A" * 12, "B" * 10, "C" * 6, "D" * 4]


def test_undo_parts_those_who_were_joined_by_name(episode):
    ours, theirs = episode(1), episode(2)
    for session, who in ((ours, "A"), (theirs, "B")):
        session.edit.rename(person_playing(session.cast, who).id, "Guard")
    ours.films.add([theirs.path])
    assert ours.edit.undo() == "Join people of one name" and len(ours.cast.named("Guard")) == 2


def test_a_film_brings_its_own_project_unless_told_not_to(episode, tmp_path):
    theirs = correct(episode(2))
    with api.open_films([tmp_path / "ep2.mp4"], tmp_path / "a.cast", job := Job()) as session:
        assert figures(session.analyze(), "ep2.mp4") == figures(theirs.cast, "ep2.mp4")
        assert "ep2.cast" in job.notices[0]
    with api.open_films([tmp_path / "ep2.mp4"], tmp_path / "b.cast", afresh=True) as session:
        assert not session.cast.films[1].scanned


def test_films_opened_together_keep_each_ones_corrections_and_their_order(episode, demo_film, tmp_path):
    one, three = episode(1), correct(episode(3))
    shutil.copy(demo_film, tmp_path / "ep2.mp4")
    with api.open_films(sorted(tmp_path.glob("*.mp4"))) as session:
        assert session.path == one.path and figures(session.cast, "ep3.mp4") == figures(three.cast, "ep3.mp4")
        assert api.edited_elsewhere(session) is None
        three.edit.undo()
        three.edit.remember("Note", "later", True)
        assert api.edited_elsewhere(session) == three.path
        assert [film.name for film in session.cast.films.values()] == ["ep1.mp4", "ep2.mp4", "ep3.mp4"]


def test_corrections_reach_a_film_that_was_scanned_here_too(episode, tmp_path):
    theirs = correct(episode(1))
    with Session(tmp_path / "season.cast", create=True) as ours:
        ours.films.add([tmp_path / "ep1.mp4"], afresh=True)
        staging.scan(ours, staging.PLAIN)
        ours.regroup()
        ours.films.add([theirs.path])
        assert figures(ours.cast, "ep1.mp4")[1] == figures(theirs.cast, "ep1.mp4")[1]
        shown = ([row[1:] for row in figures(cast, "ep1.mp4")[0]] for cast in (ours.cast, theirs.cast))
        assert sorted(next(shown), key=repr) == sorted(next(shown), key=repr)


def test_two_colleagues_join_their_copies_and_this_one_wins_a_dispute(episode, tmp_path):
    ours = episode(1)
    ann, bob, cy, di = (person_playing(ours.cast, who) for who in "ABCD")
    with Session(shutil.copy(ours.path, tmp_path / "theirs.cast")) as theirs:
        theirs.edit.rename(bob.id, "Bob")
        theirs.edit.rename(ann.id, "Anna")
        theirs.edit.move([in_shot(theirs.cast, 7, 0).id], cy.id)
        theirs.edit.move([in_shot(theirs.cast, 0, 0).id], cy.id)
        theirs.edit.leave_out(1, 0, 1)
    ours.edit.leave_out(1, 0, 1)
    ours.edit.leave_out(1, 0, 1, left_out=False)
    ours.edit.rename(ann.id, "Ann")
    ours.edit.move([in_shot(ours.cast, 0, 0).id], di.id)
    ours.films.add([theirs.path], job := Job())
    cast = ours.cast
    assert [cast.person(each.id).name for each in (ann, bob)] == ["Ann", "Bob"] and len(cast.people) == 4
    assert [cast.owner(in_shot(cast, shot, 0).id) for shot in (0, 7)] == [di.id, cy.id]
    assert "disagree: 2" in job.notices[1] and cast.duration == 20


def test_somebody_erased_here_does_not_come_back_with_a_copy(episode, tmp_path):
    ours = episode(1)
    ours.edit.rename((ann := person_playing(ours.cast, "A")).id, "Secret Name")
    copy = shutil.copy(ours.path, tmp_path / "copy.cast")
    ours.erase.person(ann.id, everywhere=False)
    ours.films.add([copy])
    assert len(ours.cast.people) == 3 and b"Secret Name" not in ours.path.read_bytes()


def test_a_scan_by_other_models_keeps_its_cast_until_a_new_one_is_asked_for(episode, demo_project):
    theirs = episode(2)
    theirs.edit.rename(person_playing(theirs.cast, "A").id, "Ann")
    for _ in range(2):
        cast = castviewer.analyze(theirs.path, project=demo_project, models="none", job=(job := Job()))
        assert figures(cast, "ep2.mp4") == figures(theirs.cast, "ep2.mp4") and "--rescan" in job.notices[-1]
    with Session(demo_project) as session:
        assert "other face models" in api.reason_to_analyze_again(session.cast, "none")
        session.review.queue()
        assert figures(session.regroup(), "ep2.mp4") == figures(theirs.cast, "ep2.mp4")
        with pytest.raises(CastviewerError, match="other face models"):
            session.draw.face(2, 1.0, staging.box_at(2))
        assert len({film.embedder for film in session.analyze(rescan=True).films.values()}) == 1


def test_a_released_project_is_taken_in_and_its_file_is_left_as_it_was(shared, tmp_path):
    for released in sorted((shared / "released").glob("*.cast")):
        old = shutil.copy(released, tmp_path)
        with api.open_films([old], tmp_path / f"new {released.name}") as ours:
            assert (tmp_path / released.name).read_bytes() == released.read_bytes()
            with Session(old) as theirs:
                assert all(
                    figures(ours.cast, f.name) == figures(theirs.cast, f.name) for f in theirs.cast.films.values()
                )


def test_a_file_that_is_no_project_is_named_and_does_not_stop_the_rest(episode, tmp_path):
    ours, theirs = episode(1), episode(2)
    (tmp_path / "talk.cast").write_text("a terminal recording")
    assert ours.films.add([tmp_path / "talk.cast", ours.path, theirs.path]) == [2]
    assert ours.films.refused == ["talk.cast is not a castviewer project."]


def test_in_a_large_archive_a_new_film_meets_only_those_whom_it_may_show(episode, demo_film, tmp_path, monkeypatch):
    ours, strangers = episode(1), episode(2, staging.PLAIN._replace(seed=7))
    ours.films.add([strangers.path])
    before, met = staging.owners(ours.cast), []
    monkeypatch.setattr(grouper, "_FEW_TRACKS", 0)
    monkeypatch.setattr(recognition, "_MOST_CANDIDATES", 4)
    monkeypatch.setattr(grouper, "stand_ins", lambda *given: met.append(recognition.stand_ins(*given)) or met[-1])
    staging.scan(ours, staging.PLAIN, film=ours.add_film(demo_film))
    cast = ours.analyze()
    assert {cast.track(id).film for id in met[0]} == {1} and staging.owners(cast).items() >= before.items()
    assert sorted(len(person.tracks) for person in cast.people) == sorted([6, 5, 3, 2, 12, 10, 6, 4])


def known_and_new(episode, folder):
    known, new = episode(1, folder=folder), episode(2)
    for who, name in (("A", "Ann"), ("B", "Bob")):
        known.edit.rename(person_playing(known.cast, who).id, name)
    return known, new


def test_people_named_elsewhere_are_named_and_marked_in_one_edit(episode, tmp_path, capsys):
    known, new = known_and_new(episode, folder=tmp_path / "known")
    before, owners = known.path.read_bytes(), staging.owners(new.cast)
    assert not exit_of("analyze", tmp_path / "ep2.mp4", "--names-from", known.path)
    assert "Recognised: Ann, Bob." in capsys.readouterr().err
    new.refresh()
    ann, bob, cy, di = (person_playing(new.cast, who) for who in "ABCD")
    assert (ann.name, bob.name, cy.is_named, di.is_named) == ("Ann", "Bob", False, False)
    assert staging.owners(new.cast) == owners and known.path.read_bytes() == before
    new.edit.rename(bob.id, "")
    assert new.analyze(names_from=[known.path]).verdicts.recognised == {ann.id} and not new.cast.named("Bob")
    new.edit.go_to(0)
    known.erase.person(person_playing(known.cast, "A").id)
    assert [each.name for each in new.find.known([known.path])] == ["Bob"]


def test_a_face_with_two_names_is_asked_about(episode, tmp_path):
    known, new = known_and_new(episode, folder=tmp_path / "known")
    known.edit.rename(known.edit.move(track.id for track in person_playing(known.cast, "A").tracks[:3]), "Her Twin")
    ann = person_playing(new.analyze(names_from=[known.path], job=(job := Job())), "A")
    assert not ann.is_named and f"Not sure: {ann.name} may be" in job.notices[-1]
    new.find.confirm(new.find.known([known.path]))
    assert new.cast.person(ann.id).name in ("Ann", "Her Twin")


def test_a_name_is_asked_about_if_somebody_unnamed_is_more_alike(episode, tmp_path):
    known, new = episode(1, folder=tmp_path / "known"), episode(2)
    track, *others = person_playing(known.cast, "A").tracks
    own, other = (staging.found_track(staging.PLAIN, who, 0, 0, 1).faces[0].embedding for who in "AZ")
    for face in track.faces:
        describe_face(known.project.database, face.id, "embedding", unit(own + 0.7 * other))
    known.edit.rename(known.edit.move([track.id]), "Her Sister")
    [offer] = new.find.known([known.path])
    assert (offer.name, offer.match.certainty) == ("Her Sister", "possible")
    known.edit.set_aside(each.id for each in others)
    assert [each.match.certainty for each in new.find.known([known.path])] == ["sure"]


def test_names_cannot_come_from_other_models_or_from_what_is_no_project(episode, tmp_path):
    known, new = episode(1, staging.SCANNERS[1]), episode(2)
    new.analyze(names_from=[known.path], job=(job := Job()))
    assert job.notices == ["ep1.cast was scanned with other face models, so its people cannot be recognised."]
    with pytest.raises(CastviewerError, match="not a castviewer project"):
        castviewer.analyze(tmp_path / "ep2.mp4", names_from=tmp_path / "ep1.mp4")


def test_new_films_in_the_folder_are_offered_and_then_the_newcomers_are_told(demo_film, tmp_path):
    (folder := tmp_path / "Season").mkdir()
    shutil.copy(demo_film, folder / "ep1.mp4")
    (folder / "broken.mp4").write_text("no film")
    with api.open(folder) as session:
        session.edit.rename(session.analyze("none").people[0].id, "Ann")
        assert session.films.new_in_folders() == []
    folder = folder.rename(tmp_path / "Moved")
    shutil.copy(demo_film, folder / "a copy of ep1.mp4")
    (folder / "ep2.mp4").write_bytes(demo_film.read_bytes() + b"\0")
    castviewer.analyze(project=folder / "Season.cast", job=(job := Job()))
    assert job.notices[0].startswith(f"{folder / 'ep2.mp4'} is not in Season.cast yet")
    with Session(folder / "Season.cast") as session:
        [film] = session.films.add(session.films.new_in_folders())
        session.analyze(job=(job := Job()))
        assert job.notices == ["Recognised: Ann, Person 2."]
        session.erase.film(film)
        assert session.films.new_in_folders() == []
