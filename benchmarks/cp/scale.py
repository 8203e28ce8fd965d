"""Time and memory of grouping a long film by `cp`: the first time, and after each kind of change."""

import resource
import sys
import time

import numpy as np

from benchmarks import films
from castviewer.faces import crops
from castviewer.faces.found import FoundFace, FoundTrack
from castviewer.people.cache import erase_cache

_TRACKS = 5000


def main() -> None:
    """The sitcom's own tracks are repeated, each time with the crops shifted."""
    with films.scanned("sitcom-a") as session:
        project, film, originals = session.project, session.cast.films[1], list(session.cast.tracks.values())
        with project.changing():
            for number in range(_TRACKS - len(originals)):
                turn, place = divmod(number, len(originals))
                track, faces = originals[place], []
                for face in track.faces:
                    crop = np.roll(crops.decode(session.crop(face.id)), 2 * np.array(divmod(turn, 6)) - 5, (0, 1))
                    faces.append(FoundFace(face.time, face.box, face.quality, crops.encode(crop)))
                start = film.duration + number
                project.add_track(film.id, "scan", FoundTrack(start, start + 1, track.score, track.boxes, faces))
        some = iter(session.cast.tracks)
        print(f"\nGrouping {len(session.cast.tracks):,} tracks by cp, in seconds of processor time")
        for title, change in {
            "the first time": lambda: session.choose_method("cp-paper"),
            "after confirming a track": lambda: session.edit.confirm([next(some)]),
            "after dropping a track": lambda: session.edit.not_a_face([next(some)]),
            "with the number of people given": lambda: session.choose_method("cp-paper", 20),
            "after cutting a track": lambda: session.edit.cut_track(originals[-1].id, originals[-1].end - 0.05),
        }.items():
            change()
            started = time.process_time()
            session.regroup()
            print(f"{title:33}{time.process_time() - started:6.1f}", flush=True)
        erase_cache(session.path)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    print(f"Peak memory of this process: {peak / 1e6:.0f} MB")
