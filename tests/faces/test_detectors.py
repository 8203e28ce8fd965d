import cv2
import numpy as np
import pytest
from skimage import data

from castviewer.common.boxes import Box
from castviewer.errors import CastviewerError
from castviewer.faces import crops
from castviewer.faces.describe import describe_face, sharpness
from castviewer.faces.detector import Detection, distinct
from castviewer.faces.models import load_models
from castviewer.faces.view import Still
from castviewer.faces.yunet import tinted_if_grey

ASTRONAUT = np.ascontiguousarray(data.astronaut()[..., ::-1])
FACE = Box(178 / 512, 63 / 512, 92 / 512, 113 / 512)


@pytest.fixture(params=["none", "models"])
def models(request):
    folder = request.param if request.param == "none" else str(request.getfixturevalue("shared") / "models")
    return load_models(folder, print)


@pytest.mark.parametrize("exposure", [1.0, 0.2])
def test_a_sweep_finds_the_face_also_in_the_dark(models, exposure):
    best = max(models.detector.sweep(Still(cv2.convertScaleAbs(ASTRONAUT, alpha=exposure)), 512), key=lambda d: d.score)
    assert best.box.iou(FACE) > 0.6 and best.score > 0.7


def test_a_face_that_fills_the_picture_is_found(models):
    close = cv2.resize(ASTRONAUT[45:195, 150:300], (1080, 1080))
    assert any(found.box.h > 0.6 for found in models.detector.sweep(Still(close), 640))


def test_a_look_nearby_finds_the_face_and_a_look_elsewhere_does_not(models):
    assert models.detector.near(Still(ASTRONAUT), FACE._replace(x=FACE.x + 0.03)).box.iou(FACE) > 0.6
    assert models.detector.near(Still(ASTRONAUT), FACE._replace(x=0.02, y=0.75)) is None


@pytest.mark.parametrize(("score", "faces"), [(0.9, 2), (0.7, 1)])
def test_an_unsure_box_that_touches_a_face_is_taken_for_its_ear(score, faces):
    beside = Detection(FACE._replace(x=FACE.x + 0.65 * FACE.w), score, 1)
    assert len(distinct([Detection(FACE, 0.92, 1), beside])) == faces


def test_only_grey_pictures_are_tinted_and_only_where_a_face_is_expected():
    grey = np.full((96, 96, 3), 120, np.uint8)
    redness = np.diff(tinted_if_grey(grey, 2.0)[..., ::2].astype(int))
    assert redness[48, 48] > 30 and redness[0, 0] == 0
    assert tinted_if_grey(ASTRONAUT) is ASTRONAUT


def test_grey_pictures_are_swept_more_often(shared):
    detector = load_models(str(shared / "models"), print).detector
    assert detector.sweep_seconds(Still(ASTRONAUT[..., [1, 1, 1]])) < detector.sweep_seconds(Still(ASTRONAUT))


def test_one_face_is_more_like_itself_moved_and_dimmed_than_like_something_else(models):
    def embedding(pixels, box):
        return describe_face(models, Still(pixels), 0.0, box).embedding

    face = embedding(ASTRONAUT, FACE)
    again = embedding(cv2.convertScaleAbs(ASTRONAUT, alpha=0.6), FACE._replace(x=FACE.x + 0.01))
    assert face @ again > 0.3 + face @ embedding(ASTRONAUT, FACE._replace(y=0.5))


def test_sharpness_falls_with_blur_and_not_with_exposure():
    crop = crops.cut(Still(ASTRONAUT), FACE)
    assert sharpness(cv2.GaussianBlur(crop, (0, 0), 3)) < 0.7 * sharpness(crop)
    assert sharpness(cv2.convertScaleAbs(crop, alpha=0.3)) == pytest.approx(sharpness(crop), abs=0.05)


def test_yunet_agrees_with_opencvs_reading_of_it(shared):
    path = shared / "models" / "face_detection_yunet_2023mar.onnx"
    [theirs] = cv2.FaceDetectorYN.create(str(path), "", (512, 512)).detect(ASTRONAUT)[1]
    [ours] = load_models(str(path.parent), print).detector.sweep(Still(ASTRONAUT), 512)
    assert np.array(ours.box) * 512 == pytest.approx(theirs[:4], abs=0.5)
    assert ours.score == pytest.approx(theirs[-1], abs=0.01)


@pytest.mark.parametrize(
    ("files", "cause"),
    [(None, "does not exist"), ([], "must hold one"), (["yunet.onnx"], "yunet.onnx is not an ONNX model")],
)
def test_a_bad_models_folder_is_named(tmp_path, files, cause):
    for name in files or ():
        (tmp_path / name).write_text("version https://git-lfs.github.com/spec/v1")
    with pytest.raises(CastviewerError, match=cause):
        load_models(str(tmp_path / "nowhere" if files is None else tmp_path), print)
