"""The lists of the Films workspace: films with their leading faces or one person's, and people with their films."""

from typing import NamedTuple

from PySide6.QtCore import QPoint, QRectF, QSizeF, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QStyleOptionViewItem

from castviewer.api import Face, FilmSummary, Person, Track, tracks_in
from castviewer.common.wording import clock_text, counted, duration_text
from castviewer.gui.look.icons import paint_icon
from castviewer.gui.look.painting import CENTRE, RIGHT, fill, inset, paint_face, write
from castviewer.gui.look.people import paint_portrait, person_colour
from castviewer.gui.look.theme import STAGE, colours, font
from castviewer.gui.shots.stills import Moment, Stills
from castviewer.gui.state.document import Document
from castviewer.gui.widgets.keyed_list import KeyedList, RowPainter, paint_card

_ROW, _POSTER, _WORDS, _FACE, _FACE_STEP = 96, QSizeF(142, 80), 250, 48, 76
_DESCRIBED_PEOPLE = 8


class Sighting(NamedTuple):
    person: Person
    track: Track

    @property
    def face(self) -> Face:
        return self.track.best_face


class FilmList(KeyedList):
    """Its keys are films' ids, and its items `FilmSummary`s. With a `person`, each row is about them."""

    def __init__(self, document: Document) -> None:
        super().__init__("Films", self._describe)
        self.document = document
        self.person: Person | None = None
        self.stills = Stills(document, self)
        _FilmRow(self)
        self.stills.loaded.connect(self.viewport().update)
        document.thumbnails.loaded.connect(self.viewport().update)

    @property
    def summaries(self) -> list[FilmSummary]:
        return list(self.contents.items.values())

    def sightings(self, summary: FilmSummary, room: int) -> list[Sighting]:
        """The clearest face of each leading person, or of the one person in each stretch of their tracks."""
        if self.person:
            tracks = tracks_in(self.person, summary.film.id)
            step = -(-len(tracks) // room) or 1
            runs = [(self.person, tracks[at : at + step]) for at in range(0, len(tracks), step)]
        else:
            runs = [(person, tracks_in(person, summary.film.id)) for person in list(summary.seconds)[:room]]
        return [Sighting(person, max(run, key=lambda track: track.best_face.quality)) for person, run in runs]

    def placed(self, summary: FilmSummary, cell: QRectF) -> list[tuple[QRectF, Sighting]]:
        left = cell.left() + _POSTER.width() + _WORDS + 44
        room = int(cell.right() - 12 - left) // _FACE_STEP
        sightings = enumerate(self.sightings(summary, room) if room > 0 else ())
        return [(QRectF(left + at * _FACE_STEP, cell.top() + 8, _FACE_STEP, _ROW - 16), each) for at, each in sightings]

    def sighting_at(self, point: QPoint) -> Sighting | None:
        index = self.indexAt(point)
        placed = self.placed(self.contents.item(index), QRectF(self.visualRect(index))) if index.isValid() else []
        return next((sighting for area, sighting in placed if area.contains(point)), None)

    def poster(self, summary: FilmSummary) -> Moment:
        film = summary.film
        for _, track in self.sightings(summary, 1):
            return Moment(film.id, track.best_face.time, track.start)
        return Moment(film.id, film.duration / 3, film.duration / 10)

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        first = self.verticalScrollBar().value() // _ROW
        in_view = (self.contents.items[key] for key in self.contents.keys[first : first + self.height() // _ROW + 2])
        self.stills.want(self.poster(each) for each in in_view if not each.is_missing)

    def _describe(self, summary: FilmSummary) -> str:
        people = [self.person] if self.person else list(summary.seconds)[:_DESCRIBED_PEOPLE]
        times = (f"{each.name}: {duration_text(summary.seconds.get(each, 0))}" for each in people)
        return "\n".join([str(summary.film.path), summary.state, *times])


class _FilmRow(RowPainter):
    view: FilmList
    height = _ROW

    def paint_row(self, painter: QPainter, option: QStyleOptionViewItem, summary: FilmSummary) -> None:
        look, cell, film, person = colours(), QRectF(option.rect), summary.film, self.view.person
        paint_card(painter, option)
        poster = QRectF(cell.left() + 16, cell.top() + 8, _POSTER.width(), _POSTER.height())
        self._paint_poster(painter, poster, summary)
        line = QRectF(poster.right() + 14, cell.top() + 16, min(_WORDS, cell.right() - poster.right() - 30), 20)
        name = painter.fontMetrics().elidedText(film.name, Qt.TextElideMode.ElideMiddle, int(line.width() * 0.88))
        write(painter, line, name, look.text, font(bold=True))
        facts = clock_text(max(film.duration, 1))
        if person:
            facts = f"{duration_text(summary.seconds.get(person, 0))} on screen, of {facts}"
        elif summary.is_final or summary.seconds:
            facts += f"  ·  {counted(len(summary.seconds), 'person', 'people')}"
        write(painter, line.translated(0, 21), facts, look.muted, font(0.9))
        line.translate(0, 42)
        if person:
            self._paint_presence(painter, line.adjusted(0, 6, -16, -6), summary, person)
        else:
            paint_icon(painter, QRectF(line.left(), line.top() + 3, 14, 14), *_sign(summary))
            write(painter, line.adjusted(20, 0, 0, 0), summary.state, look.muted, font(0.9))
        for area, each in self.view.placed(summary, cell):
            face = QRectF(area.center().x() - _FACE / 2, area.top() + (8 if person else 0), _FACE, _FACE)
            paint_face(painter, face, self.view.document.thumbnails.get(each.face.id), 8)
            caption = QRectF(area.left() + 2, face.bottom() + 2, area.width() - 4, 15)
            words = clock_text(each.track.start) if person else each.person.name
            write(painter, caption, words, look.text, font(0.82, not person and each.person.is_named), CENTRE)
            if not person:
                seconds = duration_text(summary.seconds[each.person])
                write(painter, caption.translated(0, 14), seconds, look.muted, font(0.82), CENTRE)

    def _paint_poster(self, painter: QPainter, area: QRectF, summary: FilmSummary) -> None:
        image = self.view.stills.get(self.view.poster(summary))
        if image is None or image.isNull():
            fill(painter, area, colours().raised, 4)
            paint_icon(painter, inset(area, 26), "film-strip", colours().faint)
            return
        painter.fillRect(area, QColor(STAGE))
        fitted = QRectF(area.topLeft(), QSizeF(image.size()).scaled(area.size(), Qt.AspectRatioMode.KeepAspectRatio))
        fitted.moveCenter(area.center())
        painter.drawImage(fitted, image)

    def _paint_presence(self, painter: QPainter, bar: QRectF, summary: FilmSummary, person: Person) -> None:
        fill(painter, bar, colours().line, 2)
        scale = bar.width() / summary.film.duration
        for track in tracks_in(person, summary.film.id):
            stretch = QRectF(bar.left() + track.start * scale, bar.top(), max(track.duration * scale, 1), bar.height())
            painter.fillRect(stretch, person_colour(person.id))


def _sign(summary: FilmSummary) -> tuple[str, str]:
    """An icon and its colour."""
    look = colours()
    if summary.is_missing or summary.film.unreadable:
        return "warning-circle", look.danger
    if summary.is_locked:
        return "lock-simple", look.accent
    return ("check", look.muted) if summary.is_final else ("clock", look.muted)


class PeopleList(KeyedList):
    """Its keys are ids, with 0 for everyone. Its items are a person, and how many films they are in."""

    def __init__(self, document: Document) -> None:
        super().__init__("People in the films", lambda item: f"{_name(item[0])}, {counted(item[1], 'film')}")
        self.thumbnails = document.thumbnails
        self.setSelectionMode(KeyedList.SelectionMode.SingleSelection)
        _PersonRow(self)
        document.thumbnails.loaded.connect(self.viewport().update)


class _PersonRow(RowPainter):
    view: PeopleList
    height = 44

    def paint_row(self, painter: QPainter, option: QStyleOptionViewItem, item: tuple[Person | None, int]) -> None:
        (person, films), look, cell = item, colours(), QRectF(option.rect)
        paint_card(painter, option)
        paint_portrait(painter, QRectF(16, cell.top() + 5, 34, 34), person, self.view.thumbnails)
        line = cell.adjusted(58, 0, -18, 0)
        write(painter, line.adjusted(0, 0, -34, 0), _name(person), look.text, font(bold=not person or person.is_named))
        write(painter, line, f"{films:,}", look.muted, font(0.9), RIGHT)


def _name(person: Person | None) -> str:
    return person.name if person else "Everyone"
