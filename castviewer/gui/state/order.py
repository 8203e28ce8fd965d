"""The order in which people are listed."""

from collections.abc import Sequence

from castviewer.project.records import Person


def steady_order(before: Sequence[Person], ranked: Sequence[Person]) -> list[Person]:
    """`ranked`, but those listed `before` keep their order. A newcomer goes after the last who has more time."""
    now = {person.id: person for person in ranked}
    listed = [now.pop(person.id) for person in before if person.id in now]
    for newcomer in now.values():
        places = (at for at in range(len(listed), 0, -1) if listed[at - 1].screen_time >= newcomer.screen_time)
        listed.insert(next(places, 0), newcomer)
    return listed
