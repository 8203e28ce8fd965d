"""The commands that take boxes, photos and folders of images."""

import shutil

import pytest

import castviewer
from tests.commands import exit_of

pytest_plugins = ["tests.photos"]


@pytest.fixture
def say(capsys):
    """Runs a command, and gives what it printed or else its error."""
    return lambda *arguments: exit_of(*arguments) or capsys.readouterr().out


def test_drawing_and_adjusting(say, demo_project):
    said = say("draw", demo_project, "--object", "--time", 19, "--box", 0.25, 0.25, 0.17, 0.35)
    assert "from 18.00 to 20.00 s, is listed under Object 3" in said
    track = int(said.split()[1].rstrip(","))
    assert "Adjusted" in say("adjust", demo_project, track, "--time", 19, "--box", 0.2, 0.2, 0.3, 0.4)
    with castviewer.open(demo_project) as session:
        assert session.cast.track(track).box_at(19) == pytest.approx((0.2, 0.2, 0.3, 0.4))


def test_finding_asks_which_face(say, demo_project, demo_photos):
    assert "both.png shows 2 faces" in say("find", demo_project, demo_photos / "both.png")
    assert say("find", demo_project, demo_photos / "both.png", "--face", 2).startswith("Most like Person 2")


def test_names_are_taken_only_when_confirmed(say, demo_project, demo_photos):
    for options, names in (((), "Person 1,Person 2"), (["--confirm"], "Eileen Collins,Grace Hopper")):
        assert "Grace Hopper" in say("find", demo_project, demo_photos, *options)
        with castviewer.open(demo_project) as session:
            assert ",".join(person.name for person in session.cast.people) == names


def test_clustering_prints_scores_and_spares_the_labels(say, demo_photos, tmp_path):
    for number in range(6):
        shutil.copy(sorted(demo_photos.glob("*/1.png"))[number // 3], tmp_path / f"{number}.png")
    (labels := tmp_path / "labels.csv").write_text("item,label\n" + "".join(f"{n},{n // 3}\n" for n in range(6)))
    assert "holds the labels" in say("cluster", tmp_path, "--labels", labels, "--output", labels)
    said = say("cluster", tmp_path, "--labels", labels, "--clusters", 2, "--output", tmp_path / "out.csv")
    assert "purity    1.000" in said
    assert (tmp_path / "out.csv").read_text().splitlines()[-1].startswith('"5.png",2,')
