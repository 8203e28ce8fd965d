"""Folders as cameras and discs write them."""

import shutil
import struct

import numpy as np
import pytest

from benchmarks.forms import ffmpeg
from castviewer.api import Excerpt, Job, Query, Session
from castviewer.engine.films.files import film_files
from castviewer.video.clip import Framing
from castviewer.video.film import open_video
from castviewer.video.reader import Reader

pytestmark = pytest.mark.skipif(not shutil.which("ffmpeg"), reason="needs the ffmpeg program")
PICTURE, SOUND = "-f lavfi -i testsrc2=s=128x72:d=2", "-f lavfi -i sine=d=2:r=48000"


@pytest.fixture(scope="module")
def made(tmp_path_factory):
    """The bytes of a clip, its proxy, and other files."""
    folder = tmp_path_factory.mktemp("made")
    outputs = {
        "clip": "-f mp4",
        "proxy": "-s 64x36 -f mp4",
        "shorter": "-s 64x36 -t 1 -f mp4",
        "other": "-vf scale=64:36,negate -f mp4",
        "ps": "-c:v mpeg2video -q:v 2 -bf 2 -c:a ac3 -f dvd",
        "ts": "-c:v libx264 -preset veryfast -c:a ac3 -mpegts_m2ts_mode 1 -f mpegts",
        "avi": "-f avi",
        "still": "-frames:v 1 -an -c:v mpeg2video -f mpegts",
        "sound": "-vn -f mxf_opatom",
    }
    ffmpeg(PICTURE, SOUND, *(each for name, options in outputs.items() for each in (options, folder / name)))
    return {name: (folder / name).read_bytes() for name in outputs} | {"text": b"module words\n" * 200}


@pytest.fixture
def listed(made, tmp_path):
    """Fills a folder from {path: kind or bytes}. Gives the films found in it, and the notices."""

    def fill(files):
        for name, content in files.items():
            (path := tmp_path / "card" / name).parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(made.get(content, content))
        films = film_files([tmp_path / "card"], job := Job())
        assert film_files(films, again := Job()) == films
        assert not again.notices
        return [path.relative_to(tmp_path / "card").as_posix() for path in films], " ".join(job.notices)

    return fill


@pytest.mark.parametrize(
    ("original", "proxy"),
    [
        ("M4ROOT/CLIP/C0001.MP4", "M4ROOT/SUB/C0001S03.MP4"),
        ("A001.mov", "Proxy/A001.mp4"),
        ("day 1/a.mov", "Proxies/day 1/a_Proxy.mov"),
        ("a.MOV", "Proxy/a.MOV.mp4"),
        ("a.mov", "a-proxy-720p.mov"),
        ("A001C001_CANON.MXF", "A001C001_CANON_P.MP4"),
        ("CONTENTS/VIDEO/0001AB.MXF", "CONTENTS/PROXY/0001AB.MP4"),
        ("GX010123.MP4", "GL010123.LRV"),
        ("DJI_0001.MP4", "DJI_0001.LRF"),
        ("VID_20240101_120000_00_001.insv", "LRV_20240101_120000_11_001.lrv"),
        ("a.mov", "a.mp4"),
    ],
)
def test_a_proxy_is_passed_over_if_its_original_is_there(listed, original, proxy):
    assert listed({proxy: "proxy"}) == ([proxy], "")
    assert listed({original: "clip"}) == ([original], f"Passed over as proxies or copies: {proxy.split('/')[-1]}.")


@pytest.mark.parametrize("content", ["shorter", "other"])
@pytest.mark.parametrize("name", ["Sub/a.mp4", "a.mov"])
def test_a_name_alone_makes_no_proxy(listed, name, content):
    assert len(listed({"a.mp4": "clip", name: content})[0]) == 2


def test_a_proxy_stands_in_for_an_original_that_cannot_be_decoded(listed):
    films, notices = listed({"a.braw": b"raw", "Proxy/a.mp4": "proxy", "b.mp4": b"damaged", "Proxy/b.mp4": "proxy"})
    assert (films, notices) == (
        ["b.mp4", "Proxy/a.mp4", "Proxy/b.mp4"],
        "Passed over as camera raw, whose proxies are used: a.braw.",
    )


def test_a_film_is_found_under_any_suffix_and_nothing_else_is(listed):
    films = {"a.MOD": "ps", "b.TOD": "ts", "c.divx": "avi", "d.rec": "ts", "e.DAT": "ps", "f": "clip", "g.360": "clip"}
    films["z.ts"] = bytes(2_000_000)  # damaged, which adding it will say
    others = {"go.mod": "text", "app.ts": "text", "notes.dat": "text", "h.mp4.part": "clip", "i.bin": "still"}
    assert listed(films | others) == (list(films), "")


def test_menus_and_sound_are_passed_over_by_name(listed):
    dvd = {"VIDEO_TS.VOB": "ps", "VTS_01_0.VOB": "ps", "VTS_01_1.VOB": "ps"}
    assert listed(dvd | {"BDMV/STREAM/00001.m2ts": "still", "AUDIO/0001AB00.MXF": "sound"}) == (
        ["VTS_01_1.VOB"],
        "Passed over as sound or stills, with no moving picture: 0001AB00.MXF, 00001.m2ts."
        " Passed over as disc menus: VIDEO_TS.VOB, VTS_01_0.VOB.",
    )


def playlist(clips, buttons="", seconds=2):
    items = [struct.pack(">H5s4s3xII12x", 32, clip.encode(), b"M2TS", 0, seconds * 45_000) for clip in clips]
    paths = [struct.pack(">IxB3xBH5s4s19x", 36, 3, 1, 28, buttons.encode(), b"M2TS")] if buttons else []
    body = struct.pack(">2xHH", len(items), len(paths)) + b"".join(items + paths)
    return b"MPLS0200" + struct.pack(">I46xI", 58, len(body)) + body


def buttons(pop_up):
    segment = b"\x18" + bytes(14) + bytes([0xC0 if pop_up else 0])
    return (bytes(4) + b"G\x54\0\x10\0\0\1\xbd\0\x60\x85\xc0\x0a" + bytes(10) + segment).ljust(192, b"\xff")


def test_a_blu_rays_moving_menus_are_passed_over(listed, made):
    clips = dict.fromkeys(range(1, 9), "ts") | {3: buttons(False) + made["ts"], 20: buttons(True), 21: buttons(False)}
    playlists = [
        playlist(["00001"], buttons="00020"),  # a short film with a pop-up menu
        playlist(["00002"] * 50 + ["00001"]),  # a loop
        playlist(["00003"]),
        playlist(["00004"], buttons="00021"),
        playlist(["00005"], buttons="00021", seconds=5000),  # a feature
        playlist(["00006", "00007", "00006"]),
        playlist(["00008"] * 50)[:200],
    ]
    files = {f"BDMV/STREAM/{number:05}.m2ts": content for number, content in clips.items()}
    films, notices = listed(files | {f"BDMV/PLAYLIST/{at:05}.mpls": each for at, each in enumerate(playlists)})
    assert films == [f"BDMV/STREAM/{number:05}.m2ts" for number in (1, 5, 6, 7, 8)]
    assert notices == "Passed over as disc menus: 00002.m2ts, 00003.m2ts, 00004.m2ts and 2 more."


@pytest.mark.parametrize(
    ("kind", "unit", "names"),
    [
        ("ps", 2048, "VTS_01_1.VOB VTS_01_2.VOB VTS_01_3.VOB"),
        ("ps", 2048, "MOV008.MOD MOV009.MOD MOV010.MOD"),
        ("ts", 192, "00000.MTS 00001.MTS 00002.MTS"),
        ("ts", 1, "news-1.ts news-2.ts news-3.ts"),
        ("ts", 192, "news.ts news.ts.001 news.ts.002"),
        ("avi", 1, "a.avi.001 a.avi.002 a.avi.003"),
    ],
)
def test_a_recording_in_parts_is_one_whole_film(listed, made, tmp_path, kind, unit, names):
    first = names.split()[0]
    third = len(made[kind]) // 3 // unit * unit
    parts = made[kind][:third], made[kind][third : 2 * third], made[kind][2 * third :]
    films, notices = listed(dict(zip(names.split(), parts, strict=True)))
    assert films == [first]
    assert "Passed over" not in notices
    (tmp_path / "whole").write_bytes(made[kind])
    joined, whole = open_video(tmp_path / "card" / first, Framing(is_joined=True)), open_video(tmp_path / "whole")
    assert (joined.frame_count, joined.duration, joined.index.missing) == (whole.frame_count, whole.duration, [])
    with Reader(joined) as one, Reader(whole) as other:
        for frame in (49, 17, 33, 34):
            assert np.array_equal(one.picture(frame).display(128, 72), other.picture(frame).display(128, 72))


def test_takes_and_chapters_that_play_alone_stay_apart_and_in_order(listed):
    going_on = ffmpeg(PICTURE, "-output_ts_offset 2.1 -c:v libx264 -preset veryfast -f mpegts -")
    takes = {"00000.MTS": "ts", "00001.MTS": going_on, "00002.MTS": "ts"}
    chapters = dict.fromkeys(["GH010007.MP4", "GH020007.MP4", "GH010008.MP4"], "clip")
    assert listed(takes | chapters) == ([*takes, *chapters], "")


def test_a_reel_is_not_counted_with_its_films(listed, tmp_path):
    listed({"a.mp4": "clip"})
    with Session(tmp_path / "card/card.cast", create=True) as session:
        session.films.add([tmp_path / "card"])
        session.export("mp4", tmp_path / "card/best.mp4", shots=Query(excerpts=[Excerpt(1, 0, 0.5)]))
        assert listed({}) == (["a.mp4"], "Passed over as reels that castviewer made: best.mp4.")
