"""The time to export a reel, beside the `ffmpeg` program making the same one with the same encoder settings.

The project's first film must have sound. The reel is of its first shots in which the lead is seen.
"""

import argparse
import os
import shutil
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory

import av

import castviewer
from benchmarks.speed.timing import Cost, command, process, show
from castviewer.api import Clock, Query, Shot
from castviewer.export.reel.encoder import SOUND_BITS, X264
from castviewer.video.sound import RATE


def with_ffmpeg(shots: list[Shot], output: Path) -> Cost:
    inputs = []
    for shot in shots:
        half_a_frame = 0.5 / shot.film.rate  # so that rounding cannot move a cut
        inputs += ["-ss", str(max(shot.start - half_a_frame, 0)), "-t", str(shot.duration), "-i", shot.film.path]
    joined = "".join(f"[{n}:v:0][{n}:a:0]" for n in range(len(shots))) + f"concat={len(shots)}:1:1"
    picture = f"-c:v libx264 -preset {X264['preset']} -crf {X264['crf']} -pix_fmt yuv420p -fps_mode passthrough"
    sound = f"-c:a aac -b:a {SOUND_BITS} -ar {RATE} -ac 2 -movflags +faststart"
    return process("ffmpeg", "-nostdin", *inputs, "-filter_complex", joined, *f"{picture} {sound}".split(), output)


def measured(work: Callable[[], Cost]) -> tuple[float, float, float]:
    before = os.times()
    cost = work()
    return cost.seconds, sum(os.times()[2:4]) - sum(before[2:4]), cost.megabytes


def frames_in(path: Path) -> int:
    with av.open(path) as film:
        return film.streams.video[0].frames


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("project", type=Path, help="which is not changed")
    parser.add_argument("--shots", type=int, default=20)
    options = parser.parse_args()
    with TemporaryDirectory() as name:
        project, ours, theirs = (Path(name, file) for file in ("reel.cast", "ours.mp4", "theirs.mp4"))
        with castviewer.open(shutil.copy(options.project, project)) as session:
            film = min(session.cast.films)
            shots = session.shots.find(Query([session.cast.people[0].id], films=[film]))[: options.shots]
            session.edit.keep_bin("Reel", [shot.excerpt for shot in shots])
            session.video(film)  # its index is kept from the scan
        export = ("export", project, "--format", "mp4", "--bin", "Reel", "--output", ours)
        costs = measured(lambda: command(*export)), measured(lambda: with_ffmpeg(shots, theirs))
        wanted = sum(len(Clock.of(shot.film.clip).frames(shot.start, shot.end)) for shot in shots)
        print(f"{len(shots)} shots of {wanted} frames: ours has {frames_in(ours)}, and ffmpeg's {frames_in(theirs)}")
    for measure, target, *pair in zip(("seconds", "CPU seconds", "megabytes"), (1, None, None), *costs, strict=True):
        show(f"a reel, {measure}", pair[0], "ffmpeg", pair[1], target)


if __name__ == "__main__":
    main()
