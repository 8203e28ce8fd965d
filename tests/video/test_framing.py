"""Which picture in a file is the film."""

import json
import sqlite3
from contextlib import closing

import numpy as np
import pytest

import castviewer
from benchmarks.forms import H264, encode, ffmpeg
from castviewer import api
from castviewer.common.boxes import WHOLE
from castviewer.engine.films.framing import framed_video
from castviewer.video.clip import AS_PLAYED
from castviewer.video.reader import Reader

SIDE_BY_SIDE, ONE_ABOVE = "-vf split[a][b];[b]negate[b];[a][b]hstack", "-vf split[a][b];[b]negate[b];[a][b]vstack"
FORMS = {
    "clockwise.mp4": "-vf transpose=1",
    "anticlockwise.mp4": "-vf transpose=2",
    "upside-down.mp4": "-vf hflip,vflip",
    "side-by-side.mkv": f"{SIDE_BY_SIDE} -metadata:s:v stereo_mode=left_right",
    "one-above.mkv": f"{ONE_ABOVE} -metadata:s:v stereo_mode=top_bottom",
    "squeezed-across.mp4": f"{SIDE_BY_SIDE},scale=192:108,setsar=1 -x264-params frame-packing=3",
    "squeezed-down.mp4": f"{ONE_ABOVE},scale=192:108,setsar=1 -x264-params frame-packing=4",
}


def pictures(video):
    with Reader(video) as reader:
        picture = reader.picture(10)
        return np.array([picture.display(96, 54)[..., :3], picture.colour(WHOLE, 96, 54)], float)


def require_the_source(path, source):
    with api.open_films([path], path.with_suffix(".cast")) as session:
        film, video = session.cast.films[1], session.video(1)
    assert (film.width, film.height) == (video.width, video.height) == (192, 108) and video.frame_count == 96
    assert np.abs(pictures(video) - pictures(framed_video(source))).mean() < 4


@pytest.mark.parametrize("name", FORMS)
def test_turned_and_3d_films_are_shown_as_the_plain_one(name, source, tmp_path):
    encode(f"{H264} {FORMS[name]}", source, tmp_path / name)
    require_the_source(tmp_path / name, source)


@pytest.mark.parametrize(("name", "stills"), [("a.mp4", "fps=1"), ("a.mkv", "fps=1"), ("a.mov", "trim=end_frame=1")])
def test_a_larger_track_of_stills_is_not_the_film(name, stills, source, tmp_path):
    encode(f"-vf {stills},scale=384:216 {H264}", source, tmp_path / "stills.mp4")
    both = "-map 0 -map 1 -c copy -disposition:v:0 default -disposition:v:1 0"
    ffmpeg("-i", tmp_path / "stills.mp4", "-i", source, both, tmp_path / name)
    require_the_source(tmp_path / name, source)


@pytest.mark.parametrize(
    "options",
    [
        "-vf crop=60:108",
        "-vf geq=random(1)*255:128:128",
        "-vf rotate=PI:enable=gte(t\\,2.5)",
        "-filter_complex [0]split[a][b];[b]fps=96,scale=96:54[b] -map [a] -map [b]",
    ],
    ids=["portrait", "no faces", "a headstand", "a faster second stream"],
)
def test_other_films_stay_as_they_are(options, source, tmp_path):
    encode(f"{options} {H264}", source, tmp_path / "a.mp4")
    assert framed_video(tmp_path / "a.mp4").framing == AS_PLAYED


def test_a_turned_film_gives_a_notice_and_the_cast_of_the_upright_one(source, tmp_path):
    encode(f"{H264} {FORMS['clockwise.mp4']}", source, tmp_path / "a.mp4")
    job = castviewer.Job()
    turned = castviewer.analyze(tmp_path / "a.mp4", models="none", job=job)
    upright = castviewer.analyze(source, project=tmp_path / "upright.cast", models="none")
    assert len(upright.people) == 2 and any("a.mp4 was filmed sideways" in notice for notice in job.notices)
    assert [each.screen_time for each in turned.people] == [each.screen_time for each in upright.people]


def test_a_project_from_before_keeps_the_picture_that_its_boxes_are_in(source, tmp_path):
    encode(f"{H264} {FORMS['side-by-side.mkv']}", source, film := tmp_path / "a.mkv")
    api.open_films([film], project := tmp_path / "a.cast").close()
    with closing(sqlite3.connect(project)) as database, database:
        clip = json.dumps({"rate": "24", "timecode": "", "sounds": []})
        database.execute("UPDATE films SET clip = ?, width = 384", [clip])
    with api.open_films([film], project) as session:
        assert session.video(1).width == session.cast.films[1].width == 384
