import numpy as np
import pytest

from castviewer.methods.cp import REGIONS, STILLS, TRACKS, gabor_features, region_covariances


@pytest.mark.parametrize(("scale", "orientation"), [(0, 0), (1, 3), (2, 4), (4, 7)])
def test_a_grating_excites_the_filter_of_its_wavelength_and_direction(scale, orientation):
    y, x = np.mgrid[:64, :64]
    angle, wavelength = orientation * np.pi / 8, STILLS.wavelength * STILLS.step**scale
    grating = 128 + 40 * np.cos(2 * np.pi * (x * np.cos(angle) + y * np.sin(angle)) / wavelength)
    features = gabor_features(grating, STILLS)
    assert features.shape == (40, 32, 32)
    assert features[:, 16, 16].argmax() == 8 * scale + orientation


def test_covariances_are_those_of_the_features_in_each_region(views):
    crop = views(0, 1)[0]
    for (x, y, width, height), covariance in zip(REGIONS, region_covariances([crop])[:, 0], strict=True):
        top, bottom, left, right = (round(TRACKS.size / 2 * edge) for edge in (y, y + height, x, x + width))
        expected = np.cov(gabor_features(crop)[:, top:bottom, left:right].reshape(40, -1))
        expected = expected / expected.diagonal().mean() + TRACKS.ridge * np.eye(40)
        assert covariance == pytest.approx(expected, abs=1e-3)


@pytest.mark.parametrize("recipe", [TRACKS, STILLS])
def test_flat_and_tiny_crops_give_positive_definite_covariances(recipe):
    crops = [np.zeros((48, 48)), np.full((90, 70), 255), [[7]], np.repeat([[0], [255]], 30, axis=0)]
    assert np.linalg.eigvalsh(region_covariances(crops, recipe)).min() > 0.99 * recipe.ridge


@pytest.mark.parametrize(
    ("crops", "message"),
    [
        ([], "At least one"),
        ([np.zeros((9, 9, 3))], "grey image"),
        ([np.zeros((0, 9))], "grey image"),
        ([np.full((9, 9), np.nan)], "0 to 255"),
        ([np.full((9, 9), -9)], "0 to 255"),
    ],
)
def test_bad_crops_are_refused(crops, message):
    with pytest.raises(ValueError, match=message):
        region_covariances(crops)
