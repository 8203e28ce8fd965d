"""The films that are timed."""

from collections.abc import Callable
from pathlib import Path

from benchmarks import footage
from benchmarks.films import BUILD, film_path

LONG_PROJECT = BUILD / "two-hours.cast"
_EXCERPT = ("-ss", "100", "-t", "20", "-i", film_path("drama"), "-an")
_H264 = ("-c:v", "libx264", "-preset", "veryfast", "-crf", "20")
_HEVC = ("-c:v", "libx265", "-preset", "superfast", "-crf", "20", "-x265-params", "log-level=error")
_VP9 = ("-c:v", "libvpx-vp9", "-deadline", "realtime", "-cpu-used", "8", "-b:v", "4M")
_FULL_HD = ("-vf", "scale=1920:1080")


def _looped(name: str, times: int, *encoding: str) -> Callable[[], Path]:
    """Twenty seconds of the drama, repeated: encoding all of it would take longer than everything else."""
    return lambda: footage.concatenated(name, [footage.made(f"excerpt-{name}", *_EXCERPT, *encoding)] * times)


CODECS = {
    "1080p H.264": _looped("1080p.mp4", 8, *_FULL_HD, *_H264),
    "4K H.264": _looped("4k.mp4", 4, "-vf", "scale=3840:2160", *_H264),
    "1080p HEVC": _looped("1080p-hevc.mp4", 8, *_FULL_HD, *_HEVC),
    "1080p VP9": _looped("1080p-vp9.webm", 8, *_FULL_HD, *_VP9),
    "1080p ProRes": _looped("1080p-prores.mov", 6, *_FULL_HD, "-c:v", "prores", "-profile:v", "2"),
}


def twelve_minutes() -> Path:
    return footage.joined().path


def two_hours() -> Path:
    """The four films joined, and the same mirrored and regraded, five times over."""
    other = footage.joined("hflip,eq=gamma=1.15:saturation=0.8", "mirrored").path
    return footage.concatenated("two-hours.mp4", [twelve_minutes(), other] * 5)


def make_all() -> None:
    for make in (*CODECS.values(), two_hours):
        print(make().name, flush=True)
