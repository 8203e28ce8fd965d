import json
import re
from io import BytesIO

import av
import pytest

from benchmarks.forms import H264, encode, ffmpeg
from castviewer import CastviewerError, Job, Session
from castviewer.engine.chunks import plan_chunks, scan_chunk
from castviewer.video.film import open_video
from castviewer.video.reader import Reader

KINDS = {
    "a.mp4": f"{H264} -movflags faststart",
    "fragments.mp4": f"{H264} -g 12 -movflags frag_keyframe+empty_moov",
    "a.mkv": f"{H264} -g 12 -cluster_time_limit 300",
    "a.ts": H264,
    "a.avi": "-c:v mpeg4 -q:v 2",
    "a.wmv": "-c:v wmv2 -q:v 2",
    "a.mxf": "-c:v mpeg2video -q:v 2 -ar 48000",
    "a.mpg": "-c:v mpeg2video -q:v 2",
    "a.vob": "-c:v mpeg2video -q:v 2 -bf 2",
    "a.ogv": "-c:v libtheora -q:v 8 -c:a libvorbis -page_duration 40000",
    "live.mkv": f"{H264} -g 12 -cluster_time_limit 300 -live 1",
}


@pytest.fixture(scope="module")
def whole(in_kinds):
    """Each kind's bytes. The sound outlasts the picture, which is no damage."""
    return in_kinds(KINDS, "anullsrc=cl=mono:d=5.5 -b:a 32k")


def unreadable(path, no_faces):
    video = open_video(path)
    chunks = [scan_chunk(video, chunk, no_faces, lambda _: None) for chunk in plan_chunks(video)]
    with Reader(video) as reader:
        assert all(reader.picture(frame).display(32, 18).shape for frame in range(0, video.frame_count, 7))
    return video, [span for chunk in chunks for span in chunk.unreadable]


def place(path, frame):
    """A byte in the middle of that frame's packet."""
    with av.open(path) as container:
        packets = [packet for packet in container.demux(video=0) if packet.size]
    return next(packet.pos + packet.size // 2 for packet in packets[frame:] if packet.pos) | 1


@pytest.mark.parametrize("name", KINDS)
def test_a_whole_film_is_not_called_damaged(name, whole, no_faces):
    assert unreadable(whole / name, no_faces)[1] == []


@pytest.mark.parametrize("name", ["a.mkv", "a.ts", "a.wmv", "a.vob", "a.ogv"])
def test_held_frames_are_no_damage(name, source, tmp_path, no_faces):
    held = "-vf select=lt(mod(n\\,48)\\,12) -fps_mode vfr"
    ffmpeg("-i", source, "-f lavfi -i sine=d=4", held, KINDS[name], tmp_path / name)
    assert unreadable(tmp_path / name, no_faces)[1] == []


@pytest.mark.parametrize("frame", [48, 92])
@pytest.mark.parametrize("name", KINDS)
def test_a_film_cut_short_gives_what_is_left_and_says_so(name, frame, whole, tmp_path, no_faces):
    (tmp_path / name).write_bytes((whole / name).read_bytes()[: place(whole / name, frame)])
    video, spans = unreadable(tmp_path / name, no_faces)
    assert video.duration == pytest.approx(frame / 24, abs=0.25)
    assert spans and spans[0][0] == pytest.approx(video.duration, abs=0.3)


@pytest.mark.parametrize("name", KINDS)
def test_a_hole_in_the_middle_is_named_and_the_rest_is_read(name, whole, tmp_path, no_faces):
    content, (first, stop) = bytearray((whole / name).read_bytes()), (place(whole / name, at) for at in (40, 58))
    content[first:stop] = bytes(stop - first)
    (tmp_path / name).write_bytes(content)
    video, spans = unreadable(tmp_path / name, no_faces)
    assert video.frame_count > 60
    assert any(start < 2.5 and end > 1.6 for start, end in spans) and spans[0][0] > 1


@pytest.mark.parametrize("codec", ["-c:v mpeg4 -q:v 2", f"{H264} -g 12"])
def test_what_follows_a_hole_in_an_avi_keeps_its_time(codec, source, tmp_path, no_faces):
    encode(codec, source, path := tmp_path / "a.avi")
    content, (first, stop) = bytearray(path.read_bytes()), (place(path, at) for at in (13, 22))
    content[first:stop] = bytes(stop - first)
    path.write_bytes(content)
    video, spans = unreadable(path, no_faces)
    assert video.duration == pytest.approx(4, abs=0.05) and all(0.3 < start < end < 1.3 for start, end in spans)
    assert spans and scan_chunk(video, *plan_chunks(video), no_faces, lambda _: None).cuts[-1] == pytest.approx(37 / 24)


def test_a_hole_in_an_avi_without_an_index_is_timed_by_its_size(source, tmp_path, no_faces):
    encode("-c:v huffyuv", source, path := tmp_path / "a.avi")
    content, (first, stop) = bytearray(path.read_bytes()), (place(path, at) for at in (30, 54))
    content[first:stop] = bytes(stop - first)
    path.write_bytes(content[: content.rfind(b"idx1")])
    video, spans = unreadable(path, no_faces)
    assert video.duration == pytest.approx(4, abs=0.2)
    assert spans[0] == pytest.approx((30 / 24, 55 / 24), abs=0.2)


def test_fragments_after_several_holes_keep_their_times(whole, tmp_path, no_faces):
    content = bytearray((whole / "fragments.mp4").read_bytes())
    tables = [found.start() for found in re.finditer(b"moof", content)]
    for first, stop in ((tables[2] - 4, tables[2] + 4), (tables[5] + 30, tables[6] - 50)):
        content[first:stop] = bytes(stop - first)
    (tmp_path / "a.mp4").write_bytes(content)
    video, spans = unreadable(tmp_path / "a.mp4", no_faces)
    index = open_video(whole / "fragments.mp4").index
    times, (a, b, c, d) = index.times.tolist(), (index.keyframes[at].frame for at in (2, 3, 5, 6))
    assert video.index.times.tolist() == times[:a] + times[b:c] + times[d:]
    assert spans and video.index.missing == [
        pytest.approx((times[a - 1], times[b])),
        pytest.approx((times[c - 1], times[d])),
    ]


def test_a_gif_cut_short_says_so(source, tmp_path, no_faces):
    encode("-t 1", source, path := tmp_path / "a.gif")
    assert not unreadable(path, no_faces)[1]
    (tmp_path / "half.gif").write_bytes(path.read_bytes()[: place(path, 12)])
    assert unreadable(tmp_path / "half.gif", no_faces)[1]


@pytest.mark.parametrize("name", KINDS)
def test_a_download_that_left_the_end_blank_is_not_complete(name, whole, tmp_path, no_faces):
    content = (whole / name).read_bytes()
    (tmp_path / name).write_bytes(content[: place(whole / name, 30)].ljust(len(content), b"\0"))
    assert any(start < 1.6 and end > 1 for start, end in unreadable(tmp_path / name, no_faces)[1])


def test_one_wrong_stamp_in_a_broadcast_does_not_lengthen_it(whole, tmp_path):
    ffmpeg("-i", whole / "a.ts", "-c copy -bsf:v setts=pts=PTS+eq(N\\,40)*3000/TB:dts=DTS", tmp_path / "a.ts")
    assert open_video(tmp_path / "a.ts").duration == pytest.approx(4, abs=0.05)


def test_a_damaged_film_is_never_complete(whole, tmp_path):
    (tmp_path / "a.mkv").write_bytes((whole / "a.mkv").read_bytes()[: place(whole / "a.mkv", 48)])
    with Session(tmp_path / "a.cast", create=True) as session:
        session.add_film(tmp_path / "a.mkv")
        for job in Job(), Job():  # also when nothing is left to scan
            session.analyze("none", job)
            assert job.notices == ["a.mkv is damaged or cut short: 2.0–4.0 s could not be read."]
        session.export("json", output := BytesIO())
    (film,) = json.loads(output.getvalue())["films"]
    assert film["complete"] is False and film["unreadable"] == [pytest.approx([2, 4], abs=0.1)]


@pytest.mark.parametrize(
    ("name", "content", "words"),
    [
        ("A001.braw", b"x" * 99, "A001.braw is Blackmagic RAW.*proxy"),
        ("A001.R3D", b"x" * 99, "A001.R3D is REDCODE RAW.*proxy"),
        ("empty.mp4", b"", "empty.mp4 is empty"),
        ("notes.txt", b"Some notes.\n" * 500, "notes.txt is not a film"),
        ("noise.mp4", bytes(range(256)) * 99, "noise.mp4 is not a film"),
    ],
)
def test_what_is_no_film_is_refused_by_name(name, content, words, tmp_path):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(CastviewerError, match=words):
        open_video(tmp_path / name)


def test_a_recording_that_stopped_before_its_index_is_called_cut_short(source, tmp_path):
    (tmp_path / "a.mp4").write_bytes(source.read_bytes()[:9999])
    with pytest.raises(CastviewerError, match=r"a\.mp4 is cut short"):
        open_video(tmp_path / "a.mp4")


@pytest.mark.parametrize("tag", [b"brxq", b"aprn"])
def test_an_unknown_codec_in_a_known_container_gets_the_advice_too(tag, source, tmp_path):
    encode("-c:v prores -frames:v 3", source, path := tmp_path / "raw.mov")
    path.write_bytes(path.read_bytes().replace(b"apcn", tag))
    with pytest.raises(CastviewerError, match=r"raw\.mov .* proxy"):
        open_video(path)
