"""Where shots and tracks end, on footage made from the demo's portraits."""

from functools import cache

import av
import cv2
import numpy as np
import pytest

import castviewer
from castviewer.engine.chunks import plan_chunks
from castviewer.video.film import open_video
from tests.two_people import PORTRAITS, cutout

WIDTH, HEIGHT, RATE = 320, 180, 12
ACROSS = np.linspace(0, 1, WIDTH)[:, None]


@cache
def backdrop(seed, width=WIDTH, height=HEIGHT):
    random = np.random.default_rng(seed)
    light = random.uniform(0.2, 1.3, (5, width // 40, 1)) * random.uniform(60, 190, 3)
    detail = cv2.GaussianBlur(random.normal(0, 40, (height, width)), (0, 0), 2)[..., None]
    return np.float32(cv2.resize(light, (width, height), interpolation=cv2.INTER_CUBIC) + detail)


figure = cache(cutout)


def with_face(pixels, who, x, y, height):
    portrait = PORTRAITS[who]
    placing = cv2.getRotationMatrix2D(portrait.face, 0, height / portrait.face_height)
    placing[:, 2] += np.subtract((x, y), portrait.face)
    placed = cv2.warpAffine(figure(portrait), placing, pixels.shape[1::-1])
    return pixels + placed[..., 3:] / np.float32(255) * (placed[..., :3] - pixels)


def speaker(who, time):
    return with_face(backdrop(who), who, 160 + 4 * np.sin(2 * time), 70, 56)


def written(path, draw, seconds, keyframe_seconds=99):
    height, width = draw(0).shape[:2]
    with av.open(path, "w") as film:
        options = {"preset": "superfast", "g": str(keyframe_seconds * RATE), "sc_threshold": "0"}
        stream = film.add_stream("libx264", RATE, options, width=width, height=height)
        for frame in range(round(seconds * RATE)):
            pixels = draw(frame / RATE).clip(0, 255).astype(np.uint8)
            film.mux(stream.encode(av.VideoFrame.from_ndarray(pixels, "bgr24")))
        film.mux(stream.encode())
    return path


def analysed(path):
    """The cuts, and the span of each track of a sure face."""
    cast = castviewer.analyze(path, models="none")
    return cast.films[1].cuts, [(track.start, track.end) for track in cast.tracks.values() if track.score > 0.7]


def require_a_break(spans, moment, end):
    assert not [span for span in spans if span[0] < moment < span[1]]
    assert sum(stop - start for start, stop in spans) == pytest.approx(end, abs=0.1)


TRANSITIONS = {
    "dissolve": lambda one, other, share: one + share * (other - one),
    "wipe": lambda one, other, share: np.where(share > ACROSS, other, one),
    "fade": lambda one, other, share: one * max(1 - 2 * share, 0) + other * max(2 * share - 1, 0),
}


def changing(kind, middle):
    return lambda time: TRANSITIONS[kind](speaker(0, time), speaker(1, time), np.clip(time - middle + 0.5, 0, 1))


@pytest.mark.parametrize("kind", TRANSITIONS)
def test_a_gradual_cut_starts_a_shot_and_a_track(kind, tmp_path):
    cuts, spans = analysed(written(tmp_path / "a.mp4", changing(kind, 2), 4))
    assert cuts == pytest.approx([2], abs=0.25)
    require_a_break(spans, *cuts, 4)


@pytest.mark.parametrize("middle", [3.9, 4.3])
def test_also_where_two_chunks_share_it(middle, tmp_path):
    film = written(tmp_path / "a.mp4", changing("dissolve", middle), 7, keyframe_seconds=4)
    assert plan_chunks(open_video(film))[0].stop == 4 * RATE
    cuts, spans = analysed(film)
    assert cuts == pytest.approx([middle], abs=0.35)
    require_a_break(spans, *cuts, 7)


def in_a_tile(change):
    def draw(time):
        pixels = backdrop(2, 640, 360).clip(0, 255).astype(np.uint8)
        pixels[20:160, 480:600] = change(time)[20:160, 100:220].clip(0, 255)
        return pixels

    return draw


@pytest.mark.parametrize(
    ("change", "moment"),
    [
        (lambda time: speaker(int(time >= 2.5), time), 2.5),
        (lambda time: speaker(int(time >= 4), time), 4),
        (changing("dissolve", 2), 2),
    ],
    ids=["suddenly", "between chunks", "by a dissolve"],
)
def test_a_new_speaker_in_a_tile_starts_a_track_but_no_shot(change, moment, tmp_path):
    cuts, spans = analysed(written(tmp_path / "a.mp4", in_a_tile(change), 7, keyframe_seconds=4))
    assert not cuts and np.ravel(spans) == pytest.approx([0, moment, moment, 7], abs=0.3)


def panned(time):
    return with_face(backdrop(3, 640)[:, round(30 * time) :][:, :WIDTH], 0, 220 - 30 * time, 70, 56)


def lit_from_one_side(time):
    return speaker(0, time) * (1 + np.clip(time - 1.5, 0, 1) * (0.8 - 1.5 * ACROSS))


@pytest.mark.parametrize("draw", [panned, lit_from_one_side])
def test_one_person_stays_one_track(draw, tmp_path):
    assert analysed(written(tmp_path / "a.mp4", draw, 4)) == ((), [(0, 4)])


def test_a_face_that_passes_in_front_does_not_take_over_the_track_behind(tmp_path):
    def draw(time):
        x = np.interp(time, [1, 1.25, 2, 2.25], [230, 160, 160, 230])
        return with_face(with_face(backdrop(0), 0, 150, 70, 30), 1, x, 70, 58)

    cast = castviewer.analyze(written(tmp_path / "a.mp4", draw, 3.5), models="none")
    is_near = [track.boxes[:, 4] * HEIGHT > 42 for track in cast.tracks.values()]
    assert {tuple(set(each)) for each in is_near} == {(True,), (False,)}


def test_small_faces_are_found_in_a_large_picture(tmp_path):
    pixels = np.full((2160, 3840, 3), 110, np.uint8)
    pixels[900:1080, 1600:1920] = speaker(0, 0).clip(0, 255)
    assert len(analysed(written(tmp_path / "a.mp4", lambda _: pixels, 0.17))[1]) == 1


@pytest.mark.parametrize("lengths", [(9, 1, 9), (10, 2, 1, 3, 10), (8, 1, 1, 1, 1, 1, 8), (7, 2, 2, 2, 4, 3, 9)])
def test_shots_of_a_few_frames_are_each_found(lengths, tmp_path):
    shots = np.repeat(np.arange(len(lengths)), lengths)
    cuts, _ = analysed(written(tmp_path / "a.mp4", lambda time: backdrop(shots[round(time * RATE)]), len(shots) / RATE))
    assert np.multiply(cuts, RATE) == pytest.approx(np.cumsum(lengths[:-1]))


def test_a_whip_pan_is_no_run_of_cuts(tmp_path):
    def draw(time):
        return backdrop(3, 960)[:, round(np.interp(time * RATE, [6, 16], [0, 400])) :][:, :WIDTH]

    assert analysed(written(tmp_path / "a.mp4", draw, 2))[0] == ()
