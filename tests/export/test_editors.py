import csv
import re
from xml.etree import ElementTree

import opentimelineio as otio
import pytest

from castviewer.api import Session
from castviewer.errors import CastviewerError

MARKER = re.compile(
    r"\d{3}  001      V     C        (\S+ \S+) \1  \r\n(.*) \|C:ResolveColor(\w+) \|M:(.*) \|D:(\d+)\r\n"
)
READERS = [("xml", "fcp_xml"), ("otio", "otio_json")]


def sources(track):
    """Each clip's file, and its seconds in and out by the file's timecode."""
    return [
        (
            clip.media_reference.target_url.split("/")[-2],
            round(clip.source_range.start_time.to_seconds(), 3),
            round(clip.source_range.end_time_exclusive().to_seconds(), 3),
        )
        for clip in track.find_clips()
    ]


@pytest.mark.parametrize(("format", "adapter"), READERS)
def test_selects_cross_clips_of_two_rates_with_handles(series, exported, format, adapter):
    timeline = otio.adapters.read_from_string(exported(series, format, people=["Anna"], handles=2).decode(), adapter)
    assert sources(timeline.video_tracks()[0]) == [("a", 36000, 36010), ("b", 8, 16)]
    assert timeline.duration().to_seconds() == 18
    assert all(sources(track) == [("a", 36000, 36010)] for track in timeline.audio_tracks())
    url = timeline.find_clips()[0].media_reference.target_url
    path = series.cast.films[1].path
    assert url.replace("localhost", "") == (str(path) if format == "otio" else path.as_uri())


def test_whole_shots_run_from_cut_to_cut(series, exported):
    timeline = otio.adapters.read_from_string(exported(series, "otio", people=["Anna"], whole_shots=True).decode())
    assert sources(timeline.video_tracks()[0]) == [("a", 36000, 36010), ("b", 10, 20)]


def test_handles_merge_selects_and_stop_at_a_range_left_out(series, studio, exported):
    series.edit.leave_out(1, 16.4, 16.8)
    timeline = otio.adapters.read_from_string(exported(series, "otio", people=["Ben"], handles=3).decode())
    assert sources(timeline.video_tracks()[0]) == [("a", 36000, 36016.4)]


def test_otio_has_every_channel_and_a_marker_where_each_person_starts(series, exported):
    timeline = otio.adapters.read_from_string(exported(series, "otio", handles=0).decode())
    marked = [(marker.name, marker.marked_range.start_time.to_seconds()) for marker in timeline.tracks.markers]
    assert marked == [("Anna", 0), ("Ben", 12), ("Cléo", 20)]
    stereo, mono = timeline.audio_tracks()
    assert [len(track[0].metadata["Resolve_OTIO"]["Channels"]) for track in (stereo, mono)] == [2, 1]
    assert mono[2].range_in_parent().start_time.to_seconds() == 12


def test_xml_has_a_sequence_each_with_a_format_and_linked_channels(series, exported):
    document = ElementTree.fromstring(exported(series, "xml"))
    sequences = document.findall(".//sequence")
    assert [sequence.findtext("name") for sequence in sequences] == ["Anna", "Ben", "Cléo"]
    assert [each.findtext("media/video/format/*/rate/timebase") for each in sequences] == ["25", "25", "50"]
    assert [count.text for count in document.iter("channelcount")] == ["2", "1"]
    assert len(document.findall(".//file/pathurl")) == 2
    ids = [item.get("id") for item in document.iter("clipitem")]
    assert len(ids) == len(set(ids))
    ben = sequences[1]
    assert [track.findtext("*/sourcetrack/trackindex") for track in ben.findall("media/audio/track")] == ["1", "2", "3"]
    links = ben.findall("media/video/track/clipitem[2]/link")
    assert len(links) == 4
    for link in links:
        kind, track, place = map(link.findtext, ("mediatype", "trackindex", "clipindex"))
        linked = ben.find(f"media/{kind}/track[{track}]/clipitem[{place}]")
        assert (linked.get("id"), linked.findtext("start")) == (link.findtext("linkclipref"), "125")


def test_a_rate_with_no_standard_timecode_still_exports(studio, tmp_path, exported):
    with Session(tmp_path / "slow.cast", create=True) as session:
        session.add_film(studio.write_film(tmp_path / "slow.mov", 15))
        studio.stage(session, {1: [(1, 2.0, 4.0)]})
        item = ElementTree.fromstring(exported(session, "xml", handles=0)).find(".//clipitem")
    assert [item.findtext(tag) for tag in ("rate/timebase", "in", "out")] == ["15", "30", "60"]


def test_markers_have_a_colour_for_each_person(series, exported):
    text = exported(series, "edl", films=[1]).decode()
    assert text.startswith("TITLE: C0001\r\nFCM: NON-DROP FRAME\r\n\r\n001")
    assert MARKER.findall(text) == [
        ("10:00:00:00 10:00:00:01", "", "Blue", "Anna", "200"),
        ("10:00:02:00 10:00:02:01", "", "Red", "Ben", "100"),
        ("10:00:12:00 10:00:12:01", "", "Red", "Ben", "100"),
    ]


def test_two_who_enter_together_both_get_a_marker(series, exported):
    assert MARKER.findall(exported(series, "edl", films=[2], timeline_start="01:00:00:00").decode()) == [
        ("01:00:10:00 01:00:10:01", "", "Blue", "Anna", "200"),
        ("01:00:10:01 01:00:10:02", "From 01:00:10:00", "Green", "Cléo", "49"),
    ]
    with pytest.raises(CastviewerError, match="not a timecode"):
        exported(series, "edl", films=[2], timeline_start="1h")


def test_keywords_tell_clips_of_one_name_apart(with_object, studio, exported):
    with_object.edit.rename(2, "Smith, Ben")
    folders = [str(film.path.parent) for film in with_object.cast.films.values()]
    assert list(csv.reader(exported(with_object, "keywords").decode().splitlines())) == [
        ["File Name", "Clip Directory", "Keywords", "People"],
        ["C0001.mov", folders[0], "Anna,Smith Ben,Vase (object)", "Anna,Smith Ben"],
        ["C0001.mov", folders[1], "Anna,Cléo", "Anna,Cléo"],
    ]
