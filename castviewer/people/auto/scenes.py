"""What a scene says without a look at any face: hair and clothes, and where people stand."""

from typing import NamedTuple

import numpy as np

from castviewer.faces import outfit
from castviewer.faces.embedder import unit
from castviewer.people.auto.adaptation import shortened, steady_means, without_setting
from castviewer.people.auto.arrays import paired_products, pooled
from castviewer.people.auto.weights import Model, fitted, log_odds
from castviewer.people.evidence import Evidence

_REACH = 60  # tracks to each side that may be of the same scene
_SCENE_SECONDS = 60.0  # a link counts half across this gap
_BEST_LINKS = 8
_COLOURS_SIZE = 64
_FAINT = 0.4  # colours no further than this from the film's say little, as in uniform or in grey
_CLOSEST = 0.05  # of the usual distance: any closer is no more telling
_LEAST_USUAL = 0.3  # where all outfits are closer than this, they may all be one person's


class Links(NamedTuple):
    """Pairs of tracks that follow each other closely, each in both directions."""

    source: np.ndarray
    target: np.ndarray
    odds: np.ndarray  # log odds that they are one person
    nearness: np.ndarray  # 1 if one follows the other at once, and falling with the time between


class Scenes:
    def __init__(self, evidence: Evidence) -> None:
        count = len(evidence.tracks)
        rows, faces, outfits = evidence.described("outfit")
        outfits = outfits.reshape(-1, outfit.SIZE)
        means = pooled(outfits, rows, np.array([face.quality + 0.1 for face in faces]), count)
        colours = steady_means(outfits[outfit.COLOURS], rows, means[outfit.COLOURS])
        self.colours = _own_colours(unit(shortened(colours, _COLOURS_SIZE)), evidence.together)
        layouts = means[:, outfit.COLOURS[1].stop :].reshape(count, -1, 3)
        layouts = unit((layouts - layouts.mean(axis=1, keepdims=True)).reshape(count, -1))

        one = np.repeat(np.arange(count), _REACH)
        other = one + np.tile(np.arange(1, _REACH + 1), count)
        one, other = one[other < count], other[other < count]
        gaps, follows = evidence.gaps(one, other)
        self.one, self.other = one, other = one[follows], other[follows]
        self._nearness = 1 / (1 + np.maximum(gaps[follows], 0) / _SCENE_SECONDS)
        self.cues = {  # a row for each of those pairs
            "prior": np.ones(len(one)),
            "colours": paired_products(self.colours, self.colours, one, other),
            "layout": _closeness(layouts, one, other),
            "same place": _same_place(evidence, one, other),
        }

    def links(self, model: Model) -> Links:
        odds, nearness = np.tile(log_odds(model, self.cues), 2), np.tile(self._nearness, 2)
        return Links(np.append(self.one, self.other), np.append(self.other, self.one), odds, nearness)


def scene_links(evidence: Evidence) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """For methods with a face distance of their own: each track's few best links, and the log odds that they add."""
    model = fitted(is_built_in=False).scene
    source, target, odds, nearness = Scenes(evidence).links({**model, "prior": 0})
    odds = odds + np.log(nearness)
    order = np.lexsort((-odds, source))
    ranks = np.arange(len(order)) - np.searchsorted(source[order], source[order])
    kept = order[(ranks < _BEST_LINKS) & (odds[order] > 0)]
    return source[kept], target[kept], odds[kept]


def _own_colours(colours: np.ndarray, together: np.ndarray) -> np.ndarray:
    """A row for each track, without the colours that the film, or the people in one frame, have in common."""
    own = (colours - colours.sum(axis=0) / (len(colours) + 1)) * colours.any(axis=1, keepdims=True)
    size = np.linalg.norm(own, axis=1, keepdims=True)
    return unit(without_setting(unit(own), together, np.ones(len(own)))) * size / np.hypot(size, _FAINT)


def _closeness(vectors: np.ndarray, one: np.ndarray, other: np.ndarray) -> np.ndarray:
    """The log of how many times closer each pair is than is usual here: all may be in uniform, or in grey."""
    sizes = np.count_nonzero(vectors, axis=1)
    is_known = (sizes[one] > 0) & (sizes[other] > 0)
    if not is_known.any():
        return np.zeros(len(one))
    distances = np.maximum(2 - 2 * paired_products(vectors, vectors, one, other), 0)
    return is_known * -np.log(distances / max(np.median(distances[is_known]), _LEAST_USUAL) + _CLOSEST)


def _same_place(evidence: Evidence, one: np.ndarray, other: np.ndarray) -> np.ndarray:
    """1 if the `other` starts just where the `one` ended, in the same shot, and falling with the distance."""
    ends = []
    for track in evidence.tracks:
        film = evidence.cast.films[track.film]
        for _, x, y, w, h in track.boxes[[0, -1]].tolist():
            ends.append((film.shot_at(track.start), (x + w / 2) * film.width / film.height, y + h / 2, h))
    (shot, x, y, height), (next_shot, next_x, next_y, next_height) = np.array(ends)[[2 * one + 1, 2 * other]].mT
    return (shot == next_shot) * np.exp(-np.hypot(x - next_x, y - next_y) / np.sqrt(height * next_height))
