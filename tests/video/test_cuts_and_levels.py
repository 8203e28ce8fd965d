import cv2
import numpy as np
import pytest

from castviewer.video import tones
from castviewer.video.cuts import dissolves

TIMES = np.arange(0, 6, 0.2).tolist()


def scene(seed):
    picture = cv2.resize(np.random.default_rng(seed).normal(size=(6, 30)), (240, 28), interpolation=cv2.INTER_CUBIC)
    return (picture / picture.std()).astype(np.float32)


@pytest.mark.parametrize("through_black", [False, True])
def test_a_dissolve_or_fade_starts_a_shot_at_its_middle(through_black):
    one, other = scene(0)[:, :48], scene(1)[:, :48]
    shares = np.clip(np.array(TIMES) - 2.5, 0, 1)
    if through_black:
        pictures = [max(1 - 2 * share, 0) * one + max(2 * share - 1, 0) * other for share in shares]
    else:
        pictures = [(1 - share) * one + share * other for share in shares]
    [look] = dissolves(TIMES, pictures)
    assert TIMES[look] == pytest.approx(3.0, abs=0.21)


@pytest.mark.parametrize("pixels_a_look", [0, 1, 5])
def test_a_pan_is_no_dissolve(pixels_a_look):
    assert dissolves(TIMES, [scene(0)[:, look * pixels_a_look :][:, :48] for look in range(len(TIMES))]) == []


def test_only_footage_with_lifted_blacks_is_given_contrast():
    assert tones.grade(np.array([[20, 90]], np.uint8)) is None
    dark, light = cv2.transform(
        np.array([[[98] * 3, [190] * 3]], np.uint8), tones.grade(np.array([[100, 180]], np.uint8))
    )[0]
    assert dark.tolist() == pytest.approx([10] * 3, abs=3) and light.min() > 220
