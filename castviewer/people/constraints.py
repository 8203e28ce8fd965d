"""The step after any method. The user's decisions outrank "two faces in a frame are two people", which outranks K."""

from collections import Counter, defaultdict
from collections.abc import Hashable
from itertools import chain, count
from typing import NamedTuple

import numpy as np

from castviewer.people.evidence import Evidence
from castviewer.people.methods import Groups


class Constrained(NamedTuple):
    """A row for each track."""

    owners: list[Hashable | None]  # an int is a person that the user decided on; None is set aside
    confidence: np.ndarray


def constrain(groups: Groups, evidence: Evidence) -> Constrained:
    labels, pinned = groups.labels.tolist(), evidence.pinned.tolist()
    owners: list[Hashable | None] = [person if person > 0 else None for person in pinned]
    claims = _claims(labels, pinned, evidence.durations)
    beside = defaultdict(list)
    for one, other in evidence.together.tolist():
        beside[one].append(other)
        beside[other].append(one)
    confidence = groups.confidence.copy()
    for row in np.lexsort((-evidence.durations, -groups.confidence)).tolist():
        label = labels[row]
        if pinned[row] or label < 0:
            continue
        barred = {owners[other] for other in beside[row]}
        barred.update(evidence.cast.verdicts.rejected.get(evidence.tracks[row].id, ()))
        first_choice = claims.get(label, (label, 0))
        choices = chain([first_choice], ((label, spare) for spare in count(1)))
        owners[row] = next(choice for choice in choices if choice not in barred)
        if owners[row] != first_choice:
            confidence[row] /= 2
    return Constrained(owners, confidence)


def _claims(labels: list[int], pinned: list[int], durations: np.ndarray) -> dict[int, Hashable]:
    """A group's undecided tracks go with the person that most of its decided ones belong to."""
    seconds: dict[int, Counter[int]] = defaultdict(Counter)
    for label, person, duration in zip(labels, pinned, durations.tolist(), strict=True):
        if person > 0:
            seconds[label][person] += duration
    return {label: people.most_common(1)[0][0] for label, people in seconds.items()}
