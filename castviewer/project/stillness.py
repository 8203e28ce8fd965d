"""Who never moves, as on a poster. A living face seldom keeps as still as a detector does on a photo."""

from collections import defaultdict
from collections.abc import Iterable

import numpy as np

from castviewer.project.records import Person, Track

_DRIFT = 0.03  # of the face's size, in three quarters of a track's samples


def never_moving(people: list[Person]) -> set[int]:
    """Their ids. Nearly everybody moves in their first track, so the rest are seldom looked at."""
    for part in (slice(1), slice(1, None)):
        judge(track for person in people for track in person.tracks[part])
        people = [person for person in people if all(track.is_still for track in person.tracks[part])]
    return {person.id for person in people}


def mark_still(tracks: Iterable[Track]) -> None:
    """Those that an earlier judgement found still."""
    for track in tracks:
        vars(track)["is_still"] = True


def judge(tracks: Iterable[Track]) -> None:
    """Set each one's `is_still`. Those with the same number of samples are judged at once."""
    by_length = defaultdict(list)
    for track in tracks:
        if track.is_still is None:
            by_length[len(track.boxes)].append(track)
    for alike in by_length.values():
        boxes = np.array([track.boxes for track in alike])
        sides = boxes[..., 3:]
        centres = (boxes[..., 1:3] + sides / 2) / sides.mean(axis=1, keepdims=True)
        drifts = np.abs(centres - np.median(centres, axis=1, keepdims=True)).max(axis=2)
        for track, drift in zip(alike, np.quantile(drifts, 0.75, axis=1).tolist(), strict=True):
            vars(track)["is_still"] = track.origin == "scan" and drift < _DRIFT
