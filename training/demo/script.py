"""The demo's story: who is in each shot, where, and what is said."""

from typing import NamedTuple

Colour = tuple[float, float, float]  # linear blue, green and red


class Role(NamedTuple):
    name: str
    seed: int  # of the drawn head
    clothes: Colour
    is_disguised: bool = False


class Shot(NamedTuple):
    """The first of the `roles` says the `line`. They stand from the left, or from the right if `is_reversed`."""

    seconds: float
    place: str
    face_height: float = 0.0  # as a share of the picture's
    roles: tuple[Role, ...] = ()
    line: str = ""
    is_reversed: bool = False


MARA = Role("Mara", 43, (0.015, 0.08, 0.42))
TOMAS = Role("Tomas", 25, (0.2, 0.08, 0.02))
OKORO = Role("Okoro", 3, (0.24, 0.25, 0.26))
INES = Role("Ines", 1, (0.1, 0.22, 0.03))
PRIYA = Role("Priya", 18, (0.08, 0.015, 0.08))
SAM = Role("Sam", 56, (0.02, 0.14, 0.22))
TOMAS_AT_NIGHT = TOMAS._replace(clothes=(0.03, 0.03, 0.1), is_disguised=True)

_CLOSE, _MEDIUM, _GROUP = 0.4, 0.26, 0.17
SHOTS = (
    Shot(2.5, "pad", line="One day before the launch."),
    Shot(3.5, "control", _GROUP, (OKORO, MARA, TOMAS), "Good morning. Is the rocket ready?"),
    Shot(3, "control", _CLOSE, (MARA,), "It is, Professor. But the launch key is gone."),
    Shot(2.5, "control", _CLOSE, (OKORO,), "Gone? Who had the key last?", True),
    Shot(3, "control", _MEDIUM, (TOMAS, MARA), "Don't look at me, Mara.", True),
    Shot(2.5, "control", _CLOSE, (MARA,), "I am looking at you, Tomas."),
    Shot(2, "coffee"),
    Shot(3.5, "canteen", _MEDIUM, (MARA, INES), "Ines, have you seen a small red key?"),
    Shot(3, "canteen", _CLOSE, (INES,), "Only coffee cups. Ask Priya.", True),
    Shot(3, "canteen", _GROUP, (PRIYA, INES, MARA), "Somebody walks out to the rocket every night.", True),
    Shot(2.5, "canteen", _CLOSE, (PRIYA,), "He has a red cap and a white beard.", True),
    Shot(2.5, "canteen", _CLOSE, (MARA,), "Then I shall wait up for him."),
    Shot(2, "stars", line="That night."),
    Shot(3, "night", _MEDIUM, (TOMAS_AT_NIGHT,), "Now, where did I drop it?", True),
    Shot(2.5, "night", _CLOSE, (MARA,), "Tomas! Take off that false beard."),
    Shot(3, "night", _CLOSE, (TOMAS_AT_NIGHT,), "I lost the key in the grass. Help me look.", True),
    Shot(3, "field", _MEDIUM, (SAM, MARA), "Is this yours? I found it by the gate.", True),
    Shot(2.5, "field", _CLOSE, (MARA,), "The key! Thank you, Sam."),
    Shot(2, "field", _CLOSE, (SAM,), "Have a good launch.", True),
    Shot(3, "control", _GROUP, (PRIYA, OKORO, INES, TOMAS), "All is ready for the launch."),
    Shot(2.5, "control", _CLOSE, (TOMAS,), "May I turn the key?", True),
    Shot(3, "control", _MEDIUM, (MARA, OKORO), "No. Three, two, one…"),
    Shot(2.5, "pad"),
)
