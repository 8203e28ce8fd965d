"""Which faces are worth marking: by turns, one that a correction may help to place, and a random one for the prior."""

from collections.abc import Collection, Iterator
from itertools import chain, islice, zip_longest
from random import Random

import cv2
import numpy as np

from castviewer.engine.research.landmarks import POINTS, Card, card
from castviewer.faces import crops
from castviewer.faces.embedder import align
from castviewer.project.cast import Cast
from castviewer.project.project import Project
from castviewer.project.records import Face, Track

_CLEAR_QUALITY = 0.5
_MIN_QUALITY = 0.25  # below this a face is turned away, or too blurred to show its eyes
_LEAST_DOUBT, _LEAST_MISFIT = 0.1, 0.05
_UNSURE_SHARE = 0.3  # of the tracks, by the detector's score: in doubt more as faces than as people
_CANDIDATES = 60  # the most doubtful faces, of which those with the worst points come first
_TILTS = (-40, -30, -20, 20, 30, 40)  # degrees
_SIDE = 48
_SHIFT = 6  # pixels that the line of symmetry may lie off the middle


class FacesToMark:
    """Faces that lack landmarks and show both eyes."""

    def __init__(self, project: Project) -> None:
        self._project = project
        self._waiting: Iterator[Card] = iter(())

    def next(self, cast: Cast, seen: Collection[int]) -> Card | None:
        """A face whose id is not in `seen`, if one is left."""

        def is_new(each: Card) -> bool:
            return (
                each.face.id not in seen
                and each.track.id in cast.tracks
                and not _is_marked(cast, each.track, each.face)
            )

        if found := next(filter(is_new, self._waiting), None):
            return found
        shuffled = _shuffled(cast)  # anew, as a scan may have added faces
        turns = zip_longest(self._doubtful(cast), self._facing(shuffled))
        without_points = (each for each in self._cards(shuffled) if each.detected is None)  # mostly backs of heads
        self._waiting = chain(filter(None, chain.from_iterable(turns)), without_points)
        return next(filter(is_new, self._waiting), None)

    def _doubtful(self, cast: Cast) -> Iterator[Card]:
        """The best face of each track that is unsure of its person, by doubt and by how wrong its points look."""
        sure_score = np.quantile([track.score for track in cast.tracks.values()] or 1, _UNSURE_SHARE)
        doubts = {
            track: (1 - cast.confidence(track.id) if cast.person_of(track.id) else 1)
            for track in cast.tracks.values()
            if track.id not in cast.pinned and (track.score >= sure_score or track.best_face.quality >= _CLEAR_QUALITY)
        }
        faces = [(track, track.best_face) for track in sorted(doubts, key=lambda track: -doubts[track])]
        cards = self._facing(
            [each for each in faces if doubts[each[0]] > _LEAST_DOUBT and _is_worth_marking(cast, *each)]
        )
        while batch := list(islice(cards, _CANDIDATES)):
            wrong = [(doubts[each.track] * gain, each) for each in batch if (gain := misfit(each)) > _LEAST_MISFIT]
            yield from (each._replace(is_doubtful=True) for _, each in sorted(wrong, key=lambda pair: -pair[0]))

    def _cards(self, faces: list[tuple[Track, Face]]) -> Iterator[Card]:
        return (card(self._project, *each) for each in faces)

    def _facing(self, faces: list[tuple[Track, Face]]) -> Iterator[Card]:
        return (each for each in self._cards(faces) if each.shows_both_eyes)


def misfit(face: Card) -> float:
    """How wrong the detector's points look, from about 0 to 1.

    Detectors put upright points on a tilted head, so this is how much more symmetric the face is when it is turned.
    """
    assert face.detected is not None
    crop, points = crops.decode(face.jpeg), face.detected @ [1, 1j]  # as complex numbers, which turn easily

    def symmetry(degrees: float) -> float:
        turned = points.mean() + (points - points.mean()) * np.exp(1j * np.radians(degrees))
        grey = cv2.cvtColor(align(crop, np.c_[turned.real, turned.imag], _SIDE), cv2.COLOR_BGR2GRAY).astype(np.float32)
        detail = cv2.GaussianBlur(grey, (0, 0), 1) - cv2.GaussianBlur(grey, (0, 0), 3)
        middle = detail[2 * _SHIFT :, 2 * _SHIFT : -2 * _SHIFT]
        return float(cv2.matchTemplate(detail[2 * _SHIFT :, ::-1], middle, cv2.TM_CCOEFF_NORMED).max())

    return max(map(symmetry, _TILTS)) - symmetry(0)


def _shuffled(cast: Cast) -> list[tuple[Track, Face]]:
    """Clear faces tend to come first, and further faces of one track later.

    Extras come last, as whatever the detector mistook for a face is among them.
    """
    random = Random()
    rounds = [
        (not cast.person_of(track.id), (turn + 1) * random.expovariate(face.quality), track, face)
        for track in cast.tracks.values()
        for turn, face in enumerate(random.sample(track.faces, len(track.faces)))
        if _is_worth_marking(cast, track, face)
    ]
    return [(track, face) for *_, track, face in sorted(rounds, key=lambda each: each[:2])]


def _is_worth_marking(cast: Cast, track: Track, face: Face) -> bool:
    return track.origin != "object" and face.quality >= _MIN_QUALITY and not _is_marked(cast, track, face)


def _is_marked(cast: Cast, track: Track, face: Face) -> bool:
    placed = cast.verdicts.landmarks.get(track.mark(face))
    return placed is not None and len(placed.points) == len(POINTS)
