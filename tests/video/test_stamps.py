import re

import av
import numpy as np
import pytest

from benchmarks.forms import H264, HEVC, encode, ffmpeg
from castviewer.common.boxes import WHOLE
from castviewer.video.film import open_video
from castviewer.video.reader import Reader

VP8 = "-c:v libvpx -deadline realtime -g 12 -cluster_time_limit 300"
KINDS = {
    "a.flv": f"{H264} -g 12",
    "a.webm": VP8,
    "live.webm": f"{VP8} -live 1",
    "a.mkv": f"{H264} -g 12 -cluster_time_limit 300 -write_crc32 0",
    "a.mp4": f"{H264} -g 12 -movflags frag_keyframe+empty_moov",
    "a.ts": H264,
}


@pytest.fixture(scope="module")
def whole(in_kinds):
    return in_kinds(KINDS, "sine=d=4:r=48000")


def packet(number, byte):
    def place(path):
        with av.open(path) as container:
            return [each.pos for each in container.demux(video=0) if each.size][number] + byte

    return place


def after(pattern, number, byte=0):
    return lambda path: list(re.finditer(pattern, path.read_bytes(), re.DOTALL))[number].end() + byte


CLUSTER = rb"\x1f\x43\xb6\x75.{1,8}?\xe7\x82"
FRAGMENT = rb"tfhd.{7}\x01.{1,40}?tfdt"


def pictures(path):
    with Reader(open_video(path)) as reader:
        return np.array([picture.grey(WHOLE, 32, 18) for picture in reader.pictures()])


@pytest.mark.parametrize(
    ("name", "place", "bit"),
    [
        *(("a.flv", packet(number, 4), 0x20) for number in (0, 40, -1)),  # when it is decoded
        *(("a.flv", packet(number, 13), 0x20) for number in (40, -1)),  # when it is shown
        ("a.flv", packet(40, 7), 0x80),
        *((name, after(CLUSTER, 3), 0x80) for name in ("a.webm", "live.webm", "a.mkv")),
        ("a.webm", after(CLUSTER, -1), 0x80),
        ("live.webm", packet(40, 1), 0x10),
        *(("a.mp4", after(FRAGMENT, number, byte), 1) for number in (0, 3, -1) for byte in (6, 8)),
        ("a.ts", after(rb"\x00\x00\x01\xe0..\x80\xc0\x0a", 30, 7), 0x10),
    ],
)
def test_a_damaged_stamp_changes_neither_the_length_nor_the_pictures(name, place, bit, whole, tmp_path):
    content = bytearray((whole / name).read_bytes())
    content[place(whole / name)] ^= bit
    (tmp_path / name).write_bytes(content)
    video, truth = open_video(tmp_path / name), open_video(whole / name)
    assert video.index.times == pytest.approx(truth.index.times, abs=0.15)
    assert video.duration == pytest.approx(4, abs=0.15)
    assert (pictures(tmp_path / name) != pictures(whole / name)).any(axis=(1, 2)).sum() <= 4  # out of turn


@pytest.mark.parametrize("name", ["a.flv", "live.webm", "a.mkv", "a.mp4"])
@pytest.mark.parametrize("held", [30, 94])
def test_a_frame_that_is_really_held_stays_held(name, held, source, tmp_path):
    encode(f"-vf setpts=PTS+gt(N\\,{held})*60/TB -fps_mode passthrough {KINDS[name]}", source, tmp_path / name)
    expected = np.arange(96) / 24 + 60 * (np.arange(96) > held)
    assert open_video(tmp_path / name).index.times == pytest.approx(expected, abs=0.002)


@pytest.mark.parametrize("codec", [H264, f"{H264} -g 20 -x264-params open-gop=1", HEVC])
def test_frames_without_stamps_keep_their_order(codec, source, tmp_path):
    encode(f"{codec} -crf 30", source, tmp_path / "stamped.ts")
    ffmpeg("-i", tmp_path / "stamped.ts", "-c copy", path := tmp_path / "a.mpg")
    video, truth = open_video(path), pictures(tmp_path / "stamped.ts")
    assert video.index.times == pytest.approx(np.arange(96) / 24, abs=0.05)
    with Reader(video) as reader:
        for frame in np.random.default_rng(0).permutation(96):
            assert np.array_equal(reader.picture(frame).grey(WHOLE, 32, 18), truth[frame])
