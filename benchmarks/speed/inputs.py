"""The films that are timed."""

from collections.abc import Callable
from pathlib import Path

from benchmarks import footage
from benchmarks.films import BUILD, film_path

LONG_PROJECT = BUILD / "two-hours.cast"
_EXCERPT = ("-ss", "100", "-t", "30", "-i", film_path("drama"), "-an")
_H264 = ("-c:v", "libx264", "-preset", "veryfast", "-crf", "20")


def _looped(name: str, times: int, *encoding: str) -> Callable[[], Path]:
    """Half a minute of the drama, repeated: encoding all of it would take longer than everything else."""
    return lambda: footage.concatenated(name, [footage.made(f"excerpt-{name}", *_EXCERPT, *encoding)] * times)


LARGER = {
    "1080p H.264": _looped("1080p.mp4", 10, "-vf", "scale=1920:1080", *_H264),
    "4K H.264": _looped("4k.mp4", 4, "-vf", "scale=3840:2160", *_H264),
}
CODECS = {
    "720p HEVC": _looped("hevc.mp4", 6, "-c:v", "libx265", "-preset", "veryfast", "-x265-params", "log-level=error"),
    "720p VP9": _looped("vp9.webm", 6, "-c:v", "libvpx-vp9", "-deadline", "realtime", "-cpu-used", "8", "-b:v", "1M"),
    "720p all-intra H.264": _looped("intra.mp4", 6, *_H264, "-g", "1"),
    "720p ProRes": _looped("prores.mov", 6, "-c:v", "prores", "-profile:v", "0"),
}


def twelve_minutes() -> Path:
    return footage.joined().path


def two_hours() -> Path:
    """The four films joined, and the same mirrored and regraded, five times over."""
    other = footage.joined("hflip,eq=gamma=1.15:saturation=0.8", "mirrored").path
    return footage.concatenated("two-hours.mp4", [twelve_minutes(), other] * 5)


def make_all() -> None:
    for make in (*LARGER.values(), *CODECS.values(), two_hours):
        print(make().name, flush=True)
