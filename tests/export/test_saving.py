import errno
import json
import os
import shutil
import subprocess
import sys

import pytest

import castviewer
from castviewer.api import Job
from castviewer.errors import Cancelled, CastviewerError
from castviewer.export.formats import FORMATS


def contents(folder):
    return {path: path.is_file() and path.read_bytes() for path in folder.rglob("*")}


def run(*arguments):
    return subprocess.run([sys.executable, "-m", "castviewer", "export", *map(str, arguments)], capture_output=True)


def test_no_film_project_or_strange_file_is_replaced(series, tmp_path):
    film = tmp_path / ".unplugged/a/C0001.mov"
    shutil.copy(film, tmp_path / "film.csv")
    shutil.copy(series.path, tmp_path / "project.csv")
    (tmp_path / "link.csv").symlink_to(series.path)
    (tmp_path / "camera.braw").write_bytes(b"raw")
    causes = {
        film: "is a film",
        series.cast.films[1].path: "is a film",
        "film.csv": "is a film",
        series.path: "is a project",
        "project.csv": "is a project",
        "link.csv": "is a project",
        "camera.braw": "is not a .csv file",
        ".unplugged": "is a folder",
        "nowhere/a.csv": "folder does not exist",
    }
    before = contents(tmp_path)
    for path, cause in causes.items():
        with pytest.raises(CastviewerError, match=cause):
            series.export("csv", tmp_path / path)
    for path in (film, film.parent):
        with pytest.raises(CastviewerError, match="new or empty folder"):
            series.export("crops", path)
    assert contents(tmp_path) == before


@pytest.mark.parametrize("name", ["html", "png", "vtt", "edl", "json", "npz"])
def test_an_earlier_export_is_replaced(series, tmp_path, name):
    path = tmp_path / f"cast{FORMATS[name].suffix}"
    series.export(name, path, films=[1])
    earlier = path.read_bytes()
    series.export(name, path, films=[2])
    assert path.read_bytes() != earlier


def test_a_full_disk_leaves_the_earlier_export(series, tmp_path, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    series.export("csv", tmp_path / "cast.csv")
    before = contents(tmp_path)
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(CastviewerError, match="No space left"):
        series.export("csv", tmp_path / "cast.csv", people=[2])
    assert contents(tmp_path) == before


def test_a_cancelled_folder_leaves_nothing(series, tmp_path):
    before = contents(tmp_path)
    job = Job(lambda progress: progress.share > 0.3 and job.cancel())
    with pytest.raises(Cancelled):
        series.export("crops", tmp_path / "crops", job)
    assert contents(tmp_path) == before


def test_several_films_get_a_file_each(series, tmp_path, exported):
    (tmp_path / "subtitles").mkdir()
    series.export("vtt", tmp_path / "subtitles")
    assert {path.name: path.read_bytes() for path in (tmp_path / "subtitles").iterdir()} == {
        "a_C0001.vtt": exported(series, "vtt", films=[1]),
        "b_C0001.vtt": exported(series, "vtt", films=[2]),
    }


@pytest.mark.parametrize(
    ("name", "choices", "cause"),
    [
        ("doc", {}, "no format called doc"),
        ("csv", {"people": ["Zed"]}, "no person with the id or name Zed"),
        ("csv", {"films": [9]}, "no film"),
        ("csv", {"gap": float("nan")}, "0 seconds or more"),
        ("xml", {"handles": -1}, "0 seconds or more"),
        ("xml", {"people": ["Ben"], "films": [2]}, "nobody"),
        ("npz", {"method": "magic"}, "no method"),
        ("vtt", {}, "choose one film"),
    ],
)
def test_a_bad_choice_is_named(series, exported, name, choices, cause):
    with pytest.raises(CastviewerError, match=cause):
        exported(series, name, **choices)


@pytest.mark.parametrize("name", sorted(FORMATS.keys() - {"xml", "otio", "fcpxml", "ale", "mp4", "npz"}))
def test_a_cast_of_nobody_exports(series, studio, tmp_path, name):
    for film in (1, 2):
        series.edit.leave_out(film, 0, 20)
    series.export(name, tmp_path / "out", films=[1])
    files = [tmp_path / "out/index.csv"] if name == "crops" else [tmp_path / "out"]
    assert [b"Anna" in file.read_bytes() for file in files] == [False]


def test_an_export_gives_the_stored_cast_even_if_another_grouping_is_chosen(demo_project, exported):
    with castviewer.open(demo_project) as session:
        before = exported(session, "json")
        session.choose_method(people=1)
        assert exported(session, "json") == before
        assert json.loads(before)["castviewer"]["is_grouped"]


def test_the_command_writes_json_to_standard_output(series, exported):
    done = run(series.path, "--person", "Ben", "--person", "3", "--gap", "0")
    assert (done.stdout, done.stderr) == (exported(series, "json", people=[2, 3], gap=0.0), b"")


def test_the_command_fails_in_one_sentence(series):
    done = run(series.path, "--output", series.path)
    assert done.returncode == 1
    assert done.stderr.decode().splitlines() == [
        "castviewer: Series.cast is a project, and an export never replaces one."
    ]


def test_json_loads_no_other_formats_libraries(series):
    script = (
        "import io, sys, castviewer; castviewer.open(sys.argv[1]).export('json', io.BytesIO());"
        "print(*{'jinja2', 'matplotlib', 'numba', 'opentimelineio', 'pympi', 'scipy'} & sys.modules.keys())"
    )
    assert subprocess.check_output([sys.executable, "-c", script, series.path], text=True).split() == []
