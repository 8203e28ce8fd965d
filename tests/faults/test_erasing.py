import shutil
from functools import partial
from pathlib import Path

import av
import numpy as np
import pytest

from castviewer import CastviewerError, Job, Session
from castviewer.common.folders import cache_folder
from castviewer.common.log import log_file
from castviewer.engine.grouping import end_scans
from castviewer.people.cache import cached
from tests import staging
from tests.commands import exit_of
from tests.staging import SHOT, actor, in_shot, person_playing, traces


def on_disk(project, pieces):
    files = [
        path
        for folder in (project.parent, cache_folder(), log_file().parent)
        for path in folder.rglob("*")
        if path.is_file()
    ]
    content = b"".join(path.read_bytes() for path in files)
    return [piece for piece in pieces if piece in content]


def test_an_erased_person_leaves_nothing_and_the_others_stay(demo_project):
    with Session(demo_project) as session:
        gone = session.cast.people[0]
        split_off = session.edit.move([session.cast.tracks_at(1, 4.0)[0].id])
        other = session.cast.person(split_off)
        session.edit.set_cast_list("SECRET NAME ... Spy\nKept Name ... Host")
        session.edit.rename(gone.id, "First Alias")
        session.edit.rename(other.id, "Kept Name")
        session.edit.rename(gone.id, "Secret Name")
        session.edit.describe(gone.id, notes="Secret notes")
        session.edit.keep_apart(gone.id, other.id)
        session.edit.rename(gone.id, "Undone Alias")
        session.edit.undo()
        texts = [b"Secret Name", b"SECRET NAME", b"First Alias", b"Secret notes", b"Undone Alias", b"Cached descriptor"]
        cached(session.project, "test", 1, lambda: {"rows": np.frombuffer(texts[-1], np.uint8)})
        secrets = [*traces(demo_project, gone.tracks), *texts]
        assert len(secrets) > 20 and on_disk(demo_project, secrets) == secrets

        session.erase.person(gone.id)

        assert on_disk(demo_project, secrets) == []
    with Session(demo_project) as session:
        kept = session.cast.person(other.id)
        assert (kept.name, kept.role, kept.screen_time) == ("Kept Name", "Host", other.screen_time)
        assert not session.cast.tracks.keys() & {track.id for track in gone.tracks}
        assert session.edit.redo() is None
        assert [session.edit.undo() for _ in range(2)] == ["An earlier edit", f"Rename {other.name} to Kept Name"]


def test_the_other_half_of_a_cut_track_survives(demo_project):
    with Session(demo_project) as session:
        owner = session.cast.people[0]
        whole = max(owner.tracks, key=lambda track: track.duration)
        middle = (whole.start + whole.end) / 2
        second = session.edit.cut_track(whole.id, middle)
        newcomer = session.edit.move([second])
        secrets = traces(demo_project, session.cast.person(newcomer).tracks)
        session.erase.person(newcomer)
        assert secrets and on_disk(demo_project, secrets) == []
        left = session.regroup().person(owner.id)
        assert left.screen_time == pytest.approx(owner.screen_time - (whole.end - middle))
        assert all(session.crop(face.id) for track in left.tracks for face in track.faces)


def test_an_erased_film_takes_only_its_own(demo_project, demo_film, tmp_path_factory):
    twin = tmp_path_factory.mktemp("films") / "Secret Film.mkv"
    with av.open(demo_film) as source, av.open(twin, "w") as copy:
        stream = copy.add_stream_from_template(source.streams.video[0])
        for packet in source.demux(video=0):
            if packet.size and packet.dts * packet.time_base < 2.5:
                packet.stream = stream
                copy.mux(packet)
    with Session(demo_project) as session:
        before = {person.id: person.screen_time for person in session.cast.people}
        session.edit.rename(lead := session.cast.people[0].id, "In Both")
        film = session.add_film(twin)
        guest = [track.id for track in session.analyze().tracks.values() if track.film == film]
        session.edit.rename(session.edit.move(guest), "Secret Guest")
        session.edit.set_aside(guest)  # the name now lives only in the history
        session.edit.leave_out(film, 0, 0.5)
        session.erase.film(film)
        assert on_disk(demo_project, [b"Secret Film", b"Secret Guest", b"In Both"]) == [b"In Both"]
        assert {person.id: person.screen_time for person in session.regroup().people} == before
        assert session.cast.person(lead).name == "In Both" and not session.cast.verdicts.left_out
        assert twin.exists()
        with pytest.raises(CastviewerError, match="no film with the id"):
            session.erase.film(film)


def test_the_cache_from_before_a_project_was_moved_goes_too(demo_project):
    with Session(demo_project) as session:
        cached(session.project, "test", 1, lambda: {"rows": np.ones(3)})
    with Session(shutil.move(demo_project, demo_project.with_name("moved.cast"))) as session:
        session.erase.film(1)
        assert not session.cast.films and not session.cast.tracks
    assert not list(cache_folder().rglob("*.npz"))


def faces(cast):
    return "".join(sorted(map(actor, cast.footage.tracks.values())))


def test_faces_that_are_left_out_or_called_no_face_go_too(staged):
    ann = person_playing(staged.cast, "A")
    secrets = traces(staged.path, ann.tracks)
    staged.edit.leave_out(1, 0, 2 * SHOT)
    staged.edit.not_a_face([ann.tracks[-1].id])
    staged.erase.person(ann.id)
    staged.edit.go_to(0)
    assert faces(staged.cast) == "BBBBBCCCDD" and secrets and not on_disk(staged.path, secrets)


def test_her_name_leaves_every_edit_and_text_and_the_log(staged):
    ann, bob, cy, di = (person_playing(staged.cast, who) for who in "ABCD")
    staged.edit.set_cast_list("Zoe Quill ... Spymaster\nMary Zoe Quill ... Aunt")
    staged.edit.rename(bob.id, "Zoe Quill")  # by mistake, and the role comes with it
    staged.edit.rename(bob.id, "Bob")
    staged.edit.rename(di.id, "Mary Zoe Quill")
    staged.edit.describe(cy.id, role="ZOE  QUILL's double", notes="Credited beside Quill, Zoe.")
    staged.edit.rename(ann.id, "First Alias")
    staged.edit.describe(ann.id, notes="Secret notes")
    heir = staged.edit.move(track.id for track in ann.tracks[1:])
    staged.edit.move([ann.tracks[0].id], heir)  # so her first name is only in the history
    staged.edit.rename(heir, "Zoe Quill")
    log_file().parent.mkdir(parents=True)
    log_file().write_text("Zoe Quill and Bob are on screen together.")
    staged.erase.person(heir)
    content = staged.path.read_bytes().lower().replace(b"mary zoe quill", b"") + log_file().read_bytes().lower()
    assert not [word for word in (b"quill", b"first alias", b"secret notes", b"spymaster") if word in content]
    assert staged.cast.credits == [("Mary Zoe Quill", "Aunt", ())]
    described = [(each.name, each.role) for each in map(staged.cast.person, (bob.id, cy.id, di.id))]
    assert described == [("Bob", ""), (cy.name, "[erased]'s double"), ("Mary Zoe Quill", "Aunt")]


def test_a_namesake_keeps_the_name_and_is_pointed_out(staged):
    one, other = staged.cast.people[:2]
    for person in (one, other):
        staged.edit.rename(person.id, "Guard")
    staged.erase.person(one.id, job=(job := Job()))
    assert staged.cast.person(other.id).name == "Guard" and f"Person {other.id} has the same name" in job.notices[0]


def test_a_film_takes_its_peoples_lines_in_the_cast_list(staged):
    staged.edit.set_cast_list("Zoe Quill ... Spymaster\nNot Seen Yet ... Aunt")
    staged.edit.rename(staged.cast.people[0].id, "Zoe Quill")
    copy = Path(shutil.copy(staged.path, staged.path.with_stem("copy")))
    staged.erase.film(1, job := Job())
    assert staged.cast.credits == [("Not Seen Yet", "Aunt", ())] and b"Spymaster" not in staged.path.read_bytes()
    assert job.notices == [f"That footage is still in {copy}."] and b"Spymaster" in copy.read_bytes()


@pytest.mark.parametrize("first", staging.SCANNERS, ids=lambda scanner: scanner.name)
def test_a_new_scan_does_not_bring_her_back(staged, first):
    staged.edit.confirm(staged.cast.tracks)
    staging.scan(staged, first)
    end_scans(staged.project, Job())
    staged.erase.person(person_playing(staged.cast, "A").id)
    for scanner in staging.SCANNERS[:2]:
        staging.scan(staged, scanner)
        assert faces(staged.cast) == "".join(sorted("BBBBBCCCDD" * (1 + scanner.halves)))


def test_a_new_scan_keeps_whoever_took_her_place_in_a_track(staged):
    whole = in_shot(staged.cast, 0, 0)
    staged.erase.person(staged.edit.move([staged.edit.cut_track(whole.id, SHOT / 2)]))
    staging.scan(staged, staging.PLAIN)
    left = in_shot(staged.cast, 0, 0)
    assert (left.start, left.end) == (0, SHOT / 2) and all(face.time < SHOT / 2 for face in left.faces)


def test_other_real_models_do_not_bring_her_back(session, shared):
    gone, kept = session.cast.people
    session.erase.person(gone.id)
    cast = session.analyze(shared / "models")
    assert [person.id for person in cast.people] == [kept.id] and not cast.extras
    assert cast.people[0].screen_time == pytest.approx(kept.screen_time, abs=0.5)


def test_her_likely_faces_among_extras_are_offered(staged, capsys):
    ann = person_playing(staged.cast, "A")
    staged.edit.set_aside([ann.tracks[0].id, person_playing(staged.cast, "B").tracks[0].id])
    staged.edit.set_aside(track.id for track in person_playing(staged.cast, "D").tracks)
    assert staged.erase.likely_faces(ann.id) == [ann.tracks[0]]
    assert not exit_of("erase", staged.path, "--person", ann.id, "--likely", "--yes")
    assert f"track {ann.tracks[0].id}, at 0:00" in capsys.readouterr().err
    staged.refresh()
    assert faces(staged.cast) == "BBBBBCCCDD"


@pytest.fixture
def elsewhere(staged, demo_film, tmp_path_factory):
    """Another project of the film, in another folder and by another scan, in which she has another name."""
    with Session(tmp_path_factory.mktemp("elsewhere") / "Other.cast", create=True) as other:
        other.add_film(demo_film)
        staging.scan(other, staging.SCANNERS[1])
        other.edit.rename(person_playing(other.regroup(), "A").id, "Other Alias")
        other.edit.move([in_shot(other.cast, 2, 0).id], other.cast.named("Other Alias")[0].id, force=True)
    return other.path


def test_a_namesake_in_another_project_is_not_taken_for_her(staged, elsewhere):
    with Session(elsewhere) as other:
        other.edit.rename(person_playing(other.cast, "D").id, "Guard")
    staged.edit.rename((ann := person_playing(staged.cast, "A")).id, "Guard")
    staged.erase.person(ann.id)
    with Session(elsewhere) as other:
        assert len(other.cast.named("Guard")[0].tracks) == 4


@pytest.mark.parametrize("everywhere", [True, False])
def test_the_films_other_projects_lose_her_unless_told_not_to(staged, elsewhere, everywhere):
    assert staged.erase.other_projects() == [elsewhere]
    before = elsewhere.read_bytes()
    staged.erase.person(person_playing(staged.cast, "A").id, everywhere=everywhere, job=(job := Job()))
    assert job.notices == [f"Erased from {elsewhere} too."] * everywhere
    assert b"Other Alias" not in elsewhere.read_bytes() if everywhere else elsewhere.read_bytes() == before
    with Session(elsewhere) as other:  # the face that was wrongly hers there stays
        assert faces(other.cast) == "A" * (0 if everywhere else 12) + "".join(sorted("BBBBBCCCDD" * 2))


def test_a_project_that_cannot_be_changed_stops_it_and_is_named(staged, open_folder, as_a_user):
    def work():
        here, there = (Path(shutil.copy(open_folder / "start", open_folder / name)) for name in ("a.cast", "b.cast"))
        there.chmod(0o444)
        with Session(here) as session:
            with pytest.raises(CastviewerError, match=r"b\.cast .*read-only.*\n.*nothing was erased from a\.cast"):
                session.erase.person(1)
            session.erase.person(1, everywhere=False)

    shutil.copy(staged.path, open_folder / "start")
    as_a_user(work)


def test_on_a_full_disk_it_is_whole_or_not_at_all(staged, child):
    def erase_within(limit):
        import resource

        with Session(staged.path) as session:
            resource.setrlimit(resource.RLIMIT_FSIZE, (limit, resource.RLIM_INFINITY))
            try:
                session.erase.person(ann.id)
            except CastviewerError as error:
                return str(error)

    staged.edit.rename((ann := person_playing(staged.cast, "A")).id, "Secret Name")
    secrets, size = [b"Secret Name", *traces(staged.path, ann.tracks)], staged.path.stat().st_size
    staged.close()
    refusals = 0
    while refusal := child(partial(erase_within, size * refusals // 4)).result():
        refusals += 1
        with Session(staged.path) as session:
            assert "disk is full" in refusal and len(session.cast.named("Secret Name")[0].tracks) == len(ann.tracks)
    assert refusals > 2 and not on_disk(staged.path, secrets)
