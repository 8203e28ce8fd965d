"""The number in a default name, such as "Person 3". It is the id, unless a live scan's gaps have been closed."""

from collections.abc import Collection
from itertools import count

from castviewer.project.cast import Cast


def by_screen_time(cast: Cast, scanned: Collection[int]) -> dict[int, int]:
    """By id, new numbers for the untouched people who are only in the films just scanned.

    Ids and numbers are swapped among themselves, so no later newcomer can take a number that is in use.
    """
    newcomers = [
        person.id
        for person in cast.people
        if person.id not in cast.verdicts.mentioned and all(track.film in scanned for track in person.tracks)
    ]
    unnamed = {each.id for each in (*cast.people, *cast.objects) if not each.is_named}
    numbers = {id: cast.number(id) for id in unnamed.difference(newcomers)}
    kept = set(numbers.values())
    free = (number for number in count(1) if number not in kept)
    numbers |= zip(newcomers, free, strict=False)
    highest = max((*numbers, *numbers.values()), default=0)
    numbers |= zip([id for id in range(1, highest + 1) if id not in numbers], free, strict=False)
    return {id: number for id, number in numbers.items() if id != number}
