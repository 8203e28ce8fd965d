import cv2
import numpy as np
import pytest

from benchmarks.forms import H264, encode
from castviewer.common.boxes import WHOLE, Box
from castviewer.video import tones
from castviewer.video.film import open_video
from castviewer.video.reader import Reader


def test_only_footage_with_lifted_blacks_is_given_contrast():
    assert tones.grade(np.array([[20, 90]], np.uint8)) is None
    dark, light = cv2.transform(
        np.array([[[98] * 3, [190] * 3]], np.uint8), tones.grade(np.array([[100, 180]], np.uint8))
    )[0]
    assert dark.tolist() == pytest.approx([10] * 3, abs=3) and light.min() > 220


@pytest.mark.parametrize(
    ("picture", "low", "high"),
    [
        ("drawbox=w=iw:h=ih:c=white:t=fill,drawbox=x=4:y=4:w=18:h=18:c=0x202020:t=fill", 25, 40),
        ("pad=192:128:0:10", 0, 60),
    ],
    ids=["a dark tile on a slide keeps its tones", "flat footage between bars gains contrast"],
)
def test_the_whole_picture_but_its_bars_says_whether_it_is_flat(picture, low, high, source, tmp_path):
    encode(f"-frames:v 2 -vf geq=110+X/4:128:128,{picture} {H264}", source, tmp_path / "a.mp4")
    with Reader(open_video(tmp_path / "a.mp4")) as reader:
        assert low <= reader.picture(0).colour(Box(0.05, 0.12, 0.03, 0.03), 2, 2).mean() <= high


@pytest.mark.parametrize(
    "options",
    [
        "-pix_fmt yuv420p10le",
        "-vf scale=191:107 -pix_fmt yuv422p10le",
        "-pix_fmt yuv444p12le -color_range pc",
        "-pix_fmt yuv420p10le -color_trc arib-std-b67",
    ],
)
def test_a_deep_picture_is_kept_at_eight_bits_and_looks_the_same(options, source, tmp_path):
    encode(f"-frames:v 2 {options} -c:v ffv1", source, tmp_path / "a.mkv")
    with Reader(open_video(tmp_path / "a.mkv")) as reader:
        deep = reader.picture(0)
    light = deep.lightened()
    assert light.lightened() is light is not deep
    for region in (WHOLE, Box(0.8, 0.8, 0.2, 0.2)):
        assert cv2.absdiff(light.colour(region, 64, 36), deep.colour(region, 64, 36)).mean() < 1
