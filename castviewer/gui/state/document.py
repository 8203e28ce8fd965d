"""The open project, as every view sees it."""

from collections.abc import Iterable

from PySide6.QtCore import Signal

from castviewer.api import Cast, Choices, Film, Person, Session, Track
from castviewer.gui.state.analysis import Analysis
from castviewer.gui.state.notices import Notices
from castviewer.gui.state.preferences import Preferences
from castviewer.gui.state.project import OpenProject
from castviewer.gui.state.proposals import Proposals
from castviewer.gui.state.selection import Playhead, Selection, owner, steady_order
from castviewer.gui.state.thumbnails import Thumbnails


class Document(OpenProject):
    """
    scope       the ids of the films that lists, figures and exports are of; none means all. See `set_scope`
    shown       `cast`, narrowed to those films
    together    what two people must share to count as together
    people      the people shown, as listed: by screen time, but edits do not reorder them
    selection   the one choice of people and tracks; change it with `select`
    playhead    the current film and time
    analysis    scanning
    proposals   what grouping would now do differently
    thumbnails  face pictures
    """

    selection_changed = Signal()
    cast_workspace_asked = Signal()
    naming_asked = Signal()
    person_page_asked = Signal(int)
    shots_asked = Signal(object)  # a query for the Shots workspace
    chart_asked = Signal(str)  # its name, for the Figures workspace

    def __init__(
        self, session: Session, cast: Cast, models: str | None, notices: Notices, preferences: Preferences
    ) -> None:
        super().__init__(session, cast, notices, preferences)
        self.scope: tuple[int, ...] = ()
        self.shown = cast
        self.together = Choices().together
        self._scope_asked: tuple[int, ...] = ()
        self.people = list(cast.people)
        self.selection = Selection()
        self.playhead = Playhead(next(iter(cast.films), 0), self)
        self.thumbnails = Thumbnails(self.workers.add("thumbnails"), session, notices.report, self)
        self.analysis = Analysis(self, models)
        self.proposals = Proposals(self)
        self.analysis.changed.connect(self.choose_lead)
        self.playhead.film_changed.connect(self._follow_playhead)
        self.closing.connect(self.thumbnails.close)

    @property
    def film(self) -> Film | None:
        """The film under the playhead."""
        return self.cast.films.get(self.playhead.film)

    @property
    def scope_title(self) -> str:
        films = self.shown.films
        return next(iter(films.values())).name if len(films) == 1 else f"{len(films)} of {len(self.cast.films)} films"

    def set_scope(self, films: Iterable[int]) -> None:
        """`cast_changed` follows, once the figures are worked out."""

        def show() -> None:
            self.people = []  # so that they are ranked anew
            self._announce(self.cast)
            self.choose_lead()

        asked = tuple(films)
        self._scope_asked = () if self.cast.films.keys() <= set(asked) else asked  # all, with those added later
        self.sync(show)

    def select(self, people: Iterable[int] = (), tracks: Iterable[int] = ()) -> None:
        """Choose people, tracks or both. A track's person is chosen with it."""
        chosen = frozenset(tracks)
        selection = Selection(tuple(dict.fromkeys([*people, *(owner(self.cast, track) for track in chosen)])), chosen)
        if len(selection.persons(self.shown)) < len(selection.persons(self.cast)):
            self.set_scope(())  # somebody from another film was asked for
        if selection != self.selection:
            self.selection = selection
            self.selection_changed.emit()

    def choose_lead(self) -> None:
        """Choose the person seen most, unless somebody is chosen."""
        if self.shown.people and not self.selection.people:
            self.select([self.shown.people[0].id])

    def sort_people(self) -> None:
        self.people = list(self.shown.people)
        self.cast_changed.emit()

    def show_track(self, track: Track) -> None:
        """Move the playhead to the face that stands for the track."""
        time = track.best_face.time
        self.playhead.seek(time if track.covers(time) else track.start, track.film)

    def show_person(self, person: Person) -> None:
        """Move the playhead to their portrait, or to their best face if that is not in the films shown."""
        tracks = (self.shown.find_person(person.id) or person).tracks
        track = next((track for track in tracks if person.portrait in track.faces), None)
        if track is None:
            self.show_track(max(tracks, key=lambda track: track.best_face.quality))
        else:
            self.playhead.seek(person.portrait.time if track.covers(person.portrait.time) else track.start, track.film)

    def _follow_playhead(self) -> None:
        """A film that the user goes to from elsewhere is shown, in place of one film or beside several."""
        if self.scope and self.playhead.film not in self.scope:
            self.set_scope([*(self.scope if len(self.scope) > 1 else ()), self.playhead.film])

    def _latest(self) -> Cast:
        cast = self.session.cast
        cast.within(self._scope_asked)  # it remembers, so the window's thread does not wait for this
        return cast

    def _announce(self, old: Cast) -> None:
        cast, selected = self.cast, self.selection
        shown = self.shown = cast.within(self._scope_asked)
        self.scope = () if shown is cast else tuple(shown.films)
        is_ranked_anew = self.analysis.is_running or not (cast.history.done and self.people)
        self.people = list(shown.people) if is_ranked_anew else steady_order(self.people, shown.people)
        self.selection = selected.carried(old, shown)
        if _lost_a_scan(old, cast):
            self.thumbnails.clear()
        if self.playhead.film not in shown.films:
            self.playhead.seek(0.0, next(iter(shown.films), 0))
        self.cast_changed.emit()
        if self.selection != selected:
            self.selection_changed.emit()


def _lost_a_scan(old: Cast, new: Cast) -> bool:
    """Whether faces were deleted, so that their ids may come to mean others."""
    return any(
        (now := new.films.get(film.id)) is None or (now.detector, now.embedder) != (film.detector, film.embedder)
        for film in old.films.values()
        if film.scanned
    )
