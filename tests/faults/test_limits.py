import os
import struct
import zlib
from pathlib import Path
from types import SimpleNamespace
from weakref import WeakSet

import av
import cv2
import numpy as np
import pytest

import castviewer
from benchmarks.forms import ffmpeg
from castviewer import CastviewerError, Session
from castviewer.common.boxes import Box
from castviewer.engine import chunks
from castviewer.faces.detector import Detection
from castviewer.faces.models import Models, load_models
from castviewer.faces.photos import read_photo
from castviewer.faces.tracker import ShotTracker
from castviewer.project.credits import parse_credits, read_list
from castviewer.video.film import open_video
from tests.two_people import PORTRAITS, cutout

pytestmark = pytest.mark.skipif(not Path("/proc/self/statm").exists(), reason="caps memory as Linux does")


@pytest.fixture
def capped(child):
    """Runs a function with only so much more memory, and so much of the processor."""

    def run(work, megabytes=700, seconds=10):
        def within_caps():
            import resource

            in_use = int(Path("/proc/self/statm").read_text().split()[0]) * resource.getpagesize()
            resource.setrlimit(resource.RLIMIT_AS, (in_use + megabytes * 2**20,) * 2)
            resource.setrlimit(resource.RLIMIT_CPU, (seconds, seconds))
            return work()

        return child(within_caps).result()

    return run


def write_film(path, pictures, seconds_apart=0.2, codec="libx264"):
    with av.open(path, "w") as container:
        height, width = pictures[0].shape[:2]
        options = {"preset": "ultrafast", "g": "9999"} if codec == "libx264" else {}
        stream = container.add_stream(codec, 5, options, width=width, height=height)
        for number, pixels in enumerate(pictures):
            frame = av.VideoFrame.from_ndarray(pixels, "bgr24")
            frame.pts = round(number * 5 * seconds_apart)
            container.mux(stream.encode(frame))
        container.mux(stream.encode())
    return path


def wide_film(folder):
    open_video(write_film(folder / "wide.mkv", [np.zeros((16, 16_400, 3), np.uint8)] * 2, codec="ffv1"))


def vast_film(folder):
    (folder / "vast.y4m").write_bytes(b"YUV4MPEG2 W14000 H14000 F25:1\nFRAME\n" + bytes(999))
    open_video(folder / "vast.y4m")


def long_film(folder):
    open_video(write_film(folder / "long.mkv", [np.zeros((16, 16, 3), np.uint8)] * 3, seconds_apart=25 * 3600))


def vast_photo(folder):
    parts = [b"IHDR" + struct.pack(">2I5B", 60_000, 60_000, 8, 2, 0, 0, 0), b"IDAT" + zlib.compress(bytes(999))]
    content = b"".join(struct.pack(">I", len(part) - 4) + part + struct.pack(">I", zlib.crc32(part)) for part in parts)
    (folder / "vast.png").write_bytes(b"\x89PNG\r\n\x1a\n" + content)
    read_photo(folder / "vast.png")


def vast_text(folder):
    (folder / "vast.txt").touch()
    os.truncate(folder / "vast.txt", 2**32)
    return folder / "vast.txt"


def vast_cast_list(folder):
    parse_credits(read_list(vast_text(folder)))


def vast_prior(folder):
    Session(folder / "new.cast", create=True).prior_files.load(vast_text(folder))


def too_many_faces(folder):
    faces = [Detection(Box(x / 40, y / 40, 0.02, 0.02), 0.9, 1) for x in range(40) for y in range(30)]
    detector = SimpleNamespace(sweep_seconds=lambda view: 1.0, sweep=lambda view, finest: faces)
    video = open_video(write_film(folder / "sea.mp4", [np.zeros((16, 16, 3), np.uint8)] * 3))
    chunks.scan_chunk(video, chunks.plan_chunks(video)[0], Models(detector, None), lambda _: None)


@pytest.mark.parametrize(
    ("attempt", "limit"),
    [
        (wide_film, "16,384 pixels a side"),
        (vast_film, "150 megapixels"),
        (long_film, "48 hours"),
        (too_many_faces, "1,000 faces in a frame"),
        (vast_photo, "120 megapixels"),
        (vast_cast_list, "2 MB"),
        (vast_prior, "5 MB"),
    ],
)
def test_past_a_limit_the_refusal_is_quick_and_names_it(attempt, limit, capped, tmp_path):
    def work():
        with pytest.raises(CastviewerError, match=limit):
            attempt(tmp_path)

    capped(work)


def heads(columns, rows, side):
    tiles = []
    for portrait in PORTRAITS:
        (x, y), reach = portrait.face, round(0.6 * portrait.face_height)
        head = cutout(portrait)[y - reach : y + reach, x - reach : x + reach, :3]
        tiles.append(cv2.resize(head, (side, side), interpolation=cv2.INTER_AREA))
    return np.vstack([np.hstack([tiles[(x + y) % 2] for x in range(columns)]) for y in range(rows)])


def test_a_crowd_finishes(capped, shared, tmp_path):
    film = write_film(tmp_path / "crowd.mp4", [heads(20, 10, 32)] * 4)

    def work():
        with castviewer.open(film) as session:
            return len(session.analyze(shared / "models", threads=1).tracks_at(1, 0.4))

    assert capped(work, megabytes=1500, seconds=60) == 200


def test_a_film_with_one_keyframe_is_tracked_in_stretches(shared, tmp_path, monkeypatch):
    """A tracker keeps a crop for every moment of a face until it ends."""
    held, alive, frames_held = [], WeakSet(), []

    class Watched(ShotTracker):
        def see(self, picture, thumbnail):
            alive.add(picture)
            frames_held.append(len(alive))
            super().see(picture, thumbnail)

        def finish(self, end, *rest):
            held.append(end - self.start)
            return super().finish(end, *rest)

    monkeypatch.setattr(chunks, "ShotTracker", Watched)
    video = open_video(write_film(tmp_path / "lecture.mp4", [heads(1, 1, 64)] * 150, seconds_apart=0.6))
    (chunk,) = chunks.plan_chunks(video)
    found = chunks.scan_chunk(video, chunk, load_models(str(shared / "models"), print), lambda _: None)
    assert max(held) < 61 and max(frames_held) < 20 and not found.cuts
    assert sum(track.end - track.start for track in found.tracks) == pytest.approx(video.duration)


def test_a_long_film_is_opened_no_more_often_for_being_ten_times_as_long(tmp_path):
    def plan(hours):
        path = tmp_path / f"{hours}.mp4"
        ffmpeg("-f", "lavfi", "-i", f"color=size=16x16:rate=1/2:duration={hours * 3600}", "-g", "1", path)
        video = open_video(path)
        planned = chunks.plan_chunks(video)
        assert [0, *(chunk.stop for chunk in planned)] == [*(chunk.first for chunk in planned), video.frame_count]
        assert video.time_of(planned[1].stop) <= 15  # the first people wait for these two
        return planned

    assert len(plan(10)) < 1.2 * len(plan(1))
