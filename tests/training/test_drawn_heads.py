"""The drawn heads, and that the networks which the app carries know them. Learning itself needs PyTorch."""

import cv2
import numpy as np
import pytest

from castviewer.common.boxes import Box
from castviewer.faces import crops
from castviewer.faces.built_in_detector import STRIDE, USUAL_HEIGHT
from castviewer.faces.models import load_models
from castviewer.faces.view import Still
from training import scenes, stock
from training.chance import Chance
from training.figures import figure
from training.person import Person
from training.portraits import portrait

UNSEEN = 99  # no seed of the stock


def posed(who, moment, yaw):
    """On grey, as a view with the face's box and landmarks."""
    pixels, points, _ = figure(Person(Chance(UNSEEN, who), Chance(UNSEEN, who, 1)), Chance(moment, who), yaw, 192, 3)
    picture = np.where(pixels[..., 3:] > 0, pixels[..., :3], np.uint8(90))
    return Still(picture), Box(*points[0], *(points[1] - points[0])), points[2:]


@pytest.fixture(scope="module")
def built_in():
    return load_models("none", print)


def test_a_seed_always_draws_the_same_head():
    assert np.array_equal(posed(1, 1, 0.3)[0].pixels, posed(1, 1, 0.3)[0].pixels)
    assert not np.array_equal(posed(1, 1, 0.3)[0].pixels, posed(2, 1, 0.3)[0].pixels)


@pytest.mark.parametrize("yaw", [-1.3, 0, 0.6])
def test_the_detector_finds_the_box_landmarks_and_turn_that_were_drawn(built_in, yaw):
    overlaps, errors, turns = [], [], []
    for who in range(7):
        view, box, landmarks = posed(who, 0, yaw)
        found = max(built_in.detector.sweep(view, 192), key=lambda each: each.score)
        region = crops.region(box, 1)
        seen = built_in.detector.landmarks(crops.cut(view, box)) * region[2:] + region[:2]
        overlaps.append(found.box.iou(box))
        errors.append(np.abs(seen - landmarks).mean() / box.h)
        turns.append(found.frontal)
    assert min(overlaps) > 0.6 and np.median(errors) < 0.03
    assert np.median(turns) == pytest.approx(np.cos(yaw), abs=0.15)


def test_the_embedder_knows_people_again_in_another_pose_and_light(built_in):
    def embedding(who, moment, yaw):
        view, box, _ = posed(who, moment, yaw)
        crop = crops.cut(view, box)
        return built_in.embedder.embed(crop, built_in.detector.landmarks(crop))

    first, second = (np.array([embedding(who, *look) for who in range(20)]) for look in ((0, 0.0), (1, 0.6)))
    assert np.mean((first @ second.T).argmax(axis=1) == np.arange(20)) >= 0.8


def test_the_cells_of_a_scene_point_at_its_faces(built_in):
    props, now, found = stock.props(12), Chance(UNSEEN), []
    for picture, wanted in (scenes.scene(props, now) for _ in range(30)):
        for row, column in np.argwhere(wanted[..., 0] > 0):
            cell = wanted[row, column]
            middle, size = (np.add((column, row), cell[1:3]) + 0.5) * STRIDE, np.exp(cell[3:5]) * USUAL_HEIGHT
            box = Box(*(middle - size / 2) / scenes.SIDE, *size / scenes.SIDE)
            seen = built_in.detector.near(Still(picture), box)
            found.append(seen is not None and seen.box.iou(box) > 0.5)
    assert len(found) > 50 and np.mean(found) > 0.6


def test_portraits_are_aligned():
    [family], backdrops, now = stock.families(1), stock.backdrops(1), Chance(UNSEEN)
    for view in (view for person in family for view in person):
        dotted = np.zeros_like(view.pixels)
        dotted[..., 3] = 255
        cv2.circle(dotted, np.rint(view.points[2:].mean(axis=0) * len(dotted)).astype(int), 4, (255,) * 4, -1)
        light = cv2.blur(portrait(view._replace(pixels=dotted), backdrops, now).sum(axis=2, dtype=np.float32), (7, 7))
        assert cv2.minMaxLoc(light[20:56, 14:50])[3] == pytest.approx((18, 19), abs=5)
