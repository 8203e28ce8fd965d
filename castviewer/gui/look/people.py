"""People's colours and portraits, which are the same in every view."""

from functools import cache

from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor, QPainter

from castviewer.api import Person, colour
from castviewer.gui.look.icons import paint_icon
from castviewer.gui.look.painting import inset, outline, paint_face
from castviewer.gui.look.theme import colours
from castviewer.gui.state.selection import EXTRAS
from castviewer.gui.state.thumbnails import Thumbnails


@cache
def person_colour(person: int) -> QColor:
    """The same for an id in both looks. Extras, with id 0, are grey."""
    return QColor(colour(person))


def paint_portrait(painter: QPainter, area: QRectF, person: Person | None, thumbnails: Thumbnails) -> None:
    """A round portrait in a ring of the person's colour; for the extras, a sign."""
    radius = area.width() / 2
    paint_face(painter, inset(area, 3), thumbnails.portrait(person) if person else None, radius - 3)
    outline(painter, inset(area, 0.5), person_colour(person.id if person else EXTRAS), radius, 2)
    if person is None:
        paint_icon(painter, inset(area, radius / 2), "users-three", colours().muted)
