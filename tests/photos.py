import cv2
import numpy as np
import pytest
from matplotlib.cbook import get_sample_data
from skimage import data


@pytest.fixture(scope="session")
def demo_photos(tmp_path_factory):
    """The portraits that the demo is made from: a subfolder for each name, and both.png."""
    folder = tmp_path_factory.mktemp("photos")
    hopper = cv2.imread(get_sample_data("grace_hopper.jpg", asfileobj=False))
    photos = {"Eileen Collins": data.astronaut()[:300, 75:375, ::-1], "Grace_Hopper": cv2.resize(hopper, (256, 300))}
    for name, pixels in photos.items():
        (folder / name).mkdir()
        cv2.imwrite(folder / name / "1.png", pixels)
    cv2.imwrite(folder / "both.png", np.hstack(list(photos.values())))
    return folder
