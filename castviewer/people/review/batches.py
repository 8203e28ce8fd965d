"""Putting doubts together as questions."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence

from castviewer.people.review.doubts import Doubt
from castviewer.people.review.questions import Candidate, Question
from castviewer.project.records import Person, Track
from castviewer.project.shared_frames import shared_frame

BATCH = 9  # a digit key each
_EXAMPLES = 6
_PREPARED = 12
_HALF, _ALONE = 0.1, 1.0  # a part this large of a person is asked about alone, if it outweighs the rest of a batch
_WORTH_A_LOOK = 0.03  # of the batch's first stake: a big question is not held up by trifles


def batched(doubts: Iterable[Doubt], trust: Callable[[Track], float]) -> list[Question]:
    """The best few questions, none of which depends on another. `doubts` come with the most at stake first."""
    waiting: dict[Person, list[Candidate]] = defaultdict(list)
    for person, candidate in doubts:
        waiting[person].append(candidate)
    questions: list[Question] = []
    offered: dict[Person, list[Track]] = defaultdict(list)
    while waiting and len(questions) < _PREPARED:
        person = max(waiting, key=lambda each: sum(candidate.stake for candidate in waiting[each][:BATCH]))
        anchor = max(person.tracks, key=trust)
        batch = _take(person, waiting[person], anchor, offered[person])
        if batch:
            asked = {track for candidate in batch for track in candidate.tracks}
            shown = examples([track for track in person.tracks if track not in asked], trust, _EXAMPLES)
            questions.append(Question(person, shown, tuple(_with_shared_frame(each, person) for each in batch)))
            used = asked.union(shown)
            for other in [each for each in waiting if each is not person and not asked.isdisjoint(each.tracks)]:
                del waiting[other]
            for candidates in waiting.values():
                candidates[:] = [each for each in candidates if used.isdisjoint(each.tracks)]
        waiting = {each: candidates for each, candidates in waiting.items() if candidates}
    return sorted(questions, key=lambda question: -question.stake)


def examples(tracks: Sequence[Track], merit: Callable[[Track], float], count: int) -> tuple[Track, ...]:
    """The best of each stretch of the tracks, so that they show several scenes, among the better half."""
    better = set(sorted(tracks, key=merit, reverse=True)[: max(len(tracks) // 2, count)])
    kept = [track for track in tracks if track in better]
    stretches = (kept[len(kept) * part // count : len(kept) * (part + 1) // count] for part in range(count))
    return tuple(max(stretch, key=merit) for stretch in stretches if stretch)


def _with_shared_frame(candidate: Candidate, person: Person) -> Candidate:
    start, end = min(each.start for each in candidate.tracks), max(each.end for each in candidate.tracks)
    others = [each for each in person.tracks if start < each.end and each.start < end and each not in candidate.tracks]
    return candidate._replace(shared=shared_frame(candidate.tracks, others))


def _take(person: Person, waiting: list[Candidate], anchor: Track, offered: list[Track]) -> tuple[Candidate, ...]:
    """The next batch. The `anchor` defines the person, and faces `offered` to one person never share a frame."""
    batch: list[Candidate] = []
    while waiting and len(batch) < BATCH and not (batch and waiting[0].stake < _WORTH_A_LOOK * batch[0].stake):
        candidate = waiting.pop(0)
        is_half = candidate.is_part_of(person) and candidate.seconds >= _HALF * person.screen_time
        if is_half and not batch and candidate.stake >= _ALONE * sum(each.stake for each in waiting[: BATCH - 1]):
            return (candidate,)
        is_new = set(offered).isdisjoint(candidate.tracks)
        if is_new and anchor not in candidate.tracks and not shared_frame(candidate.tracks, offered):
            batch.append(candidate)
            offered += candidate.tracks
    return tuple(batch)
