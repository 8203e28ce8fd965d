import re
from base64 import b64decode

import numpy as np
import pytest

from castviewer.common.boxes import Box
from castviewer.faces import crops
from castviewer.faces.found import FoundFace
from castviewer.faces.view import Still


def portrait_of(session, picture, box):
    track = next(iter(session.cast.tracks))
    session.project.add_faces(track, [FoundFace(0.01, box, 1, crops.encode(crops.cut(Still(picture), box)))])
    return session.face_picture(max(face.id for face in session.cast.track(track).faces))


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
    assert staged.face_picture(10**6) is None


FRONTAL = np.array([(0.4, 0.42), (0.6, 0.42), (0.5, 0.53), (0.42, 0.62), (0.58, 0.62)])
TURNED = FRONTAL + np.array([(0, 0), (0, 0), (0.09, 0), (0, 0), (0, 0)])


def tinted_face(track, channel, left, right, landmarks, quality):
    """Its two sides are that bright, and its colour tells which it is."""
    crop = np.repeat([left, right], crops.SIDE // 2)[None, :, None] * np.where(np.arange(3) == channel, 1, 0.8)
    jpeg = crops.encode(np.repeat(crop, crops.SIDE, axis=0).astype(np.uint8))
    return FoundFace(track.start + 0.1, track.best_face.box, quality, jpeg, landmarks)


@pytest.mark.parametrize(
    "flaw", [(40, 40, FRONTAL), (60, 240, FRONTAL), (150, 150, TURNED)], ids=["dark", "half in shadow", "turned"]
)
def test_the_portrait_is_frontal_and_well_lit_unless_the_user_chose_another(staged, tmp_path, flaw):
    def shown_and_exported():
        staged.export("html", tmp_path / "cast.html", people=[person.id])
        jpeg = b64decode(re.search(r"jpeg;base64,(.*?)\)", (tmp_path / "cast.html").read_text())[1])
        pictures = staged.portrait(staged.cast.person(person.id)), crops.decode(jpeg)
        return [picture.mean(axis=(0, 1)).argmax() for picture in pictures]

    person = staged.cast.people[0]
    flawed, good = person.tracks[:2]
    staged.project.add_faces(flawed.id, [tinted_face(flawed, 0, *flaw, 1.0)])
    staged.project.add_faces(good.id, [tinted_face(good, 2, 150, 150, FRONTAL, 0.9)])
    assert shown_and_exported() == [2, 2]
    staged.edit.choose_portrait(flawed.id)
    assert shown_and_exported() == [0, 0]
