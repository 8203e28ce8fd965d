import shutil
import subprocess

import pytest

import castviewer
from castviewer import CastviewerError, Job, Query
from castviewer.api import Excerpt
from tests import staging
from tests.staging import SHOT, SHOTS, person_playing

SRT = """1
00:00:00,500 --> 00:00:02,600
<i>Un café,</i> s’il
vous plaît.

2
00:00:04,000 --> 00:00:06,000
{\\an8}Tom &amp; Jerry’s party
"""
VTT = """WEBVTT

NOTE made by hand

one
00:00.500 --> 00:02.600 align:start
<v Ann>Un<00:01.000> café,<00:01.500> s’il
vous plaît.

NOTE not spoken

two
00:04.000 --> 00:06.000
Tom &amp; Jerry’s party
"""
ASS = r"""[Script Info]
ScriptType: v4.00+

[V4+ Styles]

[Events]
Format: Layer, Start, End, Style, Name, MarginL, MarginR, MarginV, Effect, Text
Dialogue: 0,0:00:04.00,0:00:06.00,Default,,0,0,0,,Tom & Jerry’s party
Comment: 0,0:00:01.00,0:00:02.00,Default,,0,0,0,,not spoken
Dialogue: 0,0:00:01.00,0:00:02.00,Default,,0,0,0,,{\p1}m 0 0 l 9 9
Dialogue: 0,0:00:00.50,0:00:02.60,Default,,0,0,0,,{\i1}Un café,{\i0} s’il\Nvous plaît.
"""
WORDS = ["Un café, s’il vous plaît.", "Tom & Jerry’s party", "Tom & Jerry’s party", ""]


@pytest.fixture
def film(demo_film, tmp_path):
    return shutil.copy(demo_film, tmp_path / "Ep.1.mp4")


@pytest.fixture
def session(film, tmp_path):
    with staging.staged(tmp_path / "Staged.cast", film) as session:
        for who in "ABCD":
            session.edit.rename(person_playing(session.cast, who).id, who)
        yield session


def numbers(session, **parts):
    return [int(shot.start / SHOT) for shot in session.shots.find(Query(**parts))]


def ffmpeg(*words):
    subprocess.check_call(["ffmpeg", "-v", "error", *map(str, words)])


def test_shots_have_all_of_some_people_and_none_of_others(session):
    assert ["".join(sorted(each.name for each in shot.people)) for shot in session.shots.find()] == list(SHOTS)
    assert numbers(session, people=["a", session.cast.named("B")[0].id]) == [0, 4, 7]
    assert numbers(session, people="A", without=["B", "D"]) == [1, 5]
    assert numbers(session, without=["A"], films=["ep.1.mp4"], during=(0, 7.5)) == [2]
    session.edit.rename(session.cast.named("D")[0].id, "C")
    assert numbers(session, people=["A", "C"]) == [1, 3, 5]


@pytest.mark.parametrize("parts", [{"people": ["Z"]}, {"without": [99]}, {"films": ["Z"]}, {"size": "Z"}, {"bin": "Z"}])
def test_what_does_not_exist_is_named(session, parts):
    with pytest.raises(CastviewerError, match=r"There is no .* (Z|99)"):
        session.shots.find(Query(**parts))


def test_size_is_that_of_the_largest_face(film, tmp_path, monkeypatch):
    found_track, heights = staging.found_track, {"A": 0.06, "B": 0.08, "C": 0.2, "D": 0.45}

    def sized(scanner, who, *where):
        track = found_track(scanner, who, *where)
        for face in track.faces:
            face.box = face.box._replace(h=heights[who])
        return track

    monkeypatch.setattr(staging, "found_track", sized)
    with staging.staged(tmp_path / "Sized.cast", film) as session:
        assert [numbers(session, size=size) for size in ("close", "medium", "wide")] == [[3, 6], [1, 2, 5], [0, 4, 7]]
        session.edit.not_a_face(track.id for track in session.cast.tracks_at(1, 0))
        assert session.shots.find()[0].size == ""


def test_what_is_left_out_is_cut_away(session):
    session.edit.leave_out(1, 1.0, 11.0)
    assert [shot.excerpt for shot in session.shots.find(Query(["A", "B"]))][:2] == [(1, 0, 1), (1, 11, 12.5)]


def test_a_bin_keeps_its_order_and_trims_and_can_be_undone(session):
    kept = [Excerpt(1, 10.5, 12.0), Excerpt(1, 2.5, 5.0)]
    session.edit.keep_bin(" Act  One", kept)
    session.edit.keep_bin("act one", [*kept, (1, 19, 99)])
    with castviewer.open(session.path) as other:
        assert other.cast.bins == {"Act One": (*kept, (1, 19, other.cast.films[1].duration))}
    session.edit.remove_bin("ACT ONE")
    assert not session.cast.bins
    assert [session.edit.undo(), session.edit.undo()] == ["Remove the bin Act One", "Change the bin Act One"]
    assert [shot.excerpt for shot in session.shots.find(Query(bin="act one"))] == kept
    assert numbers(session, bin="Act One", people=["C"]) == numbers(session, excerpts=kept[1:]) == [1]
    for name, excerpt in ((" ", kept[0]), ("A", (2, 0, 1)), ("A", (1, 3, 3)), ("A", (1, float("nan"), 3))):
        with pytest.raises(CastviewerError):
            session.edit.keep_bin(name, [excerpt])
    session.erase.film(1)
    assert not session.cast.bins


@pytest.mark.parametrize(
    ("name", "text", "encoding"),
    [
        ("Ep.1.srt", SRT, "utf-8"),
        ("Ep.1.en.srt", SRT.replace("\n", "\r\n"), "cp1252"),
        ("ep.1.mp4.SRT", SRT.replace("\n", "\r"), "utf-16"),
        ("Ep.1.vtt", VTT, "utf-8-sig"),
        ("Ep.1.fr.ass", ASS, "utf-8-sig"),
    ],
    ids=range(5),
)
def test_subtitles_beside_the_film_are_read_as_people_save_them(session, film, name, text, encoding):
    assert not numbers(session, says="cafe")
    film.with_name(name).write_bytes(text.encode(encoding))
    assert [shot.words for shot in session.shots.find()][:4] == WORDS


def test_a_search_ignores_case_accents_punctuation_and_line_breaks(session, film):
    film.with_suffix(".srt").write_text(f"{SRT}\n3\n00:00:08,000 --> 00:00:09,000\nSøren, 你好\n世界 Straße\n")
    for says in ("CAFE", "cafe\u0301 s'il  vous", "plai"):
        assert numbers(session, says=says) == [0]
    for says in ("soren", "好世界", "STRASSE"):
        assert numbers(session, says=says) == [3]
    assert numbers(session, says="jerrys party", without=["B"]) == [1]
    assert not any(numbers(session, says=says) for says in ("art", "an8", "amp", "?", ".*"))


def test_every_language_is_searched_but_not_another_films_file(session, film):
    film.with_name("Ep.1.de.srt").write_text(SRT.replace("party", "Feier"))
    film.with_suffix(".srt").write_text(SRT)
    film.with_name("Ep.1.5.mp4").touch()
    for stranger in ("Ep.1.5.srt", "Ep.10.srt", "Ep.srt"):
        film.with_name(stranger).write_text(SRT.replace("party", "stranger"))
    assert [each.title for each in session.shots.subtitles(1).tracks] == ["Ep.1.srt", "Ep.1.de.srt"]
    assert session.shots.find(Query(says="feier"))[0].words == "Tom & Jerry’s Feier"
    film.unlink()
    assert numbers(session, says="party") == [1, 2]


@pytest.mark.parametrize(("suffix", "codec"), [(".mkv", "srt"), (".mkv", "ass"), (".mp4", "mov_text")])
def test_tracks_and_files_keep_the_files_clock_when_the_picture_starts_late(film, tmp_path, suffix, codec):
    (text := tmp_path / "text.srt").write_text(SRT)
    late = tmp_path / f"Late{suffix}"
    streams = ["-map", "0:v", "-map", "1:a", "-map", "2", "-c", "copy", "-c:s", codec, "-t", 8]
    ffmpeg("-itsoffset", 2, "-i", film, "-i", film, "-i", text, *streams, late)
    shutil.copy(text, late.with_suffix(".srt"))
    with castviewer.open(late) as session:
        tracks = session.shots.subtitles(1).tracks
        late.unlink()
        tracks += session.shots.subtitles(1).tracks
    assert len(tracks) == 3
    for track in tracks:
        assert [cue.text for cue in track.cues] == ["Un café, s’il\nvous plaît.", WORDS[1]]
        assert track.cues[1][:2] == pytest.approx((2, 4), abs=0.05)


def test_subtitles_that_cannot_be_used_are_named_and_the_search_goes_on(session, film):
    film.with_suffix(".sup").write_bytes(b"PG")
    film.with_suffix(".srt").write_text("No times here")
    film.with_suffix(".vtt").write_text(VTT)
    assert len(session.shots.find(Query(says="cafe"), job := Job())) == 1
    assert job.notices[0] == "Ep.1.srt cannot be read: it is not SRT, WebVTT or ASS."
    assert job.notices[1].startswith("The subtitles in Ep.1.sup are pictures")


def test_a_track_of_pictures_is_named(shared, tmp_path):
    with castviewer.open(shutil.copy(shared / "films/odd/Sony_ILCE-7M3_A7M3_.mts", tmp_path / "Disc.mts")) as session:
        tracks, [problem] = session.shots.subtitles(1)
    assert not tracks and problem.startswith("The subtitles in Disc.mts are pictures")
