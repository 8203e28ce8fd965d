import shutil
import subprocess
from functools import cache

import cv2
import numpy as np
import pytest

from benchmarks.forms import FORMS, H264, MPEG2, encode, ffmpeg
from castviewer import Session
from castviewer.common.boxes import WHOLE, Box
from castviewer.engine.chunks import plan_chunks, scan_chunk
from castviewer.video.film import open_video
from castviewer.video.reader import Reader

WIDTH, HEIGHT, RATE, CUT = 96, 54, 24, 37


@cache
def shown_by_ffmpeg(path, width=WIDTH, height=HEIGHT, frames=999):
    options = f"-frames:v {frames} -an -fps_mode passthrough -vf scale={width}:{height}:flags=area -pix_fmt bgr24"
    return np.frombuffer(ffmpeg("-i", path, options, "-f rawvideo -"), np.uint8).reshape(-1, height, width, 3)


def error(one, other):
    return np.abs(one.astype(float) - other).mean()


def displayed(picture, part=WHOLE):
    pixels = picture.display(round(2 * WIDTH / part.w), round(2 * HEIGHT / part.h))[..., :3]
    top = round(part.y * len(pixels))
    return cv2.resize(pixels[top : top + 2 * HEIGHT], (WIDTH, HEIGHT), interpolation=cv2.INTER_AREA)


def require_exact_seeks(video, count):
    with Reader(video) as reader:
        straight = [(picture.number, picture.grey(WHOLE, 64, 36)) for picture in reader.pictures()]
        assert [number for number, _ in straight] == list(range(video.frame_count))
        for frame in [video.frame_count - 1, 0, *np.random.default_rng(0).integers(video.frame_count, size=count)]:
            picture = reader.picture(frame)
            assert picture.number == frame and np.array_equal(picture.grey(WHOLE, 64, 36), straight[frame][1])
        assert not reader.damaged and not video.index.missing


@pytest.mark.parametrize("name", FORMS)
def test_every_form_shows_the_same_film_at_the_same_times(name, in_form, source):
    video, part, truth = open_video(in_form(name)), FORMS[name].picture, shown_by_ffmpeg(source)
    if name == "grey":
        truth = (truth @ [0.114, 0.587, 0.299])[..., None]
    assert video.duration == pytest.approx(4, abs=0.1)
    assert video.width * part.w / (video.height * part.h) == pytest.approx(16 / 9, rel=0.03)
    with Reader(video) as reader:
        for time in (0, (CUT - 1.5) / RATE, (CUT + 2.5) / RATE, 3.5):
            picture, expected = reader.picture(video.frame_at(time)), truth[int(time * RATE)]
            assert error(displayed(picture, part), expected) < 7
            assert error(picture.colour(part, WIDTH, HEIGHT), expected) < 8
    require_exact_seeks(video, 12)


@pytest.mark.parametrize("name", ["long-gop", "fixed-gop", "all-intra", "hevc", "vp9", "mpeg-2", "avi-h264", "hdr-pq"])
def test_a_cut_is_found_on_its_frame(name, in_form, no_faces):
    video = open_video(in_form(name))
    (chunk,) = plan_chunks(video)
    found = scan_chunk(video, chunk, no_faces, lambda _: None)
    assert found.cuts == [video.time_of(CUT)] and not found.unreadable


@pytest.mark.parametrize("name", ["rotated-90", "rotated-180", "rotated-270", "mirrored", "rotated-mirrored"])
def test_ffmpeg_turns_the_picture_the_same_way(name, in_form):
    with Reader(open_video(in_form(name))) as reader:
        assert error(displayed(reader.picture(0)), shown_by_ffmpeg(in_form(name), frames=1)[0]) < 4


def times_by_ffprobe(path):
    query = ["-v", "quiet", "-select_streams", "V:0", "-show_entries", "frame=best_effort_timestamp_time"]
    words = subprocess.check_output(["ffprobe", *query, "-of", "default=nw=1:nk=1", path], text=True).split()
    times = np.array([float(word) for word in words if word != "N/A"])
    return times - times[0]


@pytest.mark.parametrize("name", ["variable-rate", "29.97", "edit-list", "late-start", "no-first-keyframe", "mpeg-2"])
def test_times_are_those_of_ffprobe(name, in_form):
    expected = times_by_ffprobe(in_form(name))
    assert open_video(in_form(name)).index.times[: len(expected)] == pytest.approx(expected, abs=1e-3)


@pytest.mark.parametrize(
    ("name", "size", "frames", "duration"),
    [
        ("Sony_ILCE-7M3_A7M3_.mts", (1920, 1080), 13, 0.52),
        ("Turning_Lime.mkv", (640, 480), 26, 1.04),
        ("apple-prores-422-proxy.mov", (320, 240), 25, 1.0),
        ("bbb_176x144_128kbps_15fps_h263.3gp", (176, 144), 15, 1.0),
        ("bbb_2500ms.ts", (1920, 1080), 58, 2.5),
        ("bbb_800x640_768kbps_30fps_avc_2b_firstpts_10_sec.mp4", (1137, 640), 120, 4.0),
        ("cursed-vfr.mp4", (3026, 1386), 63, 8.73),
        ("delayed_start.mp4", (480, 320), 24, 0.96),
        ("dolbyVision-hdr.MOV", (720, 1280), 4, 0.13),
        ("dv-pal-interlaced.mov", (787, 576), 25, 1.0),
        ("goldeneye-vfr-drop3.mp4", (1280, 544), 160, 10.01),
        ("hdr10-av1.mp4", (720, 1280), 127, 4.24),
        ("issue-134-rotate.mp4", (544, 1280), 240, 10.01),
        ("no-initial-keyframe.ts", (626, 352), 15, 0.5),
        ("sample.avi", (960, 400), 96, 4.09),
        ("sample_android_slow_motion.mp4", (1280, 720), 7, 0.53),
        ("sar_2x1.mp4", (1280, 360), 150, 5.0),
        ("with-gps.mov", (320, 568), 120, 4.0),
        ("xdcam-hd-1080i50.mov", (1920, 1080), 25, 1.0),
    ],
)
def test_real_files_open_whole(shared, name, size, frames, duration):
    video = open_video(shared / "films" / "odd" / name)
    assert ((video.width, video.height), video.frame_count) == (size, frames)
    assert video.duration == pytest.approx(duration, abs=0.01)
    require_exact_seeks(video, 1)


@pytest.mark.parametrize("name", ["Sony_ILCE-7M3_A7M3_.mts", "xdcam-hd-1080i50.mov"])
def test_a_cameras_frames_before_its_first_keyframe_count_as_in_other_players(shared, name):
    path = shared / "films" / "odd" / name
    assert open_video(path).index.times == pytest.approx(times_by_ffprobe(path), abs=1e-3)


@pytest.mark.parametrize("codec", [MPEG2, f"{H264} -g 20 -x264-params open-gop=1:scenecut=0:b-adapt=0 -bf 2"])
def test_frames_that_need_a_lost_keyframe_do_not_count(codec, source, tmp_path):
    encode(codec, source, path := tmp_path / "a.ts")
    path.write_bytes(path.read_bytes()[188 * 30 :])
    require_exact_seeks(open_video(path), 3)


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("packed.avi", "-c:v libxvid -bf 2 -q:v 3"),
        ("open-gop.avi", f"{H264} -g 20 -x264-params open-gop=1"),
        ("open-gop.ts", f"{H264} -g 20 -x264-params open-gop=1"),
        ("intra-refresh.ts", f"{H264} -g 20 -x264-params intra-refresh=1"),
    ],
)
def test_seeks_are_exact_where_a_keyframe_is_no_clean_start(name, options, source, tmp_path):
    encode(options, source, tmp_path / name)
    require_exact_seeks(open_video(tmp_path / name), 60)
    with Reader(open_video(tmp_path / name), threads=2) as reader:
        for frame in CUT, CUT - 1:
            assert error(displayed(reader.picture(frame)), shown_by_ffmpeg(source)[frame]) < 7


@pytest.mark.parametrize("matrix", ["ycgco", "bt2020c", "ictcp"])
def test_a_colour_matrix_that_the_scaler_lacks_still_shows(matrix, source, tmp_path):
    encode(f"{H264} -frames:v 2 -colorspace {matrix}", source, tmp_path / "tagged.mp4")
    with Reader(open_video(tmp_path / "tagged.mp4")) as reader:
        assert error(displayed(reader.picture(0)), shown_by_ffmpeg(source)[0]) < 7


@pytest.mark.parametrize(("timing", "rate"), [("N*33+random(0)*6", 30), ("N", 1000)])
def test_a_browsers_recording_has_the_rate_of_its_frames_not_of_its_clock(timing, rate, source, tmp_path):
    stamps = f"-vf settb=1/1000,setpts={timing} -fps_mode passthrough -enc_time_base 1:1000 -r 1000 -live 1"
    encode(f"-c:v libvpx -deadline realtime {stamps}", source, tmp_path / "call.webm")
    assert open_video(tmp_path / "call.webm").rate == rate


def test_an_interlaced_picture_is_shown_without_combing(source, tmp_path):
    fields = "-vf format=gray,geq=if(mod(Y\\,2)\\,200\\,60),setfield=tff,format=yuv420p -frames:v 2 -flags +ildct+ilme"
    encode(f"{fields} {H264}", source, tmp_path / "combed.mkv")
    with Reader(open_video(tmp_path / "combed.mkv")) as reader:
        picture = reader.picture(0)
        assert picture.display(192, 108)[..., 1].std() < 4 and picture.grey(WHOLE, 192, 108).std() < 4


def test_a_picture_that_changes_shape_is_fitted_and_not_stretched(source, tmp_path):
    square = ffmpeg("-i", source, "-vf crop=108:108 -t 1", H264, "-f mpegts -")
    (tmp_path / "both.ts").write_bytes(ffmpeg("-i", source, "-t 1", H264, "-f mpegts -") + square)
    expected = shown_by_ffmpeg(source)[0][:, 22:74]
    with Reader(open_video(tmp_path / "both.ts")) as reader:
        picture = reader.picture(RATE)
        assert error(displayed(picture)[:, 22:74], expected) < 5 and displayed(picture)[:, :20].max() == 0
        assert error(picture.colour(Box(22 / 96, 0, 52 / 96, 1), 52, HEIGHT), expected) < 6


@pytest.mark.parametrize("name", ["a film.mp4", "Amélie 東京.mp4", "100%d #1?.mp4", "http:take.mp4", "-.mp4", "pipe:0"])
def test_any_file_name_will_do(name, source, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copy(source, name)
    with Session("p.cast", create=True) as session, Reader(session.video(session.add_film(name))) as reader:
        assert reader.picture(50).number == 50 and session.cast.films[1].path.samefile(name)
