import csv
import os
import shutil
from collections import Counter
from pathlib import Path
from unittest import mock

import pytest

import castviewer
from benchmarks.archive import write_clips
from benchmarks.forms import ffmpeg
from castviewer import CastviewerError, Job, api
from castviewer.common.boxes import Box
from castviewer.engine.analysis import FilmsFailed
from castviewer.engine.films import locate
from castviewer.engine.films.locate import MissingFilm
from castviewer.engine.grouping import end_scans
from castviewer.faces.embedder import unit
from castviewer.faces.found import FoundChunk
from castviewer.project.film_summaries import screen_times
from castviewer.video.film import fingerprint
from castviewer.video.index import read_index
from tests import staging
from tests.commands import command


@pytest.fixture
def drive(tmp_path):
    """Two cards, each with a C0001.MP4, and what else real drives hold."""
    drive = tmp_path / "volumes" / "shoot" / "day"
    write_clips(drive, 4)
    for card, clip in (("card 2", "C0003"), ("card 10", "C0004")):
        (drive / card).mkdir()
        (drive / "card 1" / f"{clip}.MP4").rename(drive / card / "C0001.MP4")
    (drive / "card 1" / "._C0001.MP4").write_bytes(b"\0\5\x16\7")
    (drive / "card 1" / "C0001M01.XML").write_text("<clip/>")
    (drive / ".Trashes").mkdir()
    (drive / ".Trashes" / "old.mp4").touch()
    (drive / "card 1" / "loop").symlink_to(drive)
    return drive


@pytest.fixture
def project(tmp_path, drive):
    (tmp_path / "work").mkdir()
    castviewer.analyze(drive, project=tmp_path / "work" / "day.cast", models="none")
    return tmp_path / "work" / "day.cast"


def stages_of_analysis(session):
    stages = set()
    session.analyze(job=Job(lambda progress: stages.add(progress.stage)))
    return stages


def test_a_name_that_is_not_unicode_does_not_stop_the_other_films(drive):
    (drive / "card 1" / "C0002.MP4").rename(drive / os.fsdecode(b"caf\xe9.mp4"))
    with api.open_films([drive]) as session:
        assert len(session.cast.films) == 3
        assert session.films.refused == [f"{drive}/caf?.mp4 cannot be added, as its path is not Unicode: rename it."]


def test_a_folder_is_walked_and_namesakes_stay_distinct(drive):
    cast = castviewer.analyze(drive, models="none")
    labels = ["card 1/C0001.MP4", "C0002.MP4", "card 2/C0001.MP4", "card 10/C0001.MP4"]
    assert [film.name for film in cast.films.values()] == labels
    assert all(film.is_scanned for film in cast.films.values())
    with castviewer.open(drive) as again:
        assert again.path == drive / "day.cast"
        assert len(again.cast.films) == 4
        assert "Scanning" not in stages_of_analysis(again)


def test_namesakes_are_told_apart_in_choices_rows_file_names_and_errors(demo_film, tmp_path):
    for card, ending in (("A", b""), ("B", b"\0"), ("C", None)):
        (tmp_path / card).mkdir()
        (tmp_path / card / "00001.MP4").write_bytes(b"broken" if ending is None else demo_film.read_bytes() + ending)
    with api.open_films([tmp_path]) as session:
        assert session.films.refused == ["C/00001.MP4 is not a film, or is too damaged to open."]
        for film in session.cast.films:
            staging.scan(session, staging.PLAIN, film=film)
        session.regroup()

        def films_in_rows(*films):
            session.export("csv", tmp_path / "rows.csv", films=films)
            return {row["film"] for row in csv.DictReader((tmp_path / "rows.csv").read_text("utf-8-sig").splitlines())}

        assert films_in_rows() == films_in_rows("00001.mp4") == {"A/00001.MP4", "B/00001.MP4"}
        for name in ("B/00001.MP4", "b\\00001.mp4", tmp_path / "B" / "00001.MP4", 2):
            assert films_in_rows(name) == {"B/00001.MP4"}
        session.export("vtt", tmp_path / "out")
        assert sorted(file.name for file in (tmp_path / "out").iterdir()) == ["A_00001.vtt", "B_00001.vtt"]


def test_a_bad_file_does_not_stop_the_rest(drive):
    (drive / "a broken one.mp4").write_text("not a film")
    with pytest.raises(FilmsFailed, match=r"^a broken one.mp4 is not a film[^\n]*$") as failure:
        castviewer.analyze(drive, models="none")
    assert [film.is_scanned for film in failure.value.cast.films.values()] == [True] * 4


def test_a_lone_bad_file_gives_one_sentence_and_no_project(tmp_path):
    (tmp_path / "empty.mp4").touch()
    result = command("analyze", tmp_path / "empty.mp4", "--project", tmp_path / "new.cast")
    assert (result.returncode, result.stderr) == (1, "castviewer: empty.mp4 is empty.\n")
    assert [path.name for path in tmp_path.iterdir()] == ["empty.mp4"]


def test_a_folder_without_films_is_refused(tmp_path):
    with pytest.raises(CastviewerError, match="no films in"):
        castviewer.open(tmp_path)
    assert not list(tmp_path.iterdir())


def test_a_renamed_film_is_found_nearby_and_not_scanned_again(project, drive):
    (drive / "card 1" / "best").mkdir()
    renamed = (drive / "card 1" / "C0002.MP4").rename(drive / "card 1" / "best" / "Take two.mp4")
    with castviewer.open(project) as session:
        assert session.video(2).path == renamed
        assert "Scanning" not in stages_of_analysis(session)
    with castviewer.open(project) as session:
        assert session.cast.films[2].path == renamed


def test_films_that_move_with_their_project_need_no_search(project, tmp_path):
    (tmp_path / "archive").mkdir()
    for folder in ("work", "volumes"):
        (tmp_path / folder).rename(tmp_path / "archive" / folder)
    with castviewer.open(tmp_path / "archive" / "work" / project.name) as session:
        assert all(film.path.is_file() for film in session.cast.films.values())


def test_another_film_under_the_old_name_is_noticed(project, drive, tmp_path, demo_film):
    old = drive / "card 2" / "C0001.MP4"
    far_away = old.rename(tmp_path / "kept.bin")
    shutil.copy(demo_film, old)
    with castviewer.open(project) as session:
        with pytest.raises(MissingFilm, match="now a different film"):
            session.video(3)
        assert session.films.add([old.parent / ".." / "card 2" / old.name], job := Job()) == [5]
        assert "now a different film" in job.notices[0]
        assert session.films.relink(far_away) == ([3], [])
        assert session.video(3).path == far_away


def test_only_films_that_changed_are_read_to_see_whether_they_were_replaced(project, drive, monkeypatch):
    with castviewer.open(project) as session:
        session.films.notice_replaced(Job())
        locate._fingerprints.cache_clear()  # as in a new process
        read = []
        monkeypatch.setattr(locate, "fingerprints", lambda path: read.append(path) or [fingerprint(path)])
        status = (changed := drive / "card 2" / "C0001.MP4").stat()
        changed.write_bytes(changed.read_bytes()[::-1])
        os.utime(changed, ns=(status.st_atime_ns, status.st_mtime_ns + 1))
        session.films.notice_replaced(job := Job())
        assert read[0] == changed and job.notices == [
            f"{changed} is now a different film from the one whose cast is listed."
        ]


@pytest.mark.parametrize("typed", ["film.mp4", "../films/film.mp4"])
def test_a_new_film_is_indexed_once_however_its_path_is_typed(demo_film, tmp_path, monkeypatch, typed):
    (tmp_path / "films").mkdir()
    monkeypatch.chdir(tmp_path / "films")
    ffmpeg("-i", demo_film, "-t", "1", "film.mp4")
    with mock.patch("castviewer.video.film.read_index", wraps=read_index) as reading:
        castviewer.analyze(typed, models="none")
    assert reading.call_count == 1


def test_a_film_is_not_called_done_until_its_people_are_known(demo_film, tmp_path):
    with api.open_films([demo_film], tmp_path / "a.cast") as session:
        states = [api.film_summaries(session.cast)[0].state]
        staging.scan(session, staging.PLAIN)
        states.append(api.film_summaries(session.cast)[0].state)
        end_scans(session.project, Job())
        assert [*states, api.film_summaries(session.cast)[0].state] == ["Not scanned yet", "100% scanned", "Done"]


def test_an_unplugged_drive_still_exports_and_one_folder_relinks_it(project, tmp_path):
    elsewhere = (tmp_path / "volumes").rename(tmp_path / "other volumes")
    with castviewer.open(project) as session:
        assert session.films.missing() == [1, 2, 3, 4]
        session.export("keywords", tmp_path / "keywords.csv")
        assert session.films.relink(elsewhere / "shoot" / "day" / "card 2") == ([3], [1, 2, 4])
    assert command("relink", project, elsewhere).returncode == 0
    with castviewer.open(project) as session:
        assert [session.video(film).path.parent.name for film in (1, 3, 4)] == ["card 1", "card 2", "card 10"]
        assert "Scanning" not in stages_of_analysis(session)


@pytest.fixture
def episode(tmp_path, demo_film):
    """One film, with two looks that grouping takes for two people."""
    with api.Session(tmp_path / "series.cast", create=True) as session:
        add_episode(session, shutil.copy(demo_film, tmp_path / "1.mp4"), [0, 0, 0, 1, 1, 1])
        yield session


def add_episode(session, film, blends, scanner=staging.PLAIN):
    """Each shot shows one face, that far from one look to another."""
    with Path(film).open("ab") as file:  # another film, by its content
        file.write(b"\0\0\0\x08free" * len(session.cast.films))
    film, models = session.add_film(film), (f"yunet-{scanner.name}", f"onnx-{scanner.name}")
    tracks = []
    for shot, blend in enumerate(blends):
        one, other = (staging.found_track(scanner, who, 0, shot, shot + 1) for who in "AB")
        for face, other_face in zip(one.faces, other.faces, strict=True):
            face.embedding = unit((1 - blend) * face.embedding + blend * other_face.embedding)
        tracks.append(one)
    session.project.start_scan(film, *models)
    session.project.add_chunk(film, models, FoundChunk(0.0, session.cast.films[film].duration, [], tracks))
    end_scans(session.project, castviewer.Job())
    return film


def add_bridging_episode(session, demo_film):
    """It shows so many faces between the two looks that they become one person."""
    add_episode(session, shutil.copy(demo_film, session.path.with_name("2.mp4")), [0.35, 0.45, 0.5, 0.55, 0.65] * 3)


def test_a_later_film_changes_an_earlier_one_only_by_a_regrouping_while_that_is_not_locked(episode, demo_film):
    before = screen_times(episode.cast)[1]
    assert len(before) == 2
    add_bridging_episode(episode, demo_film)
    assert screen_times(episode.cast)[1] == before
    assert set(screen_times(episode.cast)[2]) <= set(before)
    episode.films.lock([1])
    assert screen_times(episode.regroup())[1] == before
    episode.films.unlock([1])
    with castviewer.open(episode.path) as reopened:
        assert screen_times(reopened.cast)[1] == before
    assert len(screen_times(episode.regroup())[1]) == 1
    episode.edit.undo()
    assert screen_times(episode.cast)[1] == before


def test_a_name_given_while_locked_outlasts_the_lock(episode):
    episode.films.lock([1])
    person = episode.cast.people[0]
    episode.edit.rename(person.id, "Anna")
    episode.films.unlock([1])
    assert [each.tracks for each in episode.regroup().named("Anna")] == [person.tracks]


def test_a_locked_film_is_never_scanned_again(episode):
    episode.films.lock([1])
    tracks = list(episode.cast.tracks)
    with pytest.raises(CastviewerError, match=r"1\.mp4 is locked"):
        episode.analyze("none")
    assert list(episode.cast.tracks) == tracks


def test_a_series_is_grouped_while_other_models_are_partway_through_it(episode, demo_film, tmp_path):
    add_episode(episode, shutil.copy(demo_film, tmp_path / "2.mp4"), [0, 0, 0], staging.SCANNERS[1])
    assert [len(people) for people in screen_times(episode.cast).values()] == [2, 1]


def test_an_unfinished_film_cannot_be_locked(drive):
    with castviewer.open(drive) as session, pytest.raises(CastviewerError, match="until its analysis has finished"):
        session.films.lock([1])


def test_the_command_line_locks_and_lists(episode):
    episode.edit.rename(episode.cast.people[0].id, "[b]Anna")
    assert command("lock", episode.path, 1).returncode == 0
    listing = command("films", episode.path).stdout
    assert "Locked" in listing
    assert "3.0 s  [b]Anna" in listing


def people_by_label(cast, film, labels):
    """For each label of the shared film, the people that its faces were given to."""
    votes = {}
    with labels.open() as file:
        for row in csv.DictReader(file):
            time, box = float(row["time_s"]), Box(*(float(row[side]) for side in "xywh"))
            for track in cast.tracks_at(film, time):
                if track.box_at(time).iou(box) > 0.3 and (person := cast.person_of(track.id)):
                    votes.setdefault(row["person"], Counter())[person.name] += 1
    return {label: names.most_common(1)[0][0] for label, names in votes.items()}


def test_two_episodes_share_their_people_named_or_not(shared, tmp_path):
    films = shared / "films"
    with api.open_films([films / "sitcom-b.mp4"], tmp_path / "sitcom.cast") as session:
        cast = session.analyze(shared / "models")
        for label, name in people_by_label(cast, 1, films / "sitcom-b.csv").items():
            if label in "DF":
                session.edit.rename(cast.named(name)[0].id, label)
        session.films.add([films / "sitcom-a.mp4"])
        names = people_by_label(session.analyze(), 2, films / "sitcom-a.csv")
        assert {label: name for label, name in names.items() if name in "DF" and label != "?"} == {"D": "D", "F": "F"}
        assert set(cast.tracks) <= set(session.cast.tracks)
        session.edit.go_to(0)
        cast = session.regroup()
        first, second = (people_by_label(cast, id, film.path.with_suffix(".csv")) for id, film in cast.films.items())
        assert first["D"] == second["D"] != first["F"] == second["F"]
