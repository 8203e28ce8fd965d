import csv
import re
from fractions import Fraction
from xml.etree import ElementTree

import opentimelineio as otio
import pytest
from timecode import Timecode

from castviewer.api import Session
from castviewer.export.timecode import Clock
from castviewer.video.clip import Clip, Sound
from castviewer.video.film import open_video, read_clip

NTSC = Fraction(1000, 1001)
CLIPS = [
    (24 * NTSC, "01:00:00:00"),
    (Fraction(25), "09:59:50:10"),
    (30 * NTSC, "00:58:59;28"),
    (30 * NTSC, "00:58:59:28"),
    (Fraction(50), "13:14:15:49"),
    (60 * NTSC, "07:09:00;04"),
    (60 * NTSC, "23:00:00:00"),
]


def reference(rate, start, frame):
    timecode = Timecode(f"{float(rate):.5g}", start, force_non_drop_frame=";" not in start)
    timecode.add_frames(frame)
    return str(timecode)


@pytest.mark.parametrize(("rate", "start"), CLIPS)
def test_every_minutes_edge_over_two_hours_agrees_with_the_timecode_package(rate, start):
    clock = Clock.of(Clip(rate, start, ()))
    minute = round(60 * rate)
    edges = [each * minute - clock.start % minute + step for each in range(1, 122) for step in range(-8, 9)]
    for frame in [0, *edges, *range(0, 120 * minute, 997)]:
        if frame >= 0:
            assert clock.timecode(frame) == reference(rate, start, frame)
            assert clock.frame(round(float(frame / rate), 3)) == frame


@pytest.mark.parametrize(("rate", "start"), CLIPS)
def test_an_appearance_two_hours_in_is_on_its_frame_in_every_format(rate, start, studio, tmp_path, exported):
    first = round(7200 * rate) + 7
    with Session(tmp_path / "long.cast", create=True) as session:
        session.add_film(studio.write_film(tmp_path / "long.mov", rate, 1, start))
        session.project.database.write("UPDATE films SET duration = 7300")
    with Session(tmp_path / "long.cast") as session:
        studio.stage(session, {1: [(1, float(first / rate), float((first + 31) / rate))]})
        table, edl, xml, timeline = (exported(session, name, handles=0) for name in ("csv", "edl", "xml", "otio"))
    expected = reference(rate, start, first)
    [row] = csv.DictReader(table.decode("utf-8-sig").splitlines())
    assert (row["timecode_in"], row["timecode_out"]) == (expected, reference(rate, start, first + 31))
    assert re.search(rf"C +{expected} .*\n.*\|D:31\r", edl.decode())
    assert ("FCM: DROP FRAME" in edl.decode()) == (";" in start)
    assert ElementTree.fromstring(xml).findtext(".//file/timecode/string") == start
    for text, adapter in ((xml, "fcp_xml"), (timeline, "otio_json")):
        [clip] = otio.adapters.read_from_string(text.decode(), adapter).find_clips()
        origin = clip.media_reference.available_range.start_time
        assert origin.to_timecode(float(rate), ";" in start) == start
        assert (clip.source_range.start_time - origin).value == pytest.approx(first)
        assert clip.source_range.duration.value == 31


def test_a_time_between_two_frames_belongs_to_the_later():
    assert Clock(Fraction(24)).frames(46.5 / 24, 49.5 / 24) == range(47, 50)


@pytest.mark.parametrize("timecode", ["", "soon", "25:00:00:00", "01:00:00:25"])
def test_an_unusable_timecode_starts_at_zero(timecode):
    assert Clock.of(Clip(Fraction(25), timecode, ())).timecode(0) == "00:00:00:00"


@pytest.mark.parametrize("suffix", [".mov", ".mkv"])
def test_a_clip_is_probed_exactly(studio, tmp_path, suffix):
    path = studio.write_film(tmp_path / f"a{suffix}", 30 * NTSC, 2, "01:02:03;04", ("5.1", "mono"))
    assert read_clip(open_video(path))[:3] == (30 * NTSC, "01:02:03;04", (Sound(6, 48_000), Sound(1, 48_000)))
