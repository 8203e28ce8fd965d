"""The open project, as every view sees it."""

from collections.abc import Iterable

from PySide6.QtCore import Signal

from castviewer.api import Cast, Film, Person, Session, Track
from castviewer.gui.state.analysis import Analysis
from castviewer.gui.state.notices import Notices
from castviewer.gui.state.preferences import Preferences
from castviewer.gui.state.project import OpenProject
from castviewer.gui.state.proposals import Proposals
from castviewer.gui.state.selection import Playhead, Selection, owner, steady_order
from castviewer.gui.state.thumbnails import Thumbnails


class Document(OpenProject):
    """
    people      the cast's people as listed: by screen time, but edits do not reorder them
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

    def __init__(
        self, session: Session, cast: Cast, models: str | None, notices: Notices, preferences: Preferences
    ) -> None:
        super().__init__(session, cast, notices, preferences)
        self.people = list(cast.people)
        self.selection = Selection()
        self.playhead = Playhead(next(iter(cast.films), 0), self)
        self.thumbnails = Thumbnails(self.workers.add("thumbnails"), session.portrait, notices.report, self)
        self.analysis = Analysis(self, models)
        self.proposals = Proposals(self)
        self.analysis.changed.connect(self.choose_lead)
        self.closing.connect(self.thumbnails.close)

    @property
    def film(self) -> Film | None:
        """The film under the playhead."""
        return self.cast.films.get(self.playhead.film)

    def select(self, people: Iterable[int] = (), tracks: Iterable[int] = ()) -> None:
        """Choose people, tracks or both. A track's person is chosen with it."""
        chosen = frozenset(tracks)
        selection = Selection(tuple(dict.fromkeys([*people, *(owner(self.cast, track) for track in chosen)])), chosen)
        if selection != self.selection:
            self.selection = selection
            self.selection_changed.emit()

    def choose_lead(self) -> None:
        """Choose the person seen most, unless somebody is chosen."""
        if self.cast.people and not self.selection.people:
            self.select([self.cast.people[0].id])

    def sort_people(self) -> None:
        self.people = list(self.cast.people)
        self.cast_changed.emit()

    def show_track(self, track: Track) -> None:
        """Move the playhead to the face that stands for the track."""
        time = track.best_face.time
        self.playhead.seek(time if track.covers(time) else track.start, track.film)

    def show_person(self, person: Person) -> None:
        """Move the playhead to their portrait."""
        track = next(track for track in person.tracks if person.portrait in track.faces)
        self.playhead.seek(person.portrait.time if track.covers(person.portrait.time) else track.start, track.film)

    def _announce(self, old: Cast) -> None:
        cast, selected = self.cast, self.selection
        is_analyzed_anew = self.analysis.is_running or not cast.history.done
        self.people = list(cast.people) if is_analyzed_anew else steady_order(self.people, cast.people)
        self.selection = selected.carried(old, cast)
        if _lost_a_scan(old, cast):
            self.thumbnails.clear()
        if self.playhead.film not in cast.films:
            self.playhead.seek(0.0, next(iter(cast.films), 0))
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
