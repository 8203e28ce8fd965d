import shutil
from functools import cache
from types import SimpleNamespace

import pytest

from benchmarks.forms import FORMS, H264, ffmpeg
from castviewer.faces.models import Models


@pytest.fixture(scope="session")
def source(demo_film, tmp_path_factory):
    """Four seconds of the demo at 24 frames a second, small, with a cut at frame 37."""
    if not shutil.which("ffmpeg"):
        pytest.skip("needs the ffmpeg program")
    path = tmp_path_factory.mktemp("forms") / "source.mp4"
    ffmpeg("-i", demo_film, "-an -vf trim=start_frame=35:end_frame=131,setpts=PTS-STARTPTS,scale=192:108", H264, path)
    return path


@pytest.fixture(scope="session")
def in_form(source):
    return cache(lambda name: FORMS[name].make(source, source.with_name(name + FORMS[name].suffix)))


@pytest.fixture(scope="session")
def in_kinds(source, tmp_path_factory):
    """Gives a folder with the source, and that sound, under each name and with its options."""

    def encoded(kinds, sound):
        folder = tmp_path_factory.mktemp("kinds")
        for name, options in kinds.items():
            ffmpeg("-i", source, "-f lavfi -i", sound, options, folder / name)
        return folder

    return encoded


@pytest.fixture
def no_faces():
    """Models that find nobody, for scans that only read the film."""
    return Models(SimpleNamespace(sweep_seconds=lambda view: 1.0, sweep=lambda view, finest: []), None)
