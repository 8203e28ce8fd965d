"""The review queue of a project."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from threading import Lock

import numpy as np

from castviewer.people.auto import stages
from castviewer.people.auto.cues import Cues
from castviewer.people.evidence import Evidence
from castviewer.people.grouper import DEFAULT_OPTIONS, Grouper
from castviewer.people.methods import repeatable
from castviewer.people.review.batches import batched
from castviewer.people.review.doubts import Doubt, Doubts, seconds_in_doubt
from castviewer.people.review.questions import Candidate, Question, Queue
from castviewer.project.cast import Cast
from castviewer.project.changes import proposals_from
from castviewer.project.editor import Editor
from castviewer.project.project import Project

_LEAST_SECONDS = 0.02  # less at stake than this is never asked
_LIKELY_CHANCE = 0.3  # of being a duplicate. Grouping has joined those over a half, so that bar would leave none
_LITTLE_SHARE = 0.01  # of everyone's screen time


class Review:
    """Ask for the `queue`, `answer` its first question, and ask again."""

    def __init__(self, project: Project, grouper: Grouper) -> None:
        self._grouper = grouper
        self._project = project
        self._cues: Cues | None = None
        self._groupings: list[np.ndarray] = []
        self._lock = Lock()

    def queue(self, skipped: Collection[Question] = ()) -> Queue:
        """What is worth asking now, without what was `skipped`."""
        cast = self._project.cast
        if not cast.people:
            return Queue((), 0.0, True)
        passed = {(each.person.id, track) for each in skipped for track in each.asked_tracks}
        with self._lock, repeatable():
            doubts = Doubts(self._cues_for(cast), cast, self._groupings)
            open_doubts = [
                doubt
                for doubt in _with_proposals(doubts.above(_LEAST_SECONDS), self._proposed(cast))
                if not any((doubt.person.id, track.id) in passed for track in doubt.candidate.tracks)
            ]
            questions = batched(open_doubts, doubts.trust.__getitem__)
        stake = seconds_in_doubt(open_doubts) if questions else 0.0
        return Queue(tuple(questions), stake, stake < _LITTLE_SHARE * sum(each.screen_time for each in cast.people))

    def likely_duplicates(self) -> dict[int, int]:
        """By person, somebody else in the cast that they may well be."""
        cast = self._project.cast
        if not cast.people:
            return {}
        with self._lock, repeatable():
            return Doubts(self._cues_for(cast), cast, self._groupings).duplicates(_LIKELY_CHANCE)

    def answer(self, question: Question, same: Collection[int]) -> None:
        """The candidates at these positions are the person, and the others are not. It is one edit."""
        yes, no = ([[track.id for track in group] for group in groups] for groups in question.groups(same))
        with self._project.changing():
            Editor(self._project).answer(question.person_in(self._project.cast).id, yes, no)

    def _proposed(self, cast: Cast) -> Iterator[Doubt]:
        """Each person's part of a proposal for somebody else, so that one answer moves all its tracks."""
        if self._project.options != DEFAULT_OPTIONS:  # the doubts are by the default method, and the others are slow
            return
        for proposal in proposals_from(cast, self._grouper.regrouped(cast, DEFAULT_OPTIONS, lambda _: None)):
            if proposal.person is None or proposal.person not in cast.people:
                continue
            parts = defaultdict(list)
            for track in proposal.tracks:
                parts[cast.person_of(track.id)].append(track)
            for owner, tracks in parts.items():
                stake = sum(track.duration * proposal.placements[track.id].confidence for track in tracks)
                if stake >= _LEAST_SECONDS and not (owner and owner.is_named and len(tracks) == len(owner.tracks)):
                    yield Doubt(proposal.person, Candidate(tuple(tracks), owner, stake))

    def _cues_for(self, cast: Cast) -> Cues:
        """Reading every face is the slow part, and most edits change no track."""
        tracks = [track for track in cast.tracks.values() if track.origin != "object"]
        if self._cues is None or self._cues.evidence.tracks != tracks:
            self._cues = Cues(Evidence(self._project, cast, tracks, {}))
            *_, last = stages(self._cues)
            self._groupings = [last.pieces, last.labels]
        return self._cues


def _with_proposals(doubts: list[Doubt], proposed: Iterable[Doubt]) -> list[Doubt]:
    """Most at stake first. A proposal stands for the doubts about its tracks."""
    proposed = list(proposed)
    covered = {track for _, candidate in proposed for track in candidate.tracks}
    others = [doubt for doubt in doubts if not covered.issuperset(doubt.candidate.tracks)]
    return sorted(proposed + others, key=lambda doubt: -doubt.candidate.stake)
