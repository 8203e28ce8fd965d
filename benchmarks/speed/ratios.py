"""The published ratios of a scan with the default models. Run it on a quiet machine with a display, or under xvfb-run.

It takes under a quarter of an hour on two cores, as the usual recipe is timed on the middle minutes of each film.
"""

import argparse
import os
import sys
from pathlib import Path
from statistics import mean

from benchmarks import footage
from benchmarks.films import SHARED
from benchmarks.speed import inputs
from benchmarks.speed.timing import SETTINGS, analyze, decode, process, show
from benchmarks.speed.window import probe
from castviewer.video.film import open_video

_TWO_HOURS = 7200


def _middle(film: Path, minutes: float) -> Path:
    """A stream copy from a keyframe. A film that is not much longer is taken whole."""
    video = open_video(film)
    if video.duration < 2.5 * 60 * minutes:
        return film
    start = video.time_of(video.keyframe_before(video.frame_at(video.duration / 2 - 30 * minutes)).frame) + 0.01
    return footage.made(
        f"{film.stem}-{minutes:g}.mp4", "-ss", f"{start}", "-t", f"{60 * minutes}", "-i", film, "-c", "copy"
    )


def beside_the_recipe(films: list[Path]) -> None:
    gains = []
    for film in films:
        ours = analyze(film).seconds
        recipe = process(
            sys.executable, SHARED / "tools" / "baseline.py", film, os.devnull, "--models", SETTINGS["sface"]
        )
        gains.append(recipe.seconds / ours)
        show(film.stem, ours, "the usual recipe", recipe.seconds, 1 / 4)
        show(film.stem, ours, "ffmpeg", decode(film).seconds, 0.7 if open_video(film).height >= 1080 else None)
        show(f"{film.stem}, `--models none`", analyze(film, "none").seconds, "the default models", ours, 1)
    print(f"On average {mean(gains):.2f} times as fast as the usual recipe; the aim is 5.", flush=True)


def by_codec() -> None:
    for title, film in inputs.CODECS.items():
        show(title, analyze(film()).seconds, "ffmpeg", decode(film()).seconds, 0.7 if "H.264" in title else 1)


def in_the_window(films: list[Path]) -> None:
    for film in films:
        seen = probe("scanned", film)
        show(f"{film.stem}: likely leads", seen["leads"], "its analysis", seen["analysis"], 0.1)
        show("event loop held", seen["held"], "the limit", 0.05, 1)
        show("the same, once the libraries and models have loaded", seen["held_later"], "the limit", 0.05, 1)


def two_hours(films: list[Path]) -> None:
    """The film with the largest picture, repeated."""
    video = max(map(open_video, films), key=lambda video: video.height)
    film = footage.concatenated(f"{video.path.stem}-repeated.mp4", [video.path] * round(_TWO_HOURS / video.duration))
    show(f"{video.path.stem} for two hours, MB", analyze(film).megabytes, "the limit", 700, 1)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="of whole programmes, as .mp4")
    parser.add_argument("--minutes", type=float, default=5, help="of each, for the usual recipe; inf for all")
    parser.add_argument("--two-hours", action="store_true", help="only the memory of a two-hour film, as long again")
    arguments = parser.parse_args()
    if not (films := sorted(arguments.folder.absolute().glob("*.mp4"))):
        parser.error(f"{arguments.folder} has no .mp4 file")
    if arguments.two_hours:
        two_hours(films)
        return
    analyze(SHARED / "films" / "clips" / "two-people.mp4")  # so that no timed run compiles
    beside_the_recipe([_middle(film, arguments.minutes) for film in films])
    by_codec()
    in_the_window(films)


if __name__ == "__main__":
    main()
