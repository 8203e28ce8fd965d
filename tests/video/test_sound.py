import av
import numpy as np
import pytest

from benchmarks.forms import H264, ffmpeg
from castviewer.video.film import open_video
from castviewer.video.sound import CHANNELS, RATE, read_sound

BEEP = 2.0  # seconds after the first picture


def write_film(path, codec, rate, sound_starts):
    with av.open(path, "w") as container:
        picture = container.add_stream("mpeg4", 25, width=64, height=48)
        sound = codec and container.add_stream(codec, rate, layout="mono")
        for number in range(75):
            frame = av.VideoFrame.from_ndarray(np.zeros((48, 64, 3), np.uint8))
            frame.pts = number
            container.mux(picture.encode(frame))
        container.mux(picture.encode())
        if sound:
            time = np.arange(sound_starts * rate, 3 * rate) / rate
            samples = (0.5 * np.sin(2 * np.pi * 880 * time) * (time >= BEEP)).astype(np.float32)
            block = av.AudioFrame.from_ndarray(samples[None], "fltp", "mono")
            block.sample_rate, block.pts = rate, round(sound_starts * rate)
            container.mux(sound.encode(block))
            container.mux(sound.encode())
    return open_video(path)


@pytest.mark.parametrize("start", [0.0, 0.3, 1.7])
@pytest.mark.parametrize(
    ("name", "codec", "rate", "sound_starts"),
    [("a.mp4", "aac", 44_100, 0), ("late.mkv", "flac", 22_050, 1), ("a.ts", "mp2", 48_000, 0)],
)
def test_sound_is_in_step_with_the_pictures(tmp_path, name, codec, rate, sound_starts, start):
    video = write_film(tmp_path / name, codec, rate, sound_starts)
    samples = np.frombuffer(b"".join(read_sound(video, start)), np.int16).reshape(-1, CHANNELS)
    heard = np.argmax(samples > 6000, axis=0) / RATE
    assert start + heard == pytest.approx([BEEP, BEEP], abs=0.015)


def test_sound_comes_back_on_time_after_a_long_mute(source, tmp_path):
    muted = "-f lavfi -i sine=d=16 -af aselect=lt(t\\,1)+gt(t\\,14) -c:a pcm_s16le -vf setpts=4*PTS -fps_mode vfr"
    ffmpeg("-i", source, muted, H264, tmp_path / "call.mkv")
    samples = np.frombuffer(b"".join(read_sound(open_video(tmp_path / "call.mkv"), 0.0)), np.int16)[::CHANNELS]
    assert 2 + np.argmax(samples[2 * RATE :] > 1000) / RATE == pytest.approx(14, abs=0.03)


def test_a_film_without_sound_gives_none(tmp_path):
    assert list(read_sound(write_film(tmp_path / "silent.mp4", None, 0, 0), 0.0)) == []


@pytest.mark.parametrize("start", [0.0, 2.5, 4.6])
def test_sound_stays_in_step_across_a_jump_of_the_clock(tmp_path, start):
    once = write_film(tmp_path / "once.ts", "mp2", 48_000, 0)
    (tmp_path / "twice.ts").write_bytes(once.path.read_bytes() * 2)
    samples = np.frombuffer(b"".join(read_sound(open_video(tmp_path / "twice.ts"), start)), np.int16)[::CHANNELS]
    after_join = samples[round((4.6 - start) * RATE) :]
    assert 4.6 + np.argmax(after_join > 6000) / RATE == pytest.approx(once.duration + BEEP, abs=0.025)
