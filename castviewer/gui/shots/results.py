"""The list of shots on show: a search's or a bin's, with what the user has unticked, trimmed and reordered."""

from collections.abc import Callable, Collection
from functools import partial
from itertools import filterfalse
from typing import NamedTuple

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QUndoCommand, QUndoStack

from castviewer.api import Cast, Excerpt, Job, Query, Shot
from castviewer.gui.state.document import Document
from castviewer.gui.state.latest import Latest


class _Draft(NamedTuple):
    query: Query = Query()
    excerpts: tuple[Excerpt, ...] | None = None  # once trimmed or reordered, the list no longer follows the query
    unticked: frozenset[Excerpt] = frozenset()


class _Step(QUndoCommand):
    def __init__(self, title: str, before: _Draft, after: _Draft, show: Callable[[_Draft], None]) -> None:
        super().__init__(title)
        self._drafts = before, after
        self._show = show

    def undo(self) -> None:
        self._show(self._drafts[0])

    def redo(self) -> None:
        self._show(self._drafts[1])


class Results(QObject):
    """A change to a bin is an edit of the project. One to a search's list is a step of `steps`, and is not saved.

    shots     by excerpt, in the order shown
    bin       the name of the bin on show, or None for the search
    problems  why some subtitles could not be searched
    """

    changed = Signal()

    def __init__(self, document: Document, parent: QObject) -> None:
        super().__init__(parent)
        self.shots: dict[Excerpt, Shot] = {}
        self.bin: str | None = None
        self.problems: list[str] = []
        self.is_searching = True
        self.steps = QUndoStack(self)
        self._document = document
        self._searching = Latest(document, "shots", self)
        self._early_worker = document.worker("shots", self)
        self._searched = self._binned = _Draft()
        self._saving = 0  # changes to the bin that the cast does not show yet

    @property
    def query(self) -> Query:
        """A bin shows whole, so its query asks for nothing."""
        return self._draft.query

    @property
    def unticked(self) -> frozenset[Excerpt]:
        return self._draft.unticked

    @property
    def ticked(self) -> list[Excerpt]:
        return list(filterfalse(self.unticked.__contains__, self.shots) if self.unticked else self.shots)

    @property
    def has_ticked(self) -> bool:
        return len(self.shots) > len(self.unticked) or not self.unticked.issuperset(self.shots)

    def search(self, query: Query) -> None:
        """Work done on the last list can be had back with Undo."""
        self.bin, before = None, self._searched
        if query == before.query:
            self.refresh()
        elif before.excerpts is not None or before.unticked:
            self.steps.push(_Step("New Search", before, _Draft(query), self._show_search))
        else:
            self._show_search(_Draft(query))

    def open_bin(self, name: str | None) -> None:
        """With None, go back to the search as it was left."""
        self.bin, self._binned = name, _Draft(excerpts=())
        self.refresh()

    def keep(self, name: str) -> None:
        """Make a bin of the ticked shots, or add them to the end of the one with that name."""
        document, ticked = self._document, self.ticked
        name = document.cast.find_bin(name) or name
        document.edit(
            lambda edit: edit.keep_bin(name, [*document.session.cast.bins.get(name, ()), *ticked]),
            lambda _: self.open_bin(document.cast.find_bin(name)),
        )

    def toggle(self, chosen: Collection[Excerpt]) -> None:
        is_ticking = self.unticked.issuperset(chosen)
        unticked = self.unticked.difference(chosen) if is_ticking else self.unticked.union(chosen)
        self._change("Tick" if is_ticking else "Untick", self._draft._replace(unticked=unticked))

    def trim(self, old: Excerpt, new: Excerpt) -> None:
        if new != old:
            listed, shots = list(self.shots), list(self.shots.values())
            if old in self.shots:
                place = listed.index(old)
                listed[place], shots[place] = new, shots[place]._replace(start=new.start, end=new.end)
            self.shots = dict(zip(listed, shots, strict=True))
            unticked = self.unticked - {old} | {new} if old in self.unticked else self.unticked
            self._change("Trim", self._draft._replace(excerpts=tuple(self.shots), unticked=unticked))

    def move(self, chosen: Collection[Excerpt], place: int) -> None:
        """Put these shots before the one that is now at `place`."""
        listed, moved = list(self.shots), set(chosen)
        before, after = ([each for each in part if each not in moved] for part in (listed[:place], listed[place:]))
        order = [*before, *(each for each in listed if each in moved), *after]
        if order != listed:
            self.shots = {each: self.shots[each] for each in order}
            self._change("Reorder", self._draft._replace(excerpts=tuple(order)))

    def refresh(self) -> None:
        """Search again, in the cast as it is now."""
        cast = self._document.cast
        if self.bin is not None and not self._saving:
            self._follow_bin(cast)
        self._searched = self._searched._replace(query=_carried(self._searched.query, cast, self._document.shown.films))
        query, excerpts, _ = self._draft
        if excerpts is not None:
            query = Query(excerpts=[each for each in excerpts if each.film in cast.films])
        elif not query.films:
            query = query._replace(films=self._document.scope)
        self.is_searching = True
        self._find(query)
        self.changed.emit()

    def _find(self, query: Query) -> None:
        """Reading subtitles for the first time can take long, so meanwhile the shots show without their words."""
        finder = self._document.session.shots

        def find(job: Job) -> tuple[dict[Excerpt, Shot], list[str]]:
            return {shot.excerpt: shot for shot in finder.find(query, job)}, job.notices

        def show_early(shots: list[Shot]) -> None:
            is_waiting = self._searching.is_current(job) and self.is_searching
            if is_waiting and not finder.has_read({shot.film.id for shot in shots}):
                self.shots = {shot.excerpt: shot for shot in shots}
                self.changed.emit()

        job = self._searching.submit(find, lambda found: self._take(*found), self._fail)
        if not (query.says or finder.has_read(self._document.cast.films)):
            self._early_worker.submit(partial(finder.without_words, query), show_early, lambda _: None)

    @property
    def _draft(self) -> _Draft:
        return self._searched if self.bin is None else self._binned

    def _follow_bin(self, cast: Cast) -> None:
        """An unticked shot has left the bin, but stays on show until something else changes the bin."""
        assert self.bin is not None
        if (stored := cast.bins.get(self.bin)) is None:
            self.bin = None
        elif list(stored) != [each for each in self._binned.excerpts or () if each not in self.unticked]:
            self._binned = _Draft(excerpts=tuple(stored))

    def _change(self, title: str, draft: _Draft) -> None:
        if (name := self.bin) is None:
            self.steps.push(_Step(title, self._searched, draft, self._show_search))
            return

        def saved(_: object) -> None:
            self._saving -= 1
            self.refresh()

        def refused(error: BaseException) -> None:
            self._document.notices.report(error)
            saved(None)

        self._binned = draft
        self._saving += 1
        kept = [each for each in draft.excerpts or () if each not in draft.unticked]
        self._document.edit(lambda edit: edit.keep_bin(name, kept), saved, refused)
        self.refresh()

    def _show_search(self, draft: _Draft) -> None:
        before, self._searched = self._searched, draft
        if self.bin is None and before._replace(unticked=draft.unticked) == draft:  # ticks need no new search
            self.changed.emit()
        else:
            self.refresh()

    def _take(self, shots: dict[Excerpt, Shot], problems: list[str]) -> None:
        self.shots, self.problems, self.is_searching = shots, problems, False
        self.changed.emit()

    def _fail(self, error: BaseException) -> None:
        self._take({}, [])
        self._document.notices.report(error)


def _carried(query: Query, cast: Cast, films: Collection[int]) -> Query:
    """The same search after an edit or a change of scope, which may have merged or removed its people and films."""
    people, without = (
        tuple(dict.fromkeys(person.id for id in ids if (person := cast.find_person(int(id)))))
        for ids in (query.people, query.without)
    )
    excerpts = query.excerpts and [each for each in query.excerpts if each.film in cast.films]
    kept = tuple(id for id in query.films if id in films)
    return query._replace(
        people=people, without=without, films=kept if len(kept) < len(films) else (), excerpts=excerpts
    )
