import pytest

from benchmarks.forms import H264, ffmpeg
from castviewer.video.film import open_video, read_clip

OPEN_GOP = "-c:v mpeg2video -g 12 -bf 2 -sc_threshold 1000000000"


def made(path, rate, options, size="64x36", frames=6):
    ffmpeg(f"-f lavfi -i testsrc2=size={size}:rate={rate} -frames:v {frames}", options, path)
    return path


def timecode(path):
    return read_clip(open_video(path)).timecode


@pytest.mark.parametrize(
    ("rate", "track_rate", "stored", "right"),
    [
        ("50", "25", "10:00:00:20", "10:00:00:40"),
        ("50", "25", "00:00:00:07", "00:00:00:14"),
        ("60000/1001", "30000/1001", "01:01:00;02", "01:01:00;04"),
        ("120", "30", "01:00:00:29", "01:00:00:116"),
        ("50", "50", "10:00:00:20", "10:00:00:20"),
    ],
)
def test_a_timecode_track_is_counted_at_the_pictures_rate(source, tmp_path, rate, track_rate, stored, right):
    picture = made(tmp_path / "picture.mov", rate, H264)
    track = made(tmp_path / "track.mov", track_rate, f"{H264} -timecode {stored}")
    ffmpeg("-i", picture, "-i", track, "-map 0:v -map 1:d -c copy -map_metadata -1 -write_tmcd 0", tmp_path / "a.mov")
    content = bytearray((tmp_path / "a.mov").read_bytes())
    content[content.index(b"tmcd", content.rindex(b"stsd")) + 19] = ";" in stored  # copying loses the drop-frame flag
    (tmp_path / "a.mov").write_bytes(content)
    assert timecode(tmp_path / "a.mov") == right


def test_so_is_that_of_mxf(source, tmp_path):
    path = made(tmp_path / "a.mxf", 50, "-c:v mpeg2video -timecode 00:00:00:20")
    assert timecode(path) == "00:00:00:20"
    path.write_bytes(path.read_bytes().replace(b"\x15\x02\x00\x02\x00\x32", b"\x15\x02\x00\x02\x00\x19"))
    assert timecode(path) == "00:00:00:40"


@pytest.mark.parametrize("suffix", [".dv", ".avi", ".mov"])
@pytest.mark.parametrize(
    ("rate", "size", "pixels", "stored"),
    [("25", "720x576", "yuv420p", "12:34:56:21"), ("30000/1001", "720x480", "yuv411p", "12:34:56;21")],
)
def test_a_tapes_timecode_is_read_from_inside_dv(source, tmp_path, suffix, rate, size, pixels, stored):
    tape = made(tmp_path / "tape.dv", rate, f"-pix_fmt {pixels} -timecode {stored}", size, frames=2)
    ffmpeg("-i", tape, f"-c copy -map_metadata {-(suffix != '.dv')}", path := tmp_path / f"a{suffix}")
    assert timecode(path) == stored


@pytest.mark.parametrize("suffix", [".mpg", ".ts", ".m2v"])
def test_a_timecode_is_read_from_inside_mpeg_2(source, tmp_path, suffix):
    assert timecode(made(tmp_path / f"a{suffix}", 25, f"{OPEN_GOP} -gop_timecode 09:59:58:10")) == "09:59:58:10"


@pytest.mark.parametrize(
    ("rate", "stored", "right"), [("25", "09:59:59:14", "10:00:00:01"), ("30000/1001", "01:00:59;19", "01:01:00;03")]
)
def test_in_a_recording_that_lost_its_start_it_is_that_of_the_first_frame_shown(source, tmp_path, rate, stored, right):
    whole = made(tmp_path / "whole.m2v", rate, f"{OPEN_GOP} -gop_timecode {stored}", frames=30).read_bytes()
    (tmp_path / "a.m2v").write_bytes(whole[whole.index(b"\0\0\1\xb3", 4) :])
    assert timecode(tmp_path / "a.m2v") == right
