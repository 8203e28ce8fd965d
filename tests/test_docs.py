"""The manual's examples run, on projects made from the demo, and its links lead somewhere."""

import re
import shlex
import shutil
import subprocess
from pathlib import Path

import cv2
import numpy as np
import pytest
import typer

import castviewer
from castviewer.cli.commands import app
from castviewer.faces import crops
from castviewer.methods import aidm
from tests.commands import exit_of

pytest_plugins = ["tests.photos"]

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(r"^```(\w*)\n(.*?)^```$", re.MULTILINE | re.DOTALL)
COMMANDS = typer.main.get_group(app).commands


def prose(page):
    return BLOCK.sub("", page.read_text(encoding="utf-8"))


def anchors(page):
    headings = re.findall(r"^#+ (.*)", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def command_lines(code):
    lines = (line for line in code.splitlines() if line.startswith(("castviewer ", "./run ")))
    return [shlex.split(line, comments=True)[1:] for line in lines]


def examples(is_python):
    for page in PAGES:
        blocks = BLOCK.findall(page.read_text(encoding="utf-8"))
        chosen = [code for language, code in blocks if (language == "python" if is_python else command_lines(code))]
        if chosen:
            yield pytest.param(chosen, id=page.name)


@pytest.fixture(scope="module")
def files(demo_film, analysed_demo, demo_photos, tmp_path_factory):
    """All that the examples name. The project has two films, and lists one of its two people three times."""
    folder = tmp_path_factory.mktemp("examples")
    shutil.copy(demo_film, folder / "film.mp4")
    shutil.copy(demo_photos / "Grace_Hopper" / "1.png", folder / "photo.png")
    for name, seconds in {"second.mp4": 10, "Season 1/1.mp4": 1, "Season 2/1.mp4": 1.5, "extra.mov": 2}.items():
        (folder / name).parent.mkdir(exist_ok=True)
        subprocess.check_call(
            ["ffmpeg", "-v", "error", "-i", demo_film, "-t", str(seconds), "-c", "copy", folder / name]
        )
    with castviewer.open(shutil.copy(analysed_demo, folder / "film.cast")) as session:
        session.add_film(folder / "second.mp4")
        cast = session.analyze("none")
        for track in cast.person(1).tracks[-2:]:
            session.edit.move([track.id])
        session.edit.rename(1, "Anna")
        for track in list(cast.tracks.values())[:3]:
            x, y, w, h = track.best_face.box
            points = [(x + across * w, y + down * h) for across, down in ((0.3, 0.4), (0.7, 0.4), (0.5, 0.8))]
            session.priors.place(track.mark(track.best_face), points, [True] * 3)
        session.prior_files.save_landmarks(folder / "landmarks.csv")
        (folder / "faces").mkdir()
        faces = [(person.id, face) for person in cast.people for track in person.tracks for face in track.faces]
        for number, (_, face) in enumerate(faces):
            (folder / "faces" / f"{number}.jpg").write_bytes(session.crop(face.id))
        rows = "".join(f"{number},{person}\n" for number, (person, _) in enumerate(faces))
        (folder / "labels.csv").write_text(f"item,label\n{rows}")
        session.regroup()
    shutil.copy(folder / "film.cast", folder / "series.cast")
    return folder


@pytest.fixture(scope="module")
def arrays(files):
    """What the pages on the papers' methods take a reader to have."""
    faces = np.array([crops.grey(cv2.imread(files / "faces" / f"{n}.jpg"), 81, aidm.CROP_MARGIN) for n in range(36)])
    chance, track = np.random.default_rng(0), np.arange(36) // 3
    matrices = np.array([np.cov(sample) for sample in chance.normal(size=(6, 4, 50))])
    return {
        **{"crops": faces, "film": np.ones(36), "time": np.arange(36), "shot": track, "track": track},
        **{"centre": chance.random((36, 2)), "tracks": np.split(faces, 12), "labels": np.arange(12) // 6},
        **{"points": aidm.GENERIC_PRIOR.shape + chance.normal(size=(9, 3, 2)), "unmoved": np.zeros((9, 3), bool)},
        **{"faces": faces[1:], "names": track[1:] // 6, "photo": faces[0]},
        **{"matrices": matrices[:3], "other_matrices": matrices[3:]},
    }


@pytest.fixture
def afresh(files, tmp_path, monkeypatch):
    """Goes through a page's blocks, each in its own copy of the files."""
    monkeypatch.setenv("CASTVIEWER_MODELS", "none")

    def each(blocks):
        for number, code in enumerate(blocks):
            monkeypatch.chdir(shutil.copytree(files, tmp_path / str(number)))
            yield code

    return each


@pytest.mark.parametrize("blocks", list(examples(is_python=True)))
def test_python_examples_run(blocks, afresh, arrays):
    names = {"castviewer": castviewer, **arrays}
    for code in afresh(blocks):
        with castviewer.open("film.cast") as names["session"]:
            exec(code, names)


@pytest.mark.parametrize("blocks", list(examples(is_python=False)))
def test_commands_run(blocks, afresh, monkeypatch):
    """Those that open the window or need a cluster are only parsed."""
    monkeypatch.setattr("castviewer.gui.app.run", lambda *_, **__: 0)
    for code in afresh(blocks):
        for words in command_lines(code):
            if "--scheduler" in words:
                COMMANDS[words[0]].make_context(words[0], words[1:])
            else:
                assert not exit_of(*words, *(["--yes"] if words[:1] == ["erase"] else [])), words


def test_every_command_is_listed():
    assert set(COMMANDS) <= set(re.findall(r"`(\w+)[ `]", prose(ROOT / "docs" / "commands.md")))


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    broken = []
    for link in re.findall(r"\]\((?!\w+:)([^)\s]+)\)", prose(page)):
        file, _, anchor = link.partition("#")
        target = page.parent / file if file else page
        if not target.exists() or (anchor and anchor not in anchors(target)):
            broken.append(link)
    assert not broken
