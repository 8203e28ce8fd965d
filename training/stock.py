"""Drawing takes longer than learning from a picture, so a stock is drawn once and filmed in ever new ways."""

from collections.abc import Callable
from multiprocessing import get_context
from typing import TypeVar

import cv2
import numpy as np

from training import things
from training.backdrops import backdrop
from training.chance import Chance
from training.figures import Figure, drawn, figure
from training.person import Person
from training.scenes import FIGURE_MARGIN, FIGURE_SIDE, Props
from training.surfaces import Sheet

_SIBLINGS, _VIEWS = 3, 4
_FLAT_SHARE = 0.4
_DRAWN_SIDE, _KEPT_SIDE, _MARGIN = 124, 88, 1.85
_BACKDROP, _KIN, _WHO, _NOW, _PROP, _HAT = range(6)  # each has its own seeds

T = TypeVar("T")
Family = list[list[Figure]]


def families(count: int, processes: int = 1) -> list[Family]:
    """Each is a few people who look much alike, with a few views of each."""
    return _many(_family, count, processes)


def backdrops(count: int, processes: int = 1) -> list[np.ndarray]:
    return _many(_backdrop, count, processes)


def props(count: int, processes: int = 1) -> Props:
    figures, others = zip(*_many(_prop, count, processes), strict=True)
    return Props(figures, others, backdrops(count // 5 + 1, processes))


def _many(make: Callable[[int], T], count: int, processes: int) -> list[T]:
    if processes == 1:
        return list(map(make, range(count)))
    with get_context("spawn").Pool(processes) as pool:
        return pool.map(make, range(count), chunksize=50)


def _backdrop(number: int) -> np.ndarray:
    return backdrop(Chance(_BACKDROP, number))


def _family(number: int) -> Family:
    """Siblings dress alike, and put their hats on and off, so that a hat tells nothing."""
    now = Chance(_NOW, number)
    flatness, hatted = now.sometimes(_FLAT_SHARE, 0.4, 1), now.sometimes(0.35, 0.4, 0.9)
    people = [Person(Chance(_WHO, number, at), Chance(_KIN, number), flatness, _weight(now)) for at in range(_SIBLINGS)]

    def hat() -> Chance | None:
        return Chance(_HAT, number, now.happens(0.3)) if now.happens(hatted) else None

    return [[_view(person, now, hat()) for _ in range(_VIEWS)] for person in people]


def _weight(now: Chance) -> float:
    return now.sometimes(0.35, 0, 1) ** 2


def _view(person: Person, now: Chance, hat: Chance | None) -> Figure:
    yaw = now.about(0, 0.35) if now.happens(0.6) else now.between(-1.5, 1.5)
    view = figure(person, now, yaw, _DRAWN_SIDE, _MARGIN, _raised_hand(person, now, 0.05), hat)
    return view._replace(pixels=cv2.resize(view.pixels, (_KEPT_SIDE, _KEPT_SIDE), interpolation=cv2.INTER_AREA))


def _prop(number: int) -> tuple[Figure, np.ndarray]:
    """A face, and something that is none."""
    now = Chance(_PROP, number)
    person = Person(now, now, now.sometimes(_FLAT_SHARE, 0.4, 1), _weight(now))
    hat = now if now.happens(0.3) else None
    yaw = now.about(0, 0.4) if now.happens(0.35) else now.between(-1.8, 1.8)
    face = figure(person, now, yaw, FIGURE_SIDE, FIGURE_MARGIN, _raised_hand(person, now, 0.15), hat)
    if now.happens(0.15):
        return face, figure(person, now, np.pi + now.between(-0.85, 0.85), FIGURE_SIDE, FIGURE_MARGIN, hat=hat).pixels
    thing = now.pick((things.hand, things.ornament, things.ornament, things.trinket, things.trinket))
    return face, drawn(thing(person.skin, now), now, FIGURE_SIDE, FIGURE_MARGIN)[0]


def _raised_hand(person: Person, now: Chance, share: float) -> list[Sheet]:
    return things.hand(person.skin, now, (now.about(0, 7), now.about(-10, 3), 8)) if now.happens(share) else []
