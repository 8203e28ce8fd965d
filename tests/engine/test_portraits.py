import numpy as np
import pytest

from castviewer.common.boxes import Box
from castviewer.faces import crops
from castviewer.faces.found import FoundFace
from castviewer.faces.view import Still


def portrait_of(session, picture, box):
    track = next(iter(session.cast.tracks))
    session.project.add_faces(track, [FoundFace(0.01, box, 1, crops.encode(crops.cut(Still(picture), box)))])
    return session.portrait(max(face.id for face in session.cast.track(track).faces))


@pytest.mark.parametrize("corner", [(0, 0), (0.82, 0.3), (0.4, 0.68)])
def test_a_face_at_the_pictures_edge_is_not_smeared(staged, corner):
    noise = np.random.default_rng(0).integers(0, 255, (360, 640, 3), np.uint8)
    shown = portrait_of(staged, noise, Box(*corner, 0.18, 0.32)).astype(float)
    assert shown.shape == (crops.SIDE, crops.SIDE, 3)
    for axis in (0, 1):
        assert np.abs(np.diff(shown, axis=axis)).mean(axis=(1 - axis, 2)).min() > 3


@pytest.mark.parametrize(("skin", "highlight", "least", "most"), [(30, 50, 75, 100), (70, 220, 67, 73)])
def test_a_dark_picture_is_brightened_but_not_a_dark_face_in_good_light(staged, skin, highlight, least, most):
    picture = np.full((360, 640, 3), skin, np.uint8)
    picture[170:190] = highlight
    assert least < np.median(portrait_of(staged, picture, Box(0.4, 0.35, 0.2, 0.3))) < most
    assert staged.portrait(10**6) is None
