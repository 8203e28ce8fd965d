"""The review queue of a project."""

from collections import Counter
from collections.abc import Collection
from threading import Lock

from castviewer.errors import CastviewerError
from castviewer.people.auto.cues import Cues
from castviewer.people.evidence import Evidence
from castviewer.people.review.batches import batched
from castviewer.people.review.doubts import Doubts
from castviewer.people.review.questions import Question, Queue
from castviewer.project.cast import Cast
from castviewer.project.editor import Editor
from castviewer.project.project import Project

_LEAST_SECONDS = 0.02  # less at stake than this is never asked
_LITTLE_SHARE = 0.01  # of everyone's screen time


class Review:
    """Ask for the `queue`, `answer` its first question, regroup, and ask again."""

    def __init__(self, project: Project) -> None:
        self._project = project
        self._cues: Cues | None = None
        self._lock = Lock()

    def queue(self, skipped: Collection[Question] = ()) -> Queue:
        """What is worth asking now, without what was `skipped`."""
        cast = self._project.cast
        if not cast.people:
            return Queue((), 0.0, True)
        passed = {(each.person.id, track) for each in skipped for track in each.asked_tracks}
        with self._lock:
            doubts = Doubts(self._cues_for(cast), cast)
            open_doubts = [
                doubt
                for doubt in doubts.above(_LEAST_SECONDS)
                if not any((doubt.person.id, track.id) in passed for track in doubt.candidate.tracks)
            ]
            questions = batched(open_doubts, doubts.trust.__getitem__)
        stake = float(sum(candidate.stake for _, candidate in open_doubts)) if questions else 0.0
        return Queue(tuple(questions), stake, stake < _LITTLE_SHARE * sum(each.screen_time for each in cast.people))

    def answer(self, question: Question, same: Collection[int]) -> None:
        """The candidates at these positions are the person, and the others are not. It is one edit."""
        if not set(same) <= set(range(len(question.candidates))):
            raise CastviewerError(f"This question has the candidates 0 to {len(question.candidates) - 1}.")
        groups = [[track.id for track in candidate.tracks] for candidate in question.candidates]
        with self._project.changing():
            Editor(self._project).answer(
                _person_now(question, self._project.cast),
                same=[group for place, group in enumerate(groups) if place in same],
                different=[group for place, group in enumerate(groups) if place not in same],
            )

    def _cues_for(self, cast: Cast) -> Cues:
        """Reading every face is the slow part, and most edits change no track."""
        tracks = [track for track in cast.tracks.values() if track.origin != "object"]
        if self._cues is None or self._cues.evidence.tracks != tracks:
            self._cues = Cues(Evidence(self._project, cast, tracks))
        return self._cues


def _person_now(question: Question, cast: Cast) -> int:
    """Whoever has the faces that were shown: the cast may have been regrouped while the user looked."""
    owners = Counter(owner.id for track in question.examples if (owner := cast.person_of(track.id)))
    if not owners:
        raise CastviewerError("The cast has changed since that question was asked, so the answer was not kept.")
    return owners.most_common(1)[0][0]
