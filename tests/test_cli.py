import json
import shutil
import subprocess
import sys
import wave
from importlib.metadata import version
from pathlib import Path

import pytest

import castviewer
from tests.commands import command


def test_analyze_lists_the_cast_and_export_gives_it_as_json(demo_film, tmp_path):
    film = shutil.copy(demo_film, tmp_path)
    listed = command("analyze", film)
    assert listed.returncode == 0
    assert "built-in detector" in listed.stderr  # there is no hub here
    assert "Person 1" in listed.stdout and "75.0%" in listed.stdout

    cast = json.loads(command("export", tmp_path / "Demo.cast", "--format", "json").stdout)
    assert [(f["id"], f["width"], f["height"], f["duration"]) for f in cast["films"]] == [(1, 960, 540, 20)]
    assert [(p["id"], p["name"], p["screen_time"]) for p in cast["people"]] == [
        (1, "Person 1", 15),
        (2, "Person 2", 10),
    ]
    first = next(track for track in cast["tracks"] if track["person"] == 1)
    assert (first["film"], first["start"], first["end"], len(first["boxes"][0])) == (1, 0, 3, 5)


def write_sound(path):
    with wave.open(str(path), "wb") as file:
        file.setparams((1, 2, 8000, 0, "NONE", ""))
        file.writeframes(bytes(16_000))


@pytest.mark.parametrize(
    ("name", "make", "cause"),
    [
        ("gone.mp4", lambda path: None, "does not exist"),
        ("empty.mp4", lambda path: path.touch(), "is empty"),
        ("song.wav", write_sound, "has sound but no picture"),
        ("notes.txt", lambda path: path.write_text("Act one.\n" * 500), "is not a film"),
        ("noise.mp4", lambda path: path.write_bytes(b"\1\2\3" * 5000), "is not a film"),
    ],
)
def test_a_bad_film_gets_one_sentence_and_no_project(tmp_path, name, make, cause):
    make(tmp_path / name)
    result = command("analyze", tmp_path / name, "--project", tmp_path / "p.cast", "--models", "none")
    assert result.returncode == 1 and result.stdout == ""
    [line] = result.stderr.splitlines()
    assert name in line and cause in line
    assert not (tmp_path / "p.cast").exists()


def test_a_file_that_is_not_a_project_is_left_as_it_is(demo_film, tmp_path):
    precious = tmp_path / "thesis.cast"
    precious.write_text("Chapter one")
    for arguments in (["analyze", demo_film, "--project", precious], ["export", precious, "--format", "json"]):
        result = command(*arguments)
        assert (result.returncode, result.stderr) == (1, "castviewer: thesis.cast is not a castviewer project.\n")
    assert precious.read_text() == "Chapter one"


@pytest.mark.parametrize("built_in", [True, False])
def test_a_film_without_faces_says_so(shared, tmp_path, built_in):
    film, models = shared / "films" / "clips" / "no-faces.mp4", "none" if built_in else shared / "models"
    result = command("analyze", film, "--project", tmp_path / "p.cast", "--models", models)
    assert result.returncode == 0 and result.stdout.startswith("No faces")


def test_a_mistyped_command_is_named_and_opens_no_window():
    result = command("analyse", "film.mp4")
    assert result.returncode == 2 and "'analyse'" in result.stderr and "'analyze'" in result.stderr


def test_the_version_is_the_packages():
    assert command("--version").stdout == f"castviewer {version('castviewer')}\n"


@pytest.mark.parametrize("line", ["--help", "rename P 1 Ada", "export P --format csv"])
def test_quick_commands_load_no_slow_library(line, demo_project):
    words = [demo_project if word == "P" else word for word in line.split()]
    result = subprocess.run(
        [sys.executable, "-X", "importtime", "-m", "castviewer", *words], capture_output=True, text=True, check=True
    )
    loaded = {row.rsplit("|", 1)[-1].strip() for row in result.stderr.splitlines()}
    assert result.stdout and "typer" in loaded
    assert loaded.isdisjoint({"PySide6", "numba", "scipy", "sklearn", "skimage", "matplotlib", "networkx"})


def test_another_film_under_the_old_name_is_named_until_the_right_one_is_found(demo_film, tmp_path):
    film, project = Path(shutil.copy(demo_film, tmp_path)), tmp_path / "Demo.cast"
    castviewer.analyze(film, models="none")
    film.write_bytes(demo_film.read_bytes() + b"another")
    assert "Demo.mp4 is now a different film" in command("films", project).stderr
    castviewer.analyze(project=project, job=(job := castviewer.Job()))
    assert len(job.notices) == 1 and "now a different film" in job.notices[0]
    shutil.copy(demo_film, tmp_path / "Renamed.mp4")
    cast = castviewer.analyze(project=project, job=(job := castviewer.Job()))
    assert job.notices == [] and cast.films[1].path.name == "Renamed.mp4"
