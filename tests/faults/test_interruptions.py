import os
import shutil
import signal
import subprocess
import sys
from contextlib import nullcontext
from pathlib import Path

import pytest

import castviewer
from benchmarks.faults import kill_at_random
from castviewer import CastviewerError, Job, Session, cli
from castviewer.api import Editor
from castviewer.common.log import log, log_file
from castviewer.engine import chunks
from castviewer.project.database import is_project
from castviewer.project.intake import Intake
from tests import staging


def test_a_kill_loses_no_edit_and_the_scan_resumes_to_the_same(demo_film, tmp_path, shared, monkeypatch, child):
    monkeypatch.setattr(chunks, "_CHUNK_SECONDS", 4)
    outcomes = kill_at_random(demo_film, tmp_path, str(shared / "models"), 3)
    assert sum(each.acknowledged for each in outcomes)
    assert [(each.lost, each.is_scan_equal) for each in outcomes] == [(0, True)] * 3


def test_a_full_disk_refuses_the_edit_and_keeps_the_rest(demo_project, child):
    def work():
        import resource

        with Session(demo_project) as session:
            lead = session.cast.people[0].id
            session.edit.rename(lead, "Before")
            resource.setrlimit(resource.RLIMIT_FSIZE, (demo_project.stat().st_size, resource.RLIM_INFINITY))
            with pytest.raises(CastviewerError, match=r"Demo\.cast .* disk is full"):
                session.edit.describe(lead, notes="x" * 90_000)
            assert session.cast.person(lead).notes == ""
            resource.setrlimit(resource.RLIMIT_FSIZE, (resource.RLIM_INFINITY,) * 2)
            session.edit.describe(lead, role="After")
        return lead

    lead = child(work).result()
    with Session(demo_project) as session:
        person = session.cast.person(lead)
        assert (person.name, person.notes, person.role) == ("Before", "", "After")


@pytest.mark.parametrize("mishap", ["kill", "full disk"])
def test_a_mishap_while_a_project_is_taken_in_leaves_both_whole(staged, own_film, tmp_path, child, mishap):
    def work():
        import resource

        with Session(staged.path) as session:
            if mishap == "kill":  # with all of it written, and some already in the file
                session.project.database.rows("PRAGMA cache_size = 1")
                Intake.finish = lambda _: os.kill(os.getpid(), signal.SIGKILL)
            else:
                resource.setrlimit(resource.RLIMIT_FSIZE, (len(ours) + 70_000, resource.RLIM_INFINITY))
            with pytest.raises(CastviewerError, match="disk is full"):
                session.films.add([other.path])
            assert len(session.cast.films) == 1

    own_film.write_bytes(own_film.read_bytes() + b"\0")
    (other := staging.staged(tmp_path / "Other.cast", own_film)).close()
    staged.close()
    ours, theirs = staged.path.read_bytes(), other.path.read_bytes()
    with pytest.raises(EOFError) if mishap == "kill" else nullcontext():
        child(work).result()
    assert mishap != "kill" or staged.path.read_bytes() != ours
    with Session(staged.path) as session:
        assert (staged.path.read_bytes(), other.path.read_bytes()) == (ours, theirs)
        assert session.films.add([other.path]) == [2] and len(session.cast.tracks) == 32


def test_a_film_in_a_read_only_folder_gets_its_project_elsewhere(demo_film, open_folder, as_a_user):
    (disc := open_folder / "disc").mkdir()
    film = Path(shutil.copy(demo_film, disc))
    disc.chmod(0o555)

    def work():
        with castviewer.open(film) as session:
            session.edit.leave_out(1, 0, 2)
        with castviewer.open(film) as session:
            return session.path, session.cast.duration

    project, counted = as_a_user(work)
    assert project.is_relative_to(open_folder / "data") and counted == 18 and list(disc.iterdir()) == [film]


@pytest.mark.parametrize("file_mode", [0o444, 0o666])
def test_a_read_only_project_can_be_browsed_but_says_why_it_cannot_change(
    demo_project, open_folder, as_a_user, file_mode
):
    (disc := open_folder / "disc").mkdir()
    project = Path(shutil.copy(demo_project, disc))
    project.chmod(file_mode)
    disc.chmod(0o555)

    def work():
        with Session(project) as session:
            lead = session.cast.people[0]
            with pytest.raises(CastviewerError, match=r"Demo\.cast .*read-only"):
                session.edit.rename(lead.id, "Nobody")
            assert session.cast.people[0].name == lead.name and session.crop(lead.portrait.id)
        with pytest.raises(CastviewerError, match=r"new\.cast .*read-only"):
            Session(disc / "new.cast", create=True)

    as_a_user(work)
    assert project.read_bytes() == demo_project.read_bytes()


@pytest.mark.parametrize(
    ("mishap", "words"),
    [(Path.unlink, "vanished|not exist"), (lambda film: os.truncate(film, 9999), "changed|damaged")],
)
def test_a_film_lost_in_mid_scan_is_named_and_not_taken_for_damage(
    own_film, demo_film, tmp_path, shared, mishap, words
):
    def interfere(progress):
        if progress.stage == "Scanning" and progress.share > 0 and not happened:
            happened.append(mishap(own_film))

    happened = []
    with castviewer.open(own_film) as session:
        with pytest.raises(CastviewerError, match=rf"Own\.mp4 .*({words})"):
            session.analyze(shared / "models", Job(interfere), threads=1)
        assert not session.cast.films[1].is_scanned
        shutil.copy(demo_film, own_film)
        film = session.analyze(shared / "models").films[1]
        assert film.is_scanned and not film.unreadable


def test_two_programs_editing_one_project_lose_nothing(demo_project, child):
    def edit(who):
        with Session(demo_project) as session:
            for number in range(25):
                session.edit.remember("Count", f"{who}{number}", number)

    for each in [child(lambda: edit("a")), child(lambda: edit("b"))]:
        each.result()
    with Session(demo_project) as session:
        assert session.cast.verdicts.remembered == {f"{who}{n}": n for who in "ab" for n in range(25)}
    assert list(demo_project.parent.iterdir()) == [demo_project]  # so a copy of it is a full backup


def test_two_programs_scanning_one_film_store_it_once(demo_film, tmp_path, shared, child):
    def scan(name):
        cast = castviewer.analyze(demo_film, project=tmp_path / name, models=shared / "models")
        return [(track.start, track.end) for track in cast.tracks.values()]

    alone = scan("alone.cast")
    assert [each.result() for each in [child(lambda: scan("both.cast")) for _ in range(2)]] == [alone, alone]


def test_looking_at_a_project_keeps_the_lock_of_an_edit_under_way(demo_project):
    write = f"import sqlite3; sqlite3.connect({str(demo_project)!r}, 0).execute('BEGIN IMMEDIATE')"
    with Session(demo_project) as session, session.project.changing():
        assert is_project(demo_project)
        assert b"database is locked" in subprocess.run([sys.executable, "-Sc", write], capture_output=True).stderr


def test_an_unexpected_error_on_the_command_line_is_a_sentence_and_a_log_entry(demo_project, monkeypatch):
    monkeypatch.setattr(Editor, "rename", lambda *_: 1 / 0)
    monkeypatch.setattr(sys, "argv", ["castviewer", "rename", str(demo_project), "1", "Ada"])
    monkeypatch.setattr(log, "handlers", [])
    with pytest.raises(
        SystemExit, match=r"^castviewer: Something went wrong \(ZeroDivisionError\).*castviewer\.log\.$"
    ):
        cli.main()
    log.handlers[0].close()
    assert "Traceback" in log_file().read_text()
