import shutil
from dataclasses import asdict

import numpy as np
import pytest

from benchmarks.forms import ffmpeg
from castviewer.video import index
from castviewer.video.film import open_video

WHOLE_FRAMES = {
    "prores.mov": "-c:v prores -c:a pcm_s16le -timecode 01:00:00:00 -movflags faststart",
    "uneven.mp4": "-c:v mjpeg -vf select=lt(mod(n\\,7)\\,4) -fps_mode vfr",
    "late.mov": "-c:v prores -output_ts_offset 2",
    "fragments.mov": "-c:v prores -movflags frag_keyframe+empty_moov",
}


@pytest.fixture(scope="module")
def folder(in_kinds):
    folder = in_kinds(WHOLE_FRAMES, "sine=d=6")
    whole = folder / "prores.mov"
    ffmpeg("-ss 1.02 -i", whole, "-c copy", folder / "trimmed.mov")
    (folder / "cut.mov").write_bytes(whole.read_bytes()[: whole.stat().st_size // 2])
    return folder


@pytest.mark.parametrize("name", [*WHOLE_FRAMES, "trimmed.mov", "cut.mov"])
def test_quicktimes_table_gives_what_reading_the_file_does(folder, tmp_path, monkeypatch, name):
    listed = open_video(folder / name).index
    monkeypatch.setattr(index._Packets, "_listed_rows", lambda *_: None)
    shutil.copy(folder / name, tmp_path)
    np.testing.assert_equal(asdict(listed), asdict(open_video(tmp_path / name).index))
    assert bool(listed.missing) == (name == "cut.mov")


def test_a_prores_master_is_not_read_through_to_be_opened(folder, tmp_path, monkeypatch):
    read, read_packets = [], index.read_packets

    def noted(container):
        for packet in read_packets(container):
            read.append(packet.stream.type)
            yield packet

    monkeypatch.setattr(index, "read_packets", noted)
    shutil.copy(folder / "prores.mov", tmp_path)
    assert open_video(tmp_path / "prores.mov").frame_count == 96 and read.count("video") == 1
