"""The sections of a cast list. They only arrange it: every figure counts everybody."""

from castviewer.project.cast import Cast

PRINCIPAL, SUPPORTING, BACKGROUND = SECTIONS = "Principal", "Supporting", "Background"

_FEW = 8  # people, who need no sections
_PRINCIPAL_SHARE, _BACKGROUND_SHARE = 0.25, 0.02  # of the lead's screen time
_SMALL_PART_SECONDS = 15.0  # never background, however long the film


def billing(cast: Cast) -> dict[int, str]:
    """By person, their section; nothing if the cast is short. Nobody whom the user named or confirmed is background."""
    if len(cast.people) <= _FEW and not cast.pictures:
        return {}
    lead, sections = cast.people[0].screen_time, {}
    for person in cast.people:
        is_picture = person.id in cast.pictures
        is_slight = is_picture or person.screen_time < min(_BACKGROUND_SHARE * lead, _SMALL_PART_SECONDS)
        if is_slight and not (person.is_named or person.is_confirmed):
            sections[person.id] = BACKGROUND
        else:
            is_principal = not is_picture and person.screen_time >= _PRINCIPAL_SHARE * lead
            sections[person.id] = PRINCIPAL if is_principal else SUPPORTING
    return sections
