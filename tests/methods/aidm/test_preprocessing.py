import numpy as np
import pytest
from scipy.ndimage import gaussian_filter

from castviewer.methods.aidm._preprocessing import band_pass, preprocess, pyramids


def test_band_pass_is_the_difference_of_gaussians_at_unit_variance(texture):
    image, inner = texture(0), np.s_[16:-16, 16:-16]
    (band,) = band_pass([image])
    expected = gaussian_filter(image, 1) - gaussian_filter(image, 4)
    assert np.corrcoef(band[inner].ravel(), expected[inner].ravel())[0, 1] > 0.999999
    assert (band.mean(), band.std()) == pytest.approx((0, 1), abs=1e-5)


def test_feathering_falls_to_one_over_e_at_the_edge(texture):
    window = preprocess([texture(0)])[0] / band_pass([texture(0)])[0]
    assert window[40, [40, 20, 0]] == pytest.approx(np.exp([0, -0.25, -1]), rel=1e-5)


@pytest.mark.parametrize(("gain", "offset"), [(40, 100), (1e-200, 0), (1e200, 0), (1, 1e8)])
def test_brightness_and_contrast_do_not_matter(texture, gain, offset):
    assert np.abs(pyramids([texture(0) * gain + offset]) - pyramids([texture(0)])).max() < 1e-3


def test_a_flat_crop_gives_zeros():
    assert not pyramids(np.full((2, 81, 81), [[[0]], [[37]]], np.uint8)).any()


@pytest.mark.parametrize(
    ("crops", "message"),
    [
        (np.ones((2, 3, 3)), "81"),
        (np.ones((2, 81, 81, 3)), "grey"),
        (np.full((1, 81, 81), np.nan), "finite"),
        (np.full((1, 81, 81), np.inf), "finite"),
    ],
)
def test_bad_crops_are_refused(crops, message):
    with pytest.raises(ValueError, match=message):
        pyramids(crops)
