"""Where the cast may be wrong, and how much screen time hangs on it. It judges the result of any method."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from scipy.special import expit, softmax

from castviewer.faces.built_in_embedder import BuiltInEmbedder
from castviewer.people.auto.cues import Cues
from castviewer.people.auto.membership import Membership, membership
from castviewer.people.review.questions import Candidate
from castviewer.project.cast import Cast
from castviewer.project.records import Person

_TEMPERATURE = 1.2  # the cues are not independent, so their sum overstates the odds
_PER_FACE_FIT, _PER_LEAD = 0.5, 0.1  # how far a track's fit speaks against its being misplaced
_SUSPECTS = 3  # people that one group is put to, at most
_LEAST_CHANCE = 0.04  # a long part is not put to somebody that it is plainly not
_PATIENCE = 0.5  # each "no" about some faces makes them likelier to be nobody's
_MURKIEST_WORTH = 0.2  # of an extra's seconds: it may be no face, or one that the user cannot place either


class _Prior(NamedTuple):
    """Log odds, before the cues."""

    stranger: float  # that a group is nobody better known
    misplaced: float  # that a track is with the wrong person
    beside: float  # that a group is somebody it always shares a frame with: a mirror, or two boxes on one face


_WITH_MODEL = _Prior(stranger=1.0, misplaced=-3.5, beside=-8.0)
_LEARNT = {
    BuiltInEmbedder.name: _Prior(stranger=-1.0, misplaced=-3.0, beside=-6.0),
}


class Doubt(NamedTuple):
    person: Person
    candidate: Candidate


class Doubts:
    """Groups are the people, best known first, and then each of the Extras alone."""

    def __init__(self, cues: Cues, cast: Cast) -> None:
        self._cues, self._cast = cues, cast
        self._prior = _LEARNT.get(cues.face.embedder, _WITH_MODEL)
        self._tracks = tracks = cues.evidence.tracks
        self._rows = {track.id: row for row, track in enumerate(tracks)}
        self._people = sorted(cast.people, key=lambda person: not person.is_named)
        self._groups = [person.tracks for person in self._people] + [(track,) for track in cast.extras]
        self._labels = np.zeros(len(tracks), int)
        for label, group in enumerate(self._groups):
            self._labels[[self._rows[track.id] for track in group]] = label
        cues.learn_from(self._labels)
        self._listed = np.arange(len(self._groups)) < len(self._people)
        self._fit = self._without_settled_rivals(membership(cues, self._labels, self._listed))
        self._misplaced = self._chances_misplaced()
        trust = cues.face.clarity * (1 - self._misplaced) ** 8 * np.minimum(cues.evidence.durations, 2) ** 0.25
        self.trust = dict(zip(tracks, trust.tolist(), strict=True))  # how well each stands for its person

    def above(self, least: float) -> list[Doubt]:
        """Those with at least this many seconds at stake, most first."""
        return sorted([*self._joins(least), *self._misfits(least)], key=lambda doubt: -doubt.candidate.stake)

    def _joins(self, least: float) -> Iterator[Doubt]:
        """Groups that may be part of a better known person."""
        count, cues, refused = len(self._people), self._cues, self._refused()
        confirmed = self._cast.verdicts.confirmed
        is_open = [confirmed.get(track.id, 0) is not None for track in self._tracks]  # not set aside by the user
        seconds = np.bincount(self._labels, cues.evidence.durations * is_open)
        worth = np.maximum(cues.face.face_probability * cues.face.clarity, _MURKIEST_WORTH)
        seconds[count:] *= np.bincount(self._labels, worth)[count:]
        chances = self._chances_joined(refused)
        stakes = chances * (chances >= _LEAST_CHANCE) * (seconds * _PATIENCE ** refused.sum(axis=1))[:, None]
        suspects = np.argsort(-stakes, axis=1, kind="stable")[:, :_SUSPECTS]
        for group, rank in np.argwhere(np.take_along_axis(stakes, suspects, axis=1) >= least).tolist():
            owner, place = self._people[group] if group < count else None, suspects[group, rank]
            yield Doubt(self._people[place], Candidate(self._groups[group], owner, float(stakes[group, place])))

    def _misfits(self, least: float) -> Iterator[Doubt]:
        """Tracks that may not be their person's. Where they fit another better, a yes to that one settles both."""
        stakes, member = self._misplaced * self._cues.evidence.durations, self._fit
        for row in np.flatnonzero(stakes >= least).tolist():
            track, owner, rival = self._tracks[row], self._people[self._labels[row]], self._people[member.rival[row]]
            fits_rival = member.rival_odds[row] > max(member.own[row], self._prior.stranger)
            is_open = rival.id not in self._cast.verdicts.rejected.get(track.id, ())
            yield Doubt(rival if fits_rival and is_open else owner, Candidate((track,), owner, float(stakes[row])))

    def _chances_joined(self, refused: np.ndarray) -> np.ndarray:
        """(groups, people)"""
        groups, people = np.arange(len(self._groups))[:, None], np.arange(len(self._people))
        odds = self._cues.odds(self._labels).between(groups, people[None])
        odds += self._prior.beside * np.sqrt(self._beside())
        odds[refused | (groups <= people)] = -np.inf
        odds[: sum(person.is_named for person in self._people)] = -np.inf  # two names are two people
        stranger = np.full(len(groups), self._prior.stranger)
        return softmax(np.column_stack([odds, stranger]) / _TEMPERATURE, axis=1)[:, :-1]

    def _chances_misplaced(self) -> np.ndarray:
        """For each track."""
        cues, labels, listed, member = self._cues, self._labels, self._listed, self._fit
        lead = member.own - np.maximum(member.rival_odds, self._prior.stranger)
        odds = (
            self._prior.misplaced
            - _PER_FACE_FIT * membership(cues.faces_alone(), labels, listed).own
            - _PER_LEAD * lead
        )
        odds = np.maximum(odds, self._prior.misplaced + (member.rival_odds - member.own) / _TEMPERATURE)
        is_settled = np.array([self._cast.is_confirmed(track.id) for track in self._tracks])
        return np.where(is_settled | (np.bincount(labels)[labels] == 1), 0, expit(odds))

    def _without_settled_rivals(self, member: Membership) -> Membership:
        """Two people that the user has told apart must not come back as a question, track by track."""
        people, apart = self._people, self._cast.verdicts.apart
        is_settled = [
            own < len(people)
            and ((people[own].is_named and people[rival].is_named) or {people[own].id, people[rival].id} in apart)
            for own, rival in zip(self._labels.tolist(), member.rival.tolist(), strict=True)
        ]
        return member._replace(rival_odds=np.where(is_settled, -np.inf, member.rival_odds))

    def _beside(self) -> np.ndarray:
        """(groups, people): the share of the group's tracks that are in a frame with the person."""
        together = self._cues.evidence.together
        rows, others = np.vstack([together, together[:, ::-1]]).T
        rows, people = np.unique(np.stack([rows, self._labels[others]]), axis=1)
        return self._counted(self._labels[rows], people) / np.bincount(self._labels)[:, None]

    def _refused(self) -> np.ndarray:
        """(groups, people): the user has said that they differ."""
        verdicts = self._cast.verdicts
        places = {person.id: place for place, person in enumerate(self._people)}
        pairs = [[places[person] for person in pair] for pair in verdicts.apart if pair <= places.keys()]
        pairs += [
            [self._labels[self._rows[track]], places[person]]
            for track, people in verdicts.rejected.items()
            for person in people
            if track in self._rows and person in places
        ]
        better, lesser = np.sort(np.array(pairs, int).reshape(-1, 2)).T
        return self._counted(lesser, better) > 0

    def _counted(self, groups: np.ndarray, others: np.ndarray) -> np.ndarray:
        """(groups, people): how often each pair occurs."""
        counts = np.zeros((len(self._groups), len(self._people)))
        is_person = others < len(self._people)
        np.add.at(counts, (groups[is_person], others[is_person]), 1)
        return counts
