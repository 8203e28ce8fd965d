import io
import shutil
from fractions import Fraction
from types import SimpleNamespace

import av
import numpy as np
import pytest

from castviewer.api import Session
from castviewer.common.boxes import Box
from castviewer.faces import crops
from castviewer.faces.found import FoundChunk, FoundFace, FoundTrack
from castviewer.project.records import Placement
from tests.staging import draw

MODELS = ("yunet-" + "a" * 64, "onnx-" + "b" * 64)
SHADES = {1: (40, 40, 220), 2: (40, 220, 40), 3: (220, 40, 40), None: (128, 128, 128), "object": (220, 40, 220)}


def _write_film(path, rate=25, seconds=20, timecode=None, sounds=()):
    path.parent.mkdir(parents=True, exist_ok=True)
    with av.open(path, "w") as film:
        if timecode:
            film.metadata["timecode"] = timecode
        picture = film.add_stream("mpeg4", rate=Fraction(rate), width=64, height=48)
        streams = [film.add_stream("pcm_s16le", rate=48_000, layout=layout) for layout in sounds]
        for stream in streams:
            silence = np.zeros((1, 480 * stream.channels), np.int16)
            frame = av.AudioFrame.from_ndarray(silence, layout=stream.layout.name)
            frame.sample_rate, frame.pts = 48_000, 0
            film.mux(stream.encode(frame))
        frame = av.VideoFrame.from_ndarray(np.zeros((72, 64), np.uint8), "yuv420p")
        for frame.pts in range(round(seconds * rate)):
            film.mux(picture.encode(frame))
        film.mux(picture.encode())
    return path


def _track(who, start, end):
    """Its box drifts right by a hundredth a second, and its crops and embeddings tell who it is."""
    row = list(SHADES).index(who)
    jpeg = crops.encode(np.full((crops.SIDE, crops.SIDE, 3), SHADES[who], np.uint8))
    boxes = np.array([(time, (time - start) / 100, row / 5, 0.1, 0.1) for time in np.linspace(start, end, 5)[:-1]])
    vectors = {"embedding": np.eye(128)[row], "landmarks": np.array([[4, 4], [6, 4], [5, 5], [4, 6], [6, 6]]) / 10}
    faces = [FoundFace(time, Box(*box), 0.9, jpeg, **vectors) for time, *box in boxes[1::2].tolist()]
    return FoundTrack(start, end, 0.9, boxes, faces)


def _stage(session, scripts):
    """Store a scan and its grouping. `scripts` has each film's (person, start, end) rows."""
    project, people = session.project, {}
    for film, script in scripts.items():
        project.start_scan(film, *MODELS)
        tracks = [_track(*row) for row in script]
        project.add_chunk(film, MODELS, FoundChunk(0.0, project.films[film].duration, [10.0], tracks))
        stored = sorted(id for id, track in session.cast.tracks.items() if track.film == film)
        people |= {id: Placement(row[0], 0.8) for id, row in zip(stored, script, strict=True)}
    project.store_scanned(people, scripts, is_final=True)


@pytest.fixture(scope="session")
def studio():
    return SimpleNamespace(write_film=_write_film, track=_track, stage=_stage, shades=SHADES)


@pytest.fixture(scope="session")
def two_clips(tmp_path_factory):
    """1: 25 a second from 10:00:00:00, stereo and mono.  2: 50 a second, no timecode, silent."""
    folder = tmp_path_factory.mktemp("clips")
    _write_film(folder / "a/C0001.mov", 25, timecode="10:00:00:00", sounds=("stereo", "mono"))
    _write_film(folder / "b/C0001.mov", 50)
    return folder


@pytest.fixture
def series(two_clips, tmp_path):
    """Those two clips of one name, on a drive that is then unplugged."""
    drive = shutil.copytree(two_clips, tmp_path / "drive é #1")
    with Session(tmp_path / "Series.cast", create=True) as session:
        session.add_film(drive / "a/C0001.mov")
        session.add_film(drive / "b/C0001.mov")
        first = [(1, 0.0, 4.0), (1, 4.6, 8.0), (2, 2.0, 6.0), (2, 12.0, 16.0), (None, 17.0, 18.0)]
        _stage(session, {1: first, 2: [(1, 10.0, 14.0), (3, 10.0, 11.0)]})
        for id, name in enumerate(("Anna", "Ben", "Cléo"), 1):
            session.edit.rename(id, name)
        session.edit.confirm([1])
        drive.rename(tmp_path / ".unplugged")  # hidden, or an export would find the clips nearby
        yield session


@pytest.fixture
def with_object(series):
    track = draw(series, "object", _track("object", 3.0, 5.0))
    series.edit.rename(series.cast.owner(track), "Vase")
    return series


@pytest.fixture
def exported():
    def export(session, format, **choices):
        file = io.BytesIO()
        session.export(format, file, **choices)
        return file.getvalue()

    return export
