import numpy as np
import pytest
from PIL import Image

import castviewer
from castviewer import CastviewerError
from castviewer.common.folders import cache_folder
from castviewer.people.methods import METHODS


@pytest.fixture(scope="module")
def faces(shared, tmp_path_factory):
    """Three ORL people: nine loose images, nine sets of three, and one table of labels for both."""
    root = tmp_path_factory.mktemp("orl")
    with np.load(shared / "stills" / "orl_112x92.npz") as stills:
        images = stills["images"].reshape(40, 10, 112, 92)
    (root / "images").mkdir()
    rows = ["item,label"]
    for person, item in np.ndindex(3, 3):
        name = f"p{person}-{item}"
        rows.append(f"{name},person {person}")
        Image.fromarray(images[person + 4, item]).save(root / "images" / f"{name}.png")
        (root / "sets" / name).mkdir(parents=True)
        for view in range(3):
            Image.fromarray(images[person + 4, item + 3 * view]).save(root / "sets" / name / f"{view}.pgm")
    (root / "labels.csv").write_text("\n".join(rows))
    return root


@pytest.mark.parametrize("kind", ["images", "sets"])
@pytest.mark.parametrize("method", METHODS)
def test_every_method_clusters_images_and_sets(faces, shared, method, kind):
    result = castviewer.cluster_images(faces / kind, method, 3, faces / "labels.csv", models=shared / "models")
    assert len(result.clusters) == result.scores.items == 9
    assert set(result.clusters.values()) == {1, 2, 3}
    assert result.scores.purity > 0.75
    assert not list(cache_folder().rglob("*.npz"))


def test_only_labelled_items_are_scored(faces, tmp_path):
    (labels := tmp_path / "some.csv").write_text("Label;Item\na;sets\\p0-0\nb;p0-1\n;p1-0\n")
    scores = castviewer.cluster_images(faces / "sets", "cp-paper", 1, labels).scores
    assert (scores.items, scores.purity, scores.b_cubed.recall) == (2, 0.5, 1)


@pytest.mark.parametrize(("one", "other"), [("Ada B", "Ada\xa0B"), ("1", "1.0")])
def test_a_spreadsheets_spelling_makes_no_new_label(faces, tmp_path, one, other):
    (labels := tmp_path / "spaces.csv").write_text(f"item,label\np0-0,{one}\np0-1,{other}\n", encoding="utf-8")
    assert castviewer.cluster_images(faces / "sets", "pa", 1, labels).scores.purity == 1


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ("p0-0,a", "needs a header"),
        ("item,label\nnobody,a", "line 2: item must be"),
        ("item,label\np0-0,a\np0-0.png,b", "line 3 gives p0-0.png a second label"),
        ("item,label\np0-0,", "no row has a label"),
    ],
)
def test_bad_labels_are_refused(faces, tmp_path, table, message):
    (tmp_path / "bad.csv").write_text(table)
    with pytest.raises(CastviewerError, match=message):
        castviewer.cluster_images(faces / "images", labels=tmp_path / "bad.csv")


def test_bad_folders_and_counts_are_refused(faces, tmp_path):
    with pytest.raises(CastviewerError, match="from 1 to the number of items, 9"):
        castviewer.cluster_images(faces / "images", clusters=10)
    (tmp_path / "loose.png").touch()
    with pytest.raises(CastviewerError, match="at least two"):
        castviewer.cluster_images(tmp_path)
    (tmp_path / "set").mkdir()
    (tmp_path / "set" / "inner.png").touch()
    with pytest.raises(CastviewerError, match="one or the other"):
        castviewer.cluster_images(tmp_path)


def test_heic_is_clustered_and_camera_raw_is_named(faces, tmp_path):
    (tmp_path / "a.cr3").touch()
    with pytest.raises(CastviewerError, match=r"at least two.*a\.cr3"):
        castviewer.cluster_images(tmp_path)
    for name in ("p0-0", "p1-0"):
        Image.open(faces / "images" / f"{name}.png").save(tmp_path / f"{name}.heic")
    result = castviewer.cluster_images(tmp_path, clusters=2, job=(job := castviewer.Job()))
    assert result.clusters == {"p0-0.heic": 1, "p1-0.heic": 2} and "a.cr3" in job.notices[0]
