"""Where the cast may be wrong, and how much screen time hangs on it. It judges the result of any method."""

from collections.abc import Iterator, Sequence
from math import isclose
from typing import NamedTuple

import numpy as np
from scipy.special import expit

from castviewer.people.auto.arrays import PairTable, highest, set_free
from castviewer.people.auto.comparison import Comparison
from castviewer.people.auto.cues import Cues
from castviewer.people.auto.merging import merge_odds
from castviewer.people.auto.revising import Fit, fit, pieces_of
from castviewer.people.auto.splitting import halves
from castviewer.people.auto.weights import Model
from castviewer.people.review.questions import Candidate
from castviewer.project.answers import ANSWERED_CONFIDENCE
from castviewer.project.cast import Cast
from castviewer.project.decisions import Anchor, Merge
from castviewer.project.records import Person, Track

_MURKIEST_WORTH = 0.2  # of a poor or fleeting face's seconds: the user may not be able to place it either
_JUDGED_PIECE, _JUDGED_TRACK = 0.5, 0.15  # a smaller share of a merged person may have come along unseen


class _Prior(NamedTuple):
    """What is expected before the cues: three log odds and a limit."""

    track: float  # that a track is where it belongs, from its having been put there
    piece: float  # the same for a piece of several
    part: float  # that a group is part of somebody else after all
    least_chance: float  # a long part is not put to somebody that it is plainly not


_DOWNLOADED = _Prior(track=1.5, piece=0.5, part=0.0, least_chance=0.02)
# The built-in looks leave people in pieces more often than mixed, and are sometimes sure and wrong.
_BUILT_IN = _Prior(track=1.5, piece=2.0, part=1.2, least_chance=0.004)


class Doubt(NamedTuple):
    person: Person
    candidate: Candidate


class Doubts:
    """Groups are the people, best known first, and then each of the Extras alone."""

    def __init__(self, cues: Cues, cast: Cast, groupings: Sequence[np.ndarray]) -> None:
        """The people are doubted in the pieces that these `groupings` of the tracks cut them into."""
        self._cast, self._groupings = cast, groupings
        self._tracks = tracks = cues.evidence.tracks
        self._rows = {track.id: row for row, track in enumerate(tracks)}
        self._people = sorted(cast.people, key=lambda person: not person.is_named)
        self._groups = [person.tracks for person in self._people] + [(track,) for track in cast.extras]
        self._labels = np.zeros(len(tracks), int)
        for label, group in enumerate(self._groups):
            self._labels[[self._rows[track.id] for track in group]] = label
        former = {track: number for number, merged in enumerate(_merged_people(cast), 1) for track in merged}
        self._former = np.array([former.get(track.id, 0) for track in tracks])
        self._cues = cues = cues.adapted(self._labels)
        self._prior = _BUILT_IN if cues.faces.is_built_in else _DOWNLOADED
        self._wholes = Comparison(cues, self._labels, self._labels)
        self._listed = np.arange(len(self._groups)) < len(self._people)
        self._named = np.flatnonzero([person.is_named for person in self._people])
        faces, durations = cues.faces, cues.evidence.durations
        self._seconds = durations * np.clip(2 * faces.quality * faces.face_probability, _MURKIEST_WORTH, 1)
        self._seconds *= np.clip(durations, _MURKIEST_WORTH, 1)
        every = np.arange(len(tracks))
        self._track_fit = self._fit(Comparison(cues, every, self._labels), every, cues.weights.place)
        sureness = np.where([cast.is_confirmed(track.id) for track in tracks], 1, self._track_fit.chance)
        trust = faces.quality * sureness**4 * np.minimum(durations, 2) ** 0.25
        self.trust = dict(zip(tracks, trust.tolist(), strict=True))  # how well each stands for its person

    def above(self, least: float) -> list[Doubt]:
        """Those with at least this many seconds at stake, most first."""
        cues, labels = self._cues, self._labels
        doubts = [*self._joins(least), *self._misfits(np.arange(len(labels)), self._track_fit, least)]
        is_confirmed = np.array(self._vouched_for(as_pieces=False))
        for cut in (halves(cues, labels), *(pieces_of(labels, grouping) for grouping in self._groupings)):
            parts = set_free(cut, is_confirmed)  # what the user has confirmed is in no piece
            part_fit = self._fit(Comparison(cues, parts, labels), parts, cues.weights.merge)
            doubts += self._misfits(parts, part_fit, least, fewest=2)
        best = {(d.person, d.candidate.tracks): d for d in sorted(doubts, key=lambda doubt: doubt.candidate.stake)}
        return sorted(best.values(), key=lambda doubt: -doubt.candidate.stake)

    def duplicates(self, least_chance: float) -> dict[int, int]:
        """By person, the better known one that they most likely are, if that has such a chance."""
        chances = {
            (candidate.owner.id, person.id): candidate.stake / seconds
            for person, candidate in self._joins(0)
            if candidate.owner and (seconds := sum(self._seconds[self._rows[track.id]] for track in candidate.tracks))
        }
        return dict(pair for pair in sorted(chances, key=chances.__getitem__) if chances[pair] >= least_chance)

    def _joins(self, least: float) -> Iterator[Doubt]:
        """Groups that may be part of a better known person."""
        cues, labels, count = self._cues, self._labels, len(self._groups)
        comparison = self._wholes
        pairs = np.unique(np.sort(comparison.candidates, axis=0), axis=1)
        better, lesser = pairs[:, self._listed[pairs[0]]]
        is_open = (self._refusals(labels).at(lesser, better) == 0) & ~self._are_apart(lesser, better)
        better, lesser = better[is_open], lesser[is_open]
        odds = self._merge_odds(lesser, better)
        is_single = np.bincount(labels)[lesser] == 1
        odds[is_single] = np.minimum(odds, comparison.odds(cues.weights.place, lesser, better))[is_single]
        ratios = np.exp(np.minimum(odds, 30) + self._prior.part)
        chances = ratios / (1 + np.bincount(lesser, ratios, count)[lesser])
        confirmed = self._cast.verdicts.confirmed
        is_wanted = [confirmed.get(track.id, 0) is not None for track in self._tracks]  # not set aside by the user
        stakes = chances * np.bincount(labels, self._seconds * is_wanted)[lesser]
        for pair in np.flatnonzero((stakes >= least) & (chances >= self._prior.least_chance)).tolist():
            group = lesser[pair]
            owner = self._people[group] if self._listed[group] else None
            yield Doubt(self._people[better[pair]], Candidate(self._groups[group], owner, float(stakes[pair])))

    def _misfits(self, parts: np.ndarray, fits: Fit, least: float, fewest: int = 1) -> Iterator[Doubt]:
        """Parts that may not be their person's. Where they fit another better, a yes to that one settles both."""
        count, labels = len(fits.own), self._labels
        homes = highest(labels, parts, count).astype(int)
        chances = expit(
            np.logaddexp(0, fits.rival_odds) - fits.own - (self._prior.piece if fewest > 1 else self._prior.track)
        )
        seconds = np.bincount(parts, self._seconds)
        is_lesser = (
            np.bincount(parts, self._cues.faces.weight) <= np.bincount(labels, self._cues.faces.weight)[homes] / 2
        )
        is_open = np.isfinite(fits.own) & (is_lesser | (fewest == 1)) & (np.bincount(parts) >= fewest)
        is_open &= np.bincount(parts, self._seconds * self._vouched_for(as_pieces=fewest > 1)) < 0.9 * seconds
        is_open[self._merged_by_user(parts, _JUDGED_PIECE if fewest > 1 else _JUDGED_TRACK)] = False
        members = np.split(np.argsort(parts, kind="stable"), np.cumsum(np.bincount(parts))[:-1])
        for part in np.flatnonzero(
            is_open & (chances >= self._prior.least_chance) & (chances * seconds >= least)
        ).tolist():
            owner, tracks = self._people[homes[part]], tuple(self._tracks[row] for row in members[part])
            asked = self._people[fits.rival[part]] if fits.rival_odds[part] > max(fits.own[part], 0) else owner
            yield Doubt(asked, Candidate(tracks, owner, float(chances[part] * seconds[part])))

    def _merged_by_user(self, parts: np.ndarray, share: float) -> np.ndarray:
        """The parts that are mostly, and this share of, somebody that the user has merged: they have been judged."""
        shared = PairTable(parts, self._former, self._seconds, self._former.max() + 1)
        of_parts, of_former = (np.bincount(labels, self._seconds) for labels in (parts, self._former))
        needed = np.maximum(of_parts[shared.one] / 2, share * of_former[shared.other])
        return shared.one[(shared.other > 0) & (shared.values > needed)]

    def _vouched_for(self, as_pieces: bool) -> list[bool]:
        """For each track. A yes to several tracks at once settles their piece, but not each of them."""
        cast = self._cast
        return [
            cast.is_confirmed(track.id)
            or (
                as_pieces
                and track.id in cast.pinned
                and isclose(cast.confidence(track.id), ANSWERED_CONFIDENCE, abs_tol=1e-4)
            )
            for track in self._tracks
        ]

    def _fit(self, comparison: Comparison, parts: np.ndarray, model: Model) -> Fit:
        """Two people must not come back piece by piece if the user has told them apart, or may merge them whole."""
        own, rival, rival_odds = fit(comparison, model, self._listed)
        is_refused = self._refusals(parts).at(np.arange(len(own)), rival) > 0
        is_settled = self._are_apart(comparison.home, rival) | (self._merge_odds(comparison.home, rival) > 0)
        return Fit(own, rival, np.where(is_refused | is_settled, -np.inf, rival_odds))

    def _merge_odds(self, one: np.ndarray, other: np.ndarray) -> np.ndarray:
        weight, count = self._wholes.group_weight, len(self._groups)
        lighter, heavier = np.where(weight[one] <= weight[other], [one, other], [other, one])
        pairs, places = np.unique(lighter * count + heavier, return_inverse=True)
        return merge_odds(self._cues, self._wholes, *np.divmod(pairs, count))[places]

    def _are_apart(self, one: np.ndarray, other: np.ndarray) -> np.ndarray:
        """For pairs of groups: the user has said that they differ, or has given them two names."""
        places = {person.id: place for place, person in enumerate(self._people)}
        pairs = [[places[person] for person in pair] for pair in self._cast.verdicts.apart if pair <= places.keys()]
        first, second = np.array(pairs, int).reshape(-1, 2).T
        apart = PairTable(first, second, np.ones(len(first)), len(self._groups))
        return (apart.at(one, other) + apart.at(other, one) > 0) | np.isin([one, other], self._named).all(axis=0)

    def _refusals(self, parts: np.ndarray) -> PairTable:
        """For a part and a group: how many of the part's tracks the user has said are not that person."""
        places = {person.id: place for place, person in enumerate(self._people)}
        pairs = [
            (parts[self._rows[track]], places[person])
            for track, people in self._cast.verdicts.rejected.items()
            for person in people
            if track in self._rows and person in places
        ]
        part, group = np.array(pairs, int).reshape(-1, 2).T
        return PairTable(part, group, np.ones(len(part)), len(self._groups))


def _merged_people(cast: Cast) -> Iterator[frozenset[int]]:
    """The tracks that each person brought to a merge."""
    for edit in cast.history.done:
        if any(isinstance(each, Merge) for each in edit.decisions):
            yield from (cast.footage.find_all(each.marks) for each in edit.decisions if isinstance(each, Anchor))


def seconds_in_doubt(doubts: Sequence[Doubt]) -> float:
    """Doubts overlap, so each track counts once, by the gravest that it is part of."""
    chances: dict[Track, float] = {}
    for _, candidate in doubts:
        chance = candidate.stake / candidate.seconds
        chances |= {track: chance for track in candidate.tracks if chance > chances.get(track, 0)}
    return sum(track.duration * chance for track, chance in chances.items())
