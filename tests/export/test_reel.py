"""Reels of footage whose every frame shows its number, and whose sound never repeats."""

import io
import shutil
from fractions import Fraction

import av
import numpy as np
import pytest

from benchmarks.forms import FORMS, ffmpeg
from castviewer.api import Excerpt, Job, Query, Session
from castviewer.errors import Cancelled, CastviewerError

WIDTH, HEIGHT, BITS = 128, 72, 8
NTSC = Fraction(24_000, 1001)
RED = (200, 40, 40)


def hiss(seconds, sample_rate=48_000):
    """The same sound at any sample rate."""
    time = np.arange(round(seconds * sample_rate)) / sample_rate
    pitches = np.random.default_rng(0).uniform(200, 3000, 16)
    return (np.sin(2 * np.pi * pitches[:, None] * time).sum(axis=0) / 20).astype(np.float32)


def numbered_film(path, rate=24, seconds=4, sample_rate=48_000, sound="aac"):
    """The upper half has a bar for each bit of the frame's number. The lower half is red."""
    with av.open(path, "w") as film:
        options = {"preset": "superfast", "g": "30"}
        picture = film.add_stream("libx264", Fraction(rate), options, width=WIDTH, height=HEIGHT)
        if sound:
            stream = film.add_stream(sound, sample_rate, layout="mono")
            samples = av.AudioFrame.from_ndarray(hiss(seconds, sample_rate)[None], "fltp", "mono")
            samples.sample_rate, samples.pts = sample_rate, 0
            film.mux([*stream.encode(samples), *stream.encode()])
        pixels = np.full((HEIGHT, WIDTH, 3), RED, np.uint8)
        for number in range(round(seconds * rate)):
            pixels[: HEIGHT // 2] = np.repeat(255 * (number >> np.arange(BITS) & 1), WIDTH // BITS)[:, None]
            film.mux(picture.encode(av.VideoFrame.from_ndarray(pixels, "rgb24")))
        film.mux(picture.encode())
    return path


def pictures(path):
    with av.open(path) as film:
        return np.array([frame.to_ndarray(format="rgb24") for frame in film.decode(video=0)])


def numbers(frames):
    _, height, width, _ = frames.shape
    bars = frames[:, height // 4, (width * (np.arange(BITS) + 0.5) / BITS).astype(int), 1]
    return ((bars > 110) << np.arange(BITS)).sum(axis=1).tolist()


def sound_of(path):
    with av.open(path) as film:
        return np.concatenate([frame.to_ndarray()[0] for frame in film.decode(audio=0)])


def heard_at(sound, time):
    """The source's time that the reel's sound plays then."""
    piece = sound[round(time * 48_000) :][:1800]
    whole = hiss(4)
    match = np.fft.irfft(np.fft.rfft(whole) * np.fft.rfft(piece, len(whole)).conj())
    return match.argmax() / 48_000


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    return numbered_film(tmp_path_factory.mktemp("numbered") / "source.mp4")


@pytest.fixture
def project(tmp_path):
    with Session(tmp_path / "reel.cast", create=True) as session:
        yield session


def reel(session, excerpts, job=None, **choices):
    path = session.path.with_suffix(".mp4")
    session.export("mp4", path, job, shots=Query(excerpts=[Excerpt(*each) for each in excerpts]), **choices)
    return path


@pytest.mark.parametrize(
    ("name", "sample_rate", "sound"), [("a.mp4", 44_100, "aac"), ("a.mkv", 48_000, "flac"), ("a.ts", 48_000, "mp2")]
)
def test_each_shot_is_cut_to_the_frame_with_its_sound(project, tmp_path, name, sample_rate, sound):
    project.add_film(numbered_film(tmp_path / name, NTSC, 4, sample_rate, sound))
    shots = [range(61, 75), range(7, 20), range(20, 33), range(95, 96), range(0, 9), range(80, 95)]
    path = reel(project, [(1, float(shot.start / NTSC), float(shot.stop / NTSC)) for shot in shots])
    shown = numbers(pictures(path))
    assert shown == [frame for shot in shots for frame in shot]
    sound = sound_of(path)
    assert abs(len(sound) - len(shown) / NTSC * 48_000) <= 1024
    starts = np.cumsum([0, *map(len, shots)])
    for shot, start in zip(shots, starts, strict=False):
        for place in (0, len(shot) - 1):
            assert heard_at(sound, (start + place) / NTSC) == pytest.approx(shot[place] / NTSC, abs=0.002)


def test_handles_stop_at_the_ends_and_repeat_nothing(project, source):
    project.add_film(source)
    path = reel(project, [(1, 0.125, 1), (1, 1.25, 1.5), (1, 3, 3.875)], handles=0.25)
    assert numbers(pictures(path)) == [*range(42), *range(66, 96)]


def test_other_rates_keep_their_first_and_last_frames_and_their_speed(project, source, tmp_path):
    for film in (
        source,
        numbered_film(tmp_path / "fast.mp4", 50),
        numbered_film(tmp_path / "slow.mp4", 12, sound=None),
    ):
        project.add_film(film)
    path = reel(project, [(2, 1, 2), (3, 2, 3), (1, 1, 3)])
    shown = numbers(pictures(path))
    assert (shown[0], shown[12], shown[23]) == (50, 75, 99)
    assert shown[24:] == [*np.repeat(range(24, 36), 2), *range(24, 72)]
    sound = sound_of(path)
    assert [heard_at(sound, time) for time in (0.5, 2.0)] == pytest.approx([1.5, 1.0], abs=0.002)
    assert np.abs(sound[52_000:92_000]).max() < 0.001


needs_ffmpeg = pytest.mark.skipif(not shutil.which("ffmpeg"), reason="needs the ffmpeg program")


@needs_ffmpeg
@pytest.mark.parametrize(
    "form", ["rotated-90", "rotated-mirrored", "anamorphic-dvd", "interlaced-avchd", "hdr-hlg", "rgb"]
)
def test_any_form_of_film_is_made_to_fit(project, source, tmp_path, form):
    project.add_film(source)
    project.add_film(FORMS[form].make(source, tmp_path / f"form{FORMS[form].suffix}"))
    frames = pictures(reel(project, [(1, 0, 1), (2, 3, 3.2)]))
    assert numbers(frames) == [*range(24), *range(72, 77)]
    assert np.abs(frames[24:, 60, 64] - np.array(RED)).max() < 25


@needs_ffmpeg
def test_another_shape_gets_bars_and_keeps_its_colour(project, source, tmp_path):
    square = "-vf scale=144:144:out_color_matrix=bt709:out_range=pc,setsar=1 -colorspace bt709 -color_range pc"
    ffmpeg("-i", source, "-t 1", square, tmp_path / "square.mkv")
    project.add_film(source), project.add_film(tmp_path / "square.mkv")
    frames = pictures(reel(project, [(2, 0.5, 1), (1, 0, 1)]))
    assert frames.shape == (36, HEIGHT, WIDTH, 3)
    assert numbers(frames[:12, :, 28:100]) == [*range(12, 24)]
    assert frames[:12, :, :20].max() < 10
    assert np.abs(frames[:, 60, 64] - np.array(RED)).max() < 6


@needs_ffmpeg
def test_damage_shifts_nothing_after_it(project, source, tmp_path):
    ffmpeg("-i", source, "-c:v mjpeg -bsf:v noise=amount=between(n\\,30\\,33)", tmp_path / "damaged.mov")
    project.add_film(tmp_path / "damaged.mov")
    assert numbers(pictures(reel(project, [(1, 1, 1.5)]))) == [*range(24, 30), 29, 29, 29, 29, 34, 35]


def test_names_and_timecode_are_burnt_in_and_nothing_else_changes(project, source, studio):
    project.add_film(source)
    studio.stage(project, {1: [(1, 1.0, 2.0)]})
    frames = pictures(reel(project, [(1, 1, 2)], burn_in=True))
    assert numbers(frames) == [*range(24, 48)]
    band = frames[:, -12:, :, 1].astype(int)
    assert (band[:, :, :8].max() < 60, band[0, :, 8:50].max() > 150) == (True, True)
    assert np.abs(band[1] - band[0])[:, :-20].max() < 60 < np.abs(band[1] - band[0])[:, -20:].max()
    project.edit.rename(1, "Łukasz")
    assert np.abs(pictures(reel(project, [(1, 1, 2)], burn_in=True))[0, -12:, :50, 1] - band[0, :, :50]).max() > 100


def test_without_a_search_the_reel_holds_a_persons_appearances(project, source, studio):
    project.add_film(source)
    studio.stage(project, {1: [(1, 1.0, 2.0), (2, 3.0, 4.0)]})
    project.export("mp4", file := io.BytesIO(), people=[1])
    file.seek(0)
    assert numbers(pictures(file)) == [*range(12, 60)]


def test_a_cancelled_reel_leaves_the_earlier_one(project, source, tmp_path):
    project.add_film(source)
    earlier, shares = reel(project, [(1, 0, 1)]).read_bytes(), []

    def watch(progress):
        if progress.stage == "Making the reel":
            shares.append(progress.share)
            if progress.share >= 0.5:
                job.cancel()

    with pytest.raises(Cancelled):
        reel(project, [(1, 0, 4)], job := Job(watch))
    assert shares == [frame / 96 for frame in range(49)]
    assert {path.name: path.read_bytes() == earlier for path in tmp_path.iterdir()} == {
        "reel.mp4": True,
        "reel.cast": False,
    }


@pytest.mark.parametrize("size", [None, 2000])
def test_a_reel_replaces_no_other_film_even_a_damaged_one(project, source, tmp_path, size):
    project.add_film(source)
    (tmp_path / "reel.mp4").write_bytes(source.read_bytes()[:size])
    with pytest.raises(CastviewerError, match="is a film"):
        reel(project, [(1, 0, 1)])


def test_a_missing_film_is_named(series, tmp_path):
    with pytest.raises(CastviewerError, match=r"C0001\.mov is no longer at"):
        series.export("mp4", tmp_path / "reel.mp4")
    assert not (tmp_path / "reel.mp4").exists()
