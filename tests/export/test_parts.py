"""A recording in several files: as one film, and as the single films that 0.1.0 made of it."""

import csv
import io
import json
import shutil
import sqlite3
from contextlib import closing
from fractions import Fraction
from pathlib import Path
from urllib.parse import unquote, urlparse
from xml.etree import ElementTree

import av
import opentimelineio as otio
import pytest

from benchmarks.forms import ffmpeg
from castviewer import api
from castviewer.api import Excerpt, Job, Query, Session
from castviewer.export.timecode import Clock
from castviewer.video.reader import Reader
from castviewer.video.sound import RATE, SAMPLE_BYTES, read_sound

pytestmark = pytest.mark.skipif(not shutil.which("ffmpeg"), reason="needs the ffmpeg program")
FRAMES = 100
# Each frame's brightness gives its number, and the noise below makes it several packets long.
PICTURE = "-f lavfi -i nullsrc=s=128x96:d=4,geq=lum='if(lt(Y,48),20+2*N,random(1)*255)':cb=128:cr=128"
KINDS = {
    "dvd": ("-c:v mpeg2video -q:v 2 -bf 2 -g 12 -f dvd", 2048, "VTS_01_1.VOB VTS_01_2.VOB VTS_01_3.VOB"),
    "avchd": ("-c:v libx264 -g 12 -mpegts_m2ts_mode 1 -f mpegts", 192, "00000.MTS 00001.MTS 00002.MTS"),
    "broadcast": ("-c:v mpeg2video -q:v 2 -g 12 -f mpegts", 188, "news.ts news.ts.001 news.ts.002"),
    "pieces": ("-f avi", 1, "a.avi.001 a.avi.002 a.avi.003"),
}


@pytest.fixture(scope="module")
def recordings(tmp_path_factory):
    folder = tmp_path_factory.mktemp("recordings")
    outputs = (each for kind, (options, *_) in KINDS.items() for each in (f"-c:a ac3 {options}", folder / kind))
    ffmpeg(PICTURE, "-f lavfi -i sine=d=4:r=48000", *outputs)
    return folder


@pytest.fixture(params=["dvd", "avchd", "broadcast"])
def parts(request, recordings, tmp_path):
    _, unit, names = KINDS[request.param]
    whole = (recordings / request.param).read_bytes()
    third = len(whole) // 3 // unit * unit
    (folder := tmp_path / "disc").mkdir()
    for name, content in zip(names.split(), (whole[:third], whole[third : 2 * third], whole[2 * third :]), strict=True):
        (folder / name).write_bytes(content)
    return [folder / name for name in names.split()]


@pytest.fixture
def joined(parts, studio, tmp_path):
    """Person 1 is seen throughout, and person 2 in the last ten frames."""
    with Session(tmp_path / "joined.cast", create=True) as session:
        session.films.add([parts[0].parent])
        studio.stage(session, {1: [(1, 0.0, 4.0), (2, 3.6, 4.0)]})
        yield session


def number(pixels):
    return round((pixels[:40].mean() - 20) / 2)


def shown_alone(path):
    """The numbers of the frames that FFmpeg gets from this file."""
    with av.open(path) as file:
        frames = []
        for packet in file.demux(video=0):
            try:
                frames += packet.decode()
            except av.InvalidDataError:
                continue
        return [number(frame.to_ndarray()) for frame in frames]


def xml_clips(data):
    root = ElementTree.fromstring(data)
    paths = {file.get("id"): file.findtext("pathurl") for file in root.iter("file") if len(file)}
    for item in root.iterfind(".//video/track/clipitem"):
        yield paths[item.find("file").get("id")], int(item.findtext("in")), int(item.findtext("out"))


def fcpxml_clips(data):
    root = ElementTree.fromstring(data)
    for item in root.iterfind(".//spine/asset-clip"):
        asset = root.find(f".//asset[@id='{item.get('ref')}']")
        origin, start, length = (
            Fraction(text[:-1]) * 25 for text in (asset.get("start"), item.get("start"), item.get("duration"))
        )
        yield asset[0].get("src"), int(start - origin), int(start - origin + length)


def otio_clips(data):
    timeline = otio.core.deserialize_json_from_string(data.decode())
    for clip in timeline.video_tracks()[0]:
        start = round((clip.source_range.start_time - clip.available_range().start_time).value)
        yield clip.media_reference.target_url, start, start + round(clip.duration().value)


def test_each_clip_shows_its_frames_in_the_part_that_it_names(joined, parts, exported):
    alone = {path: shown_alone(path) for path in parts}
    for format, clips in (("xml", xml_clips), ("fcpxml", fcpxml_clips), ("otio", otio_clips)):

        def played(format=format, clips=clips, **choices):
            found = clips(exported(joined, format, handles=0, **choices))
            return [alone[Path(unquote(urlparse(url).path))][start:stop] for url, start, stop in found]

        assert played(people=[2]) == [list(range(90, FRAMES))]
        assert played(shots=Query(excerpts=[Excerpt(1, 2.0, 2.2)])) == [list(range(50, 55))]
        for shown, whole in zip(played(people=[1]), alone.values(), strict=True):
            assert shown == list(range(whole[0], whole[0] + len(shown)))
            assert len(shown) >= len(whole) - 4  # only the frames that the seam cuts into are left out


def test_logs_markers_and_annotations_go_by_part_even_unplugged(joined, parts, exported, tmp_path):
    last, first_frame = parts[-1], shown_alone(parts[-1]).index(90)
    with Session(tmp_path / "last.cast", create=True) as alone:
        alone.add_film(last)
        clip = alone.cast.film(1).clip
    timecode = Clock.of(clip).timecode(first_frame)
    last.parent.rename(tmp_path / ".unplugged")
    row = exported(joined, "ale", people=[2], handles=0).decode().splitlines()[-1].split("\t")
    assert (row[2], row[4]) == (timecode, last.name)
    assert "Person 2" in row[5]
    rows = list(csv.reader(io.StringIO(exported(joined, "keywords").decode())))[1:]
    assert [(row[0], "Person 2" in row[2]) for row in rows] == [(part.name, part == last) for part in parts]
    marked = {}
    for format in ("edl", "avid", "eaf"):
        joined.export(format, tmp_path / format, people=[2])
        texts = [file.read_text() for file in (tmp_path / format).iterdir()]
        [marked[format]] = [text for text in texts if "Person 2" in text]
        assert len(texts) == len(parts)
    assert f" {timecode} " in marked["edl"]
    assert f"\t{timecode}\t" in marked["avid"]
    assert f'{last.name}"' in marked["eaf"]
    assert f'TIME_VALUE="{round(first_frame * 40 + clip.layout.delay * 1000)}"' in marked["eaf"]


@pytest.mark.parametrize("parts", ["pieces"], indirect=True)
def test_pieces_that_open_only_together_go_by_the_name_of_the_whole(joined, parts, exported):
    job = Job()
    [(url, *frames)] = otio_clips(exported(joined, "otio", people=[2], handles=0, job=job))
    assert (Path(url), frames) == (parts[0].with_name("a.avi"), [90, FRAMES])
    assert f"Join them as {url}" in " ".join(job.notices)


def singly(parts, path, studio):
    """A project as 0.1.0 stored it, with each part a film of its own."""
    with Session(path, create=True) as session:
        for part in parts:
            (lone := path.parent / ".lone" / part.name).parent.mkdir(exist_ok=True)
            session.project.move_films({session.add_film(shutil.copy(part, lone)): part})
            lone.unlink()
        studio.stage(session, {film: [(1, 0.0, 0.8)] for film in session.cast.films})
        session.edit.rename(1, "Anna")
    with closing(sqlite3.connect(path)) as database, database:
        for film, text in database.execute("SELECT id, clip FROM films").fetchall():
            clip = {name: json.loads(text)[name] for name in ("rate", "timecode", "sounds")}
            database.execute("UPDATE films SET clip = ? WHERE id = ?", [json.dumps(clip), film])


def test_parts_that_were_stored_singly_play_and_export_singly(parts, studio, exported, tmp_path):
    singly(parts, tmp_path / "old.cast", studio)
    with Session(tmp_path / "old.cast") as session:
        session.films.notice_replaced(job := Job())
        assert not job.notices
        for film in session.cast.films.values():
            video = session.video(film.id)
            assert video.duration == film.duration < 2
            assert sum(map(len, read_sound(video, 0))) < 2 * RATE * SAMPLE_BYTES
            with Reader(video) as reader:
                assert [picture.number for picture in reader.pictures(0, 10)] == list(range(10))
        assert [Path(url) for url, *_ in otio_clips(exported(session, "otio"))] == parts
        assert exported(session, "mp4")


@pytest.mark.parametrize("parts", ["dvd"], indirect=True)
def test_parts_that_were_stored_singly_are_found_again_and_never_counted_twice(parts, studio, tmp_path):
    singly(parts, parts[0].with_name("disc.cast"), studio)
    with api.open(parts[0].parent) as session:
        films = dict(session.cast.films)
        assert [film.path for film in films.values()] == parts
        assert not session.films.new_in_folders()
    with Session(tmp_path / "archive.cast", create=True) as archive:
        archive.films.add([parts[0].parent])
        assert [each.fingerprint for each in archive.cast.films.values()] == [f.fingerprint for f in films.values()]
        assert archive.cast.people[0].name == "Anna"
        assert archive.films.relink(parts[0].parent.rename(tmp_path / ".moved")) == ([1, 2, 3], [])


@pytest.mark.parametrize("parts", ["dvd"], indirect=True)
@pytest.mark.parametrize("stored", [0, 2])
def test_one_part_keeps_its_own_project_and_the_rest_are_added_beside_it(parts, studio, stored):
    singly([parts[stored]], own := parts[stored].with_suffix(".cast"), studio)
    with api.open(parts[stored], Job()) as session:
        assert (session.path, len(session.cast.films), session.cast.people[0].name) == (own, 1, "Anna")
        session.films.add([own.parent])
        assert 3 < session.cast.duration <= 4
