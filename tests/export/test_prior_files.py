import json
import shutil

import numpy as np
import pytest
from typer.testing import CliRunner

import castviewer
from castviewer import CastviewerError
from castviewer.cli.commands import app
from castviewer.imports import prior_files

SHAPE = np.array([[0.3, 0.38], [0.7, 0.38], [0.5, 0.78]])


@pytest.fixture
def taught(demo_project, tmp_path):
    with castviewer.open(shutil.copy(demo_project, tmp_path / "taught.cast")) as session:
        noise = np.random.default_rng(0)
        for track in list(session.cast.tracks.values())[:6]:
            face = track.best_face
            points = face.box[:2] + (SHAPE + noise.normal(0, 0.01, (3, 2))) * face.box[2:]
            assert session.priors.place(track.mark(face), points.round(6).tolist(), [True, False, True]) is None
        session.priors.apply()
        yield session


@pytest.fixture
def other(demo_project):
    with castviewer.open(demo_project) as session:
        yield session


@pytest.mark.parametrize("suffix", [".json", ".csv"])
def test_both_kinds_come_back_as_they_went_and_undo_at_once(taught, other, tmp_path, suffix):
    taught.prior_files.save_landmarks(tmp_path / f"points{suffix}")
    taught.prior_files.save_prior(tmp_path / f"prior{suffix}")
    assert "6 of" in other.prior_files.load(tmp_path / f"points{suffix}")
    assert other.cast.verdicts.landmarks == taught.cast.verdicts.landmarks
    other.prior_files.load(tmp_path / f"prior{suffix}")
    assert other.priors.in_use.covariance == pytest.approx(taught.priors.in_use.covariance)
    assert other.priors.in_use.spread[0] < other.priors.default.spread[0]
    assert [other.edit.undo(), other.edit.undo(), other.edit.undo()] == ["Apply a prior", "Import landmarks", None]
    assert other.priors.applied is None


@pytest.mark.parametrize(
    "respell",
    [
        lambda text: text.replace(",", ";").replace(".", ","),
        lambda text: text.replace(",", "\t"),
        lambda text: "My landmarks\n\n" + text.replace("\n", "\n,,\n"),
        lambda text: text.replace("box_x", " Box X").replace(",1,0,1", ",TRUE,FALSE,TRUE"),
    ],
)
def test_a_spreadsheets_spelling_reads_the_same(taught, other, tmp_path, respell):
    taught.prior_files.save_landmarks(path := tmp_path / "points.csv")
    path.write_text(respell(path.read_text("utf-8-sig")), "utf-8")
    other.prior_files.load(path)
    assert other.cast.verdicts.landmarks == taught.cast.verdicts.landmarks


@pytest.mark.parametrize(
    ("kind", "change", "cause"),
    [
        ("prior", {"detector": "yunet"}, "for the detector 'yunet'"),
        ("prior", {"covariance": np.zeros((6, 6)).tolist()}, "positive definite"),
        ("landmarks", {"mouth_x": 250}, "face 6: the points must lie on the box"),
        ("landmarks", {"time": "1,234"}, "face 6: time must be a number with a decimal point"),
        ("landmarks", {"time": float("nan")}, "finite"),
        ("landmarks", {"mouth_moved": None}, "mouth_moved must be 1 or 0"),
    ],
)
def test_a_bad_value_is_named_and_nothing_changes(taught, other, tmp_path, kind, change, cause):
    getattr(taught.prior_files, f"save_{kind}")(path := tmp_path / "file.json")
    document = json.loads(path.read_text())
    (document if kind == "prior" else document["landmarks"][-1]).update(change)
    path.write_text(json.dumps(document))
    with pytest.raises(CastviewerError, match=cause):
        other.prior_files.load(path)
    assert not other.cast.history.done


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "columns neither"),
        (b"{", "not JSON"),
        (b'{"a": ' + b"[" * 100_000, "not JSON"),
        (b"\x81\x8d\x90", "UTF-8"),
        (b"box_x,time", "column film"),
        (b" " * (prior_files.MAX_BYTES + 1), "larger than 5 MB"),
        (json.dumps({"landmarks": [{}] * (prior_files.MAX_FACES + 1)}).encode(), "5,000 faces"),
    ],
    ids=range(7),
)
def test_other_files_are_refused(other, tmp_path, content, cause):
    (path := tmp_path / "file.csv").write_bytes(content)
    with pytest.raises(CastviewerError, match=cause):
        other.prior_files.load(path)


def test_the_command_line_imports_learns_switches_and_exports(taught, demo_project, tmp_path):
    taught.prior_files.save_landmarks(points := tmp_path / "points.csv")
    prior = tmp_path / "prior.json"
    arguments = ["priors", demo_project, "--import", points, "--learn", "--no-speed", "--export-prior", prior]
    result = CliRunner().invoke(app, list(map(str, arguments)))
    assert "applied, fitted to 6 faces" in result.output
    assert np.array(json.loads(prior.read_text())["covariance"]) == pytest.approx(taught.priors.in_use.covariance)
    failed = CliRunner().invoke(
        app, ["priors", str(demo_project), "--speed", "--export-prior", str(tmp_path / "p.txt")]
    )
    assert "must end in" in str(failed.exception)
    with castviewer.open(demo_project) as session:
        assert not session.priors.switches.speed
