"""The Films workspace: every film, or one person's page."""

from collections import Counter
from collections.abc import Iterable
from functools import partial

from PySide6.QtCore import QModelIndex, Qt, QTimer
from PySide6.QtGui import QCursor, QDragEnterEvent, QDropEvent, QKeySequence, QShowEvent
from PySide6.QtWidgets import QWidget

from castviewer.api import FILM_ORDERS, FILM_STATES, Cast, FilmSummary, Query, film_summaries, find_films, tracks_in
from castviewer.common.wording import clock_text, counted, duration_text
from castviewer.gui.cast.gallery_panel import Portrait
from castviewer.gui.commands import Commands, Keys
from castviewer.gui.films.actions import FilmActions
from castviewer.gui.films.lists import FilmList, PeopleList
from castviewer.gui.look.painting import Empty
from castviewer.gui.state.document import Document
from castviewer.gui.widgets.choices import Choice
from castviewer.gui.widgets.parts import (
    STRETCH,
    Label,
    Panel,
    ShortLabel,
    button,
    column,
    dropped_files,
    row,
    search_field,
    splitter,
    tool_button,
)

_REFRESH_MILLISECONDS = 250  # a scan changes the cast many times a second
_NO_FILMS = Empty("film-strip", "No films yet", "Drop films, a folder or another project here.")
_NO_MATCH = Empty("magnifying-glass", "No film matches", "Try fewer words, or any state.")


class FilmsWorkspace(Panel):
    def __init__(self, document: Document, commands: Commands) -> None:
        super().__init__()
        self._commands = commands
        self._document = document
        self._actions = FilmActions(document, self)
        self._worker = document.worker("films", self)
        self._paths: object = None  # those that were last looked for
        self._missing: set[int] = set()
        self._is_loading = False
        self._cast, self._summaries, self._counts = document.cast, list[FilmSummary](), Counter[int]()
        self._person = 0  # whose page shows
        self.films, self.people = FilmList(document), PeopleList(document)
        self.search, self.who = search_field("Search films and names"), search_field("Search people")
        self.state, self.order = Choice("State", _as_titles(FILM_STATES)), Choice("Order", _as_titles(FILM_ORDERS))
        self.summary, self.name, self.facts = (
            ShortLabel(role="muted"),
            ShortLabel(role="title"),
            ShortLabel(role="muted"),
        )
        self.order.setSizeAdjustPolicy(Choice.SizeAdjustPolicy.AdjustToContents)
        self._find = button("Find Missing Films…", self._actions.choose_where_lost, "quiet")
        self._find.hide()
        self._page = QWidget()
        self._lay_out()
        self.setFocusProxy(self.films)
        self.setAcceptDrops(True)
        self._soon = QTimer(self, singleShot=True, interval=_REFRESH_MILLISECONDS)
        self._soon.timeout.connect(self._load)
        document.cast_changed.connect(self._load)
        for signal in (self.search.textChanged, self.state.activated, self.order.activated):
            signal.connect(lambda: self._show_films(from_top=True))
        self.who.textChanged.connect(self._show_people)
        self.people.chosen.connect(lambda keys: self._choose(keys[0] if keys else 0))
        self.films.chosen.connect(commands.refresh)
        self.films.activated.connect(self._watch)
        self.films.customContextMenuRequested.connect(lambda: commands.pop_up("films", QCursor.pos()))

    def show_person(self, person: int) -> None:
        """Their page, with every film that they are in."""
        self.state.setCurrentIndex(0)
        for field in (self.search, self.who):
            field.clear()
        self._choose(person)
        self.people.show_selection([person], reveal=True)

    def showEvent(self, event: QShowEvent) -> None:
        self._paths = None  # a drive may have come or gone
        self.films.stills.retry()
        self._choose(self._person)
        self._load()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        event.setAccepted(bool(dropped_files(event)))

    def dropEvent(self, event: QDropEvent) -> None:
        event.setDropAction(Qt.DropAction.CopyAction)
        event.accept()
        self._actions.add(dropped_files(event))

    def _lay_out(self) -> None:
        actions, add = self._actions, partial(self._commands.add, "File/films", owner=self, contexts=["films"])
        self._commands.add("Edit/search", "Search Films", self.search.setFocus, "Ctrl+F", owner=self)
        lock = add(
            lambda: "Unlock" if self._are_locked() else "Lock",
            lambda: (actions.unlock if self._are_locked() else actions.lock)(self._chosen_ids()),
            "L",
            "lock-simple",
            enabled=lambda: (chosen := self._chosen()) and all(each.film.is_scanned for each in chosen),
        )
        keys: list[Keys] = [QKeySequence.StandardKey.Delete, "Backspace"]
        remove = add(
            "Remove Film…", lambda: actions.ask_to_remove(self._chosen_ids()), keys, "trash", enabled=self._chosen
        )
        bar = row(
            button("Add Films…", actions.choose_files, "primary", "plus"),
            button("Add a Folder…", actions.choose_folder, icon_name="folder-open"),
            8,
            self.summary,
            self._find,
            *(tool_button(action, labelled=True) for action in (lock, remove)),
            margins=(16, 12, 12, 4),
        )
        bar.setStretchFactor(self.summary, 1)
        heading = row(
            Portrait(self._document),
            words := column(STRETCH, self.name, self.facts, STRETCH, spacing=1),
            button("Their Faces", self._document.cast_workspace_asked.emit, icon_name="users"),
            button("Their Shots", self._show_shots, icon_name="film-strip"),
            margins=(16, 8, 16, 4),
            spacing=12,
        )
        heading.setStretchFactor(words, 1)
        self._page.setLayout(heading)
        self._page.setFixedHeight(76)
        side = Panel(column(row(self.who, margins=(12, 12, 12, 0)), self.people))
        advice = "Drop films, a folder or another project here to add them. Double-click a film or a face to watch it."
        foot = row(Label(advice, "caption", wrap=True), margins=(16, 8, 16, 10))
        filters = row(self.search, self.state, self.order, margins=(16, 8, 16, 8))
        main = Panel(column(bar, self._page, filters, self.films, foot, spacing=0))
        sides: dict[QWidget, int] = {side: 250, main: 1000}
        self.setLayout(row(splitter("films", Qt.Orientation.Horizontal, sides, self._document.preferences, main)))

    def _chosen(self) -> list[FilmSummary]:
        return [self.films.contents.items[id] for id in self._chosen_ids()]

    def _chosen_ids(self) -> list[int]:
        return [id for id in self.films.selected_keys() if id in self._document.cast.films]

    def _are_locked(self) -> bool:
        return bool(chosen := self._chosen()) and all(each.is_locked for each in chosen)

    def _choose(self, person: int) -> None:
        is_other, self._person = person != self._person, person
        if self._document.cast.find_person(person) and person not in self._document.selection.people[:1]:
            self._document.select([person])
        self._show_films(from_top=is_other)

    def _show_shots(self) -> None:
        """In the chosen films, or else in all that are listed."""
        self._document.set_scope(())
        films = self._chosen_ids() or self.films.contents.keys
        self._document.shots_asked.emit(
            Query([self._person], films=films if len(films) < self._counts[self._person] else ())
        )

    def _watch(self, index: QModelIndex) -> None:
        """In the Cast workspace: the face that was clicked, the person's first appearance, or the film's start."""
        document, film, person = self._document, self.films.contents.keys[index.row()], self.films.person
        is_clicked = self.films.indexAt(self.films.mouse) == index
        if is_clicked and (sighting := self.films.sighting_at(self.films.mouse)):
            document.select([sighting.person.id])
            document.show_track(sighting.track)
        else:
            document.playhead.seek(tracks_in(person, film)[0].start if person else 0.0, film)
        document.cast_workspace_asked.emit()

    def _load(self) -> None:
        if not self.isVisible():
            return
        if self._is_loading:
            self._soon.start()
            return
        self._is_loading = True
        self._worker.submit(partial(self._work_out, cast := self._document.cast), partial(self._show, cast))

    def _work_out(self, cast: Cast) -> tuple[list[FilmSummary], Counter[int]]:
        paths = [film.path for film in cast.films.values()]
        if paths != self._paths:
            self._paths, self._missing = paths, set(self._document.session.films.missing())
        summaries = film_summaries(cast, self._missing)
        return summaries, Counter(person.id for each in summaries for person in each.seconds)

    def _show(self, cast: Cast, found: tuple[list[FilmSummary], Counter[int]]) -> None:
        self._is_loading, self._cast, (self._summaries, self._counts) = False, cast, found
        person = cast.find_person(self._person)
        self._person = person.id if person and person.id in self._counts else 0
        self._find.setVisible(bool(self._missing))
        self._show_people()
        self._show_films()

    def _show_people(self) -> None:
        search = self.who.text().strip().casefold()
        found = (each for each in self._cast.people if search in f"{each.name}\n{each.role}".casefold())
        listed = {each.id: (each, self._counts[each.id]) for each in sorted(found, key=lambda each: not each.is_named)}
        self.people.show_items({0: (None, len(self._summaries))} | listed, [self._person])

    def _show_films(self, from_top: bool = False) -> None:
        films, everything = self.films, self._summaries
        films.person = person = self._cast.find_person(self._person)
        found = find_films(everything, self.search.text(), person, self.state.value, self.order.value)
        films.empty = _NO_MATCH if everything else None if self._cast.films else _NO_FILMS
        films.show_items({each.film.id: each for each in found}, films.selected_keys())
        if from_top:
            films.scrollToTop()
        facts = [(f"{len(found):,} of " if len(found) < len(everything) else "") + counted(len(everything), "film")]
        facts.append(clock_text(sum(each.film.duration for each in found)))
        if waiting := sum(not each.film.is_scanned for each in everything):
            facts.append(f"{waiting:,} still to scan")
        self.summary.setText("  ·  ".join(facts) if everything else "")
        self._page.setVisible(person is not None)
        if person:
            seen = f"{duration_text(person.screen_time)} in {counted(self._counts[person.id], 'film')}"
            facts = [person.role, seen, *person.fields.values(), "recognised by face" * person.is_recognised]
            self.name.setText(person.name)
            self.facts.setText("  ·  ".join(filter(None, facts)))
        self._commands.refresh()


def _as_titles(names: Iterable[str]) -> dict[str, str]:
    return {name: name for name in names}
