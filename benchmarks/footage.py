"""Films cut together from those in ../shared, with their labels. They are made by ffmpeg and kept in build/."""

import subprocess
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import numpy as np

from benchmarks.films import BUILD, FILMS, SHARED, film_path, labels, scanned
from castviewer.project.spans import joined as joined_spans
from castviewer.video.film import open_video

Labels = dict[float, list[tuple[list[float], str]]]
RATE = 24
QUICK_H264 = ("-c:v", "libx264", "-preset", "veryfast", "-crf", "21", "-pix_fmt", "yuv420p", "-an")


class Footage(NamedTuple):
    path: Path
    labels: Labels


def made(name: str, *arguments: str | Path) -> Path:
    """The film of that name, which ffmpeg makes with these arguments unless it is there."""
    path = BUILD / "footage" / name
    if not path.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        partial = path.with_stem("partial")
        subprocess.run(["ffmpeg", "-v", "error", "-y", *arguments, partial], check=True)
        partial.replace(path)
    return path


def concatenated(name: str, parts: list[Path]) -> Path:
    """Films of one format, end to end, without encoding again."""
    listing = BUILD / "footage" / f"{name}.txt"
    listing.write_text("".join(f"file '{part}'\n" for part in parts))
    return made(name, "-f", "concat", "-safe", "0", "-i", listing, "-c", "copy")


def regraded(name: str, film: str, look: str) -> Footage:
    return Footage(made(f"{name}.mp4", "-i", film_path(film), "-vf", look, *QUICK_H264), labels(film))


def soft_print(film: Path) -> Path:
    """A copy as blurred, dark and compressed as an old print from the web."""
    look = "scale=384:-2:flags=area,gblur=sigma=0.7,eq=gamma=0.8:saturation=0.75,scale=640:-2,format=yuv420p"
    return made(f"{film.stem}-soft.mp4", "-skip_loop_filter", "all", "-i", film, "-vf", look, *QUICK_H264, "-crf", "27")


def plain(film: str) -> Footage:
    return Footage(film_path(film), labels(film))


def black_and_white(film: str) -> Footage:
    return regraded(f"{film}-grey", film, "hue=s=0")


def mirrored(film: str) -> Footage:
    path, moments = regraded(f"{film}-mirrored", film, "hflip")
    return Footage(
        path, {time: [([1 - x - w, y, w, h], who) for (x, y, w, h), who in faces] for time, faces in moments.items()}
    )


def excerpts(name: str, film: str, spans: list[tuple[float, float]], look: str = "null") -> Footage:
    frames = [(round(start * RATE), round(end * RATE)) for start, end in spans]
    choice = "+".join(f"between(n,{first},{stop - 1})" for first, stop in joined_spans(frames))
    path = made(
        f"{name}.mp4", "-i", film_path(film), "-vf", f"select='{choice}',setpts=N/{RATE}/TB,{look}", *QUICK_H264
    )
    offsets = np.cumsum([0, *(stop - first for first, stop in frames)])
    moved = {
        time + (offset - first) / RATE: faces
        for (first, stop), offset in zip(frames, offsets, strict=False)
        for time, faces in labels(film).items()
        if first < time * RATE < stop - 1
    }
    return Footage(path, moved)


def shots_where(name: str, film: str, wanted: Callable[[list[list[str]]], bool]) -> Footage:
    """The shots whose labelled moments, each a list of people, are as `wanted`."""
    with scanned(film) as session:
        [scan] = session.cast.films.values()
    spans, moments = map(scan.shot_span, range(len(scan.cuts) + 1)), labels(film)

    def people(start: float, end: float) -> list[list[str]]:
        return [[person for _, person in faces] for time, faces in moments.items() if start < time < end]

    return excerpts(name, film, [span for span in spans if people(*span) and wanted(people(*span))])


def face_filling_the_frame() -> Footage:
    """One shot of the drama, cropped to the face and blown up to 1080 lines."""
    start, end = 160.5, 167.0
    boxes = [box for time, faces in labels("drama").items() if start < time < end for box, who in faces if who == "A"]
    x, y, w, h = np.median(boxes, axis=0)
    crop = f"crop=iw*{1.5 * w}:ih*{1.1 * h}:iw*{x - w / 4}:ih*{y - h / 20},scale=-2:1080"
    footage = excerpts("close-up", "drama", [(start, end)], crop)

    def enlarged(box: list[float]) -> list[float]:
        return [
            (box[0] - x + w / 4) / (1.5 * w),
            (box[1] - y + h / 20) / (1.1 * h),
            box[2] / (1.5 * w),
            box[3] / (1.1 * h),
        ]

    moved = {time: [(enlarged(box), who) for box, who in faces if who == "A"] for time, faces in footage.labels.items()}
    return Footage(footage.path, moved)


def hour_long_interview() -> Footage:
    """One two-shot, played forwards and backwards without a cut."""
    first, frames, repeats = 22 * RATE, 13 * RATE, 139
    swing = (
        f"trim=start_frame={first}:end_frame={first + frames},setpts=N/{RATE}/TB,split[a][b];[b]reverse[c];[a][c]concat"
    )
    part = made("swing.mp4", "-i", film_path("steel"), "-filter_complex", swing, "-r", str(RATE), *QUICK_H264)
    length = open_video(part).duration
    moments = {
        time - first / RATE: faces for time, faces in labels("steel").items() if 0 < time * RATE - first < frames
    }
    moved = {time + turn * length: faces for turn in range(repeats) for time, faces in moments.items()}
    return Footage(concatenated("interview.mp4", [part] * repeats), moved)


def forty_people(photos: int = 6) -> Footage:
    """Photos of forty people from LFW in a seeded order, each a shot of one second. The label is the central face."""
    files = [
        path for person in sorted((SHARED / "stills" / "lfw").iterdir()) for path in sorted(person.iterdir())[:photos]
    ]
    files = [files[row] for row in np.random.default_rng(0).permutation(len(files))]
    listing = BUILD / "footage" / "forty.txt"
    listing.parent.mkdir(parents=True, exist_ok=True)
    listing.write_text("".join(f"file '{path}'\nduration 1\n" for path in files))
    path = made(
        "forty.mp4", "-f", "concat", "-safe", "0", "-i", listing, "-vf", f"fps={RATE},scale=400:400", *QUICK_H264
    )
    return Footage(path, {n + 0.5: [([0.31, 0.27, 0.38, 0.48], file.parent.name)] for n, file in enumerate(files[:-1])})


def joined(look: str = "null", name: str = "joined") -> Footage:
    """The four labelled films as one, at 720 lines. The sitcoms share their letters."""
    parts, moments, offset = [], {}, 0.0
    for film in FILMS:
        fit = f"scale=1280:-2,pad=1280:720:0:(oh-ih)/2,setsar=1,{look}"
        parts.append(made(f"{name}-{film}.mp4", "-i", film_path(film), "-vf", fit, "-r", str(RATE), *QUICK_H264))
        video = open_video(film_path(film))
        share = 1280 / 720 * video.height / video.width
        for time, faces in labels(film).items():
            moments[offset + time] = [
                ([x, (1 - share) / 2 + y * share, w, h * share], who if who in "?-" else film[:3] + who)
                for (x, y, w, h), who in faces
            ]
        offset += open_video(parts[-1]).duration
    return Footage(concatenated(f"{name}.mp4", parts), moments)
