"""What each edit does in the window: the questions it asks, and what is chosen afterwards."""

from collections.abc import Callable, Collection, Sequence
from functools import partial
from typing import Any

from PySide6.QtWidgets import QWidget

from castviewer.api import Editor, Person, SharedFrameError, Track
from castviewer.common.wording import counted
from castviewer.gui.cast.dialogs import SharedFrameDialog
from castviewer.gui.cast.gallery_panel import GalleryPanel
from castviewer.gui.cast.picker import Picker
from castviewer.gui.cast.side_by_side import Comparison, SplitProposal
from castviewer.gui.state.document import Document
from castviewer.gui.state.selection import EXTRAS, Selection, owner, successor
from castviewer.gui.widgets.parts import button


class Fixes:
    """An edit of tracks acts on those chosen or, with none, on all the chosen people's in the films shown."""

    def __init__(self, parent: QWidget, document: Document, gallery: GalleryPanel | None = None) -> None:
        self._parent = parent
        self._document = document
        self._gallery = gallery

    @property
    def people(self) -> list[Person]:
        return self._document.selection.persons(self._document.cast)

    def tracks(self, selection: Selection | None = None) -> list[Track]:
        cast, selection = self._document.shown, selection or self._document.selection
        return [cast.tracks[id] for id in sorted(selection.tracks) if id in cast.tracks] or selection.gallery(cast)

    def rename(self, person: Person, name: str) -> None:
        """A name that somebody has already offers the merge."""
        document = self._document

        def rename() -> None:
            # A scan may have regrouped while the name was typed.
            document.edit(lambda edit: edit.rename((successor(person, document.session.cast) or person).id, name))

        kind = document.cast.objects if person.tracks[0].origin == "object" else document.cast.people
        namesake = next((each for each in document.cast.named(name) if each.id != person.id and each in kind), None)
        if namesake is None or name == person.name or not self._parent.isVisible():
            rename()
        else:
            self._compare(f"{namesake.name} is in the cast already. Merge the two?", (namesake, person), rename)

    def merge(self, people: Sequence[int]) -> None:
        self._forcible(lambda edit, force: edit.merge(people, force), lambda kept: self._document.select([kept]))

    def _merge_into_largest(self, *people: int) -> None:
        """Where no drop says who stays, it is whoever the user knows best by colour and place."""
        seconds = {id: person.screen_time for id in people if (person := self._document.cast.find_person(id))}
        self.merge(sorted(people, key=lambda id: -seconds.get(id, 0)))

    def merge_chosen(self) -> None:
        """Several people at once; for one, ask with whom."""
        person, *others = self.people
        if others:
            self._merge_into_largest(*(each.id for each in self.people))
        else:
            words = f"Merge {person.name} with…", "Merge"
            Picker(
                self._parent,
                self._document,
                words,
                person.tracks,
                [person.id],
                partial(self._merge_into_largest, person.id),
            )

    def compare(self) -> None:
        person, *others = self.people

        def compare(other: int) -> None:
            if second := self._document.cast.find_person(other):
                apart = partial(self._document.edit, lambda edit: edit.keep_apart(person.id, other))
                self._compare(f"Are {person.name} and {second.name} one person?", (person, second), apart)

        if others:
            compare(others[0].id)
        else:
            Picker(
                self._parent,
                self._document,
                (f"Compare {person.name} with…", "Compare"),
                person.tracks,
                [person.id],
                compare,
            )

    def move(self, tracks: Collection[int], person: int | None) -> None:
        """To a person, to `EXTRAS`, or with None to a new person."""
        if person == EXTRAS:
            self.take_away(Editor.set_aside, tracks)
        else:
            self._forcible(lambda edit, force: edit.move(tracks, person, force), self._stepping_on(tracks))

    def move_chosen(self, selection: Selection | None = None) -> None:
        tracks = self.tracks(selection)
        ids, owners = [track.id for track in tracks], {owner(self._document.cast, track.id) for track in tracks}
        words = f"Move {counted(len(ids), 'track')} to…", "Move"
        barred = owners if len(owners) == 1 else ()
        Picker(self._parent, self._document, words, tracks, barred, partial(self.move, ids), partial(self._found, ids))

    def name_face(self) -> None:
        """Say who the one chosen track is. The playhead stays on it."""
        document, tracks = self._document, self.tracks()
        if len(document.selection.tracks) != 1:
            return
        ids = [tracks[0].id]

        def choose_again(_: object) -> None:
            document.select(tracks=ids)

        def give(person: int) -> None:
            if person == owner(document.cast, ids[0]):
                document.edit(lambda edit: edit.confirm(ids))
            else:
                self._forcible(lambda edit, force: edit.move(ids, person, force), choose_again)

        def found(name: str) -> None:
            document.edit(lambda edit: edit.name_tracks(ids, name), choose_again)

        Picker(self._parent, document, ("This face is…", "Choose"), tracks, (), give, found)

    def propose_split(self) -> None:
        document, person = self._document, self.people[0]

        def show(leaving: list[int]) -> None:
            proposal = SplitProposal(self._parent, document, person, leaving)
            proposal.accepted.connect(lambda: self._split(proposal.leaving))

        document.jobs.start("Looking for a split", lambda _: document.session.inspect.propose_split(person.id), show)

    def take_away(self, change: Callable[[Editor, Collection[int]], object], tracks: Collection[int]) -> None:
        self._document.edit(lambda edit: change(edit, tracks), self._stepping_on(tracks))

    def reject(self) -> None:
        person = self.people[0].id
        self.take_away(lambda edit, tracks: edit.judge(person, different=tracks), self._document.selection.tracks)

    def confirm(self) -> None:
        tracks = [track.id for track in self.tracks()]
        self._document.edit(lambda edit: edit.confirm(tracks))

    def choose_portrait(self, track: int, face: int) -> None:
        self._document.edit(lambda edit: edit.choose_portrait(track, face))

    def choose_shown_portrait(self) -> None:
        """The chosen track's face nearest the playhead, which a tile moves to its own face."""
        track, playhead = self.tracks()[0], self._document.playhead
        is_shown = track.film == playhead.film and track.covers(playhead.time)
        face = min(track.faces, key=lambda face: abs(face.time - playhead.time)) if is_shown else track.best_face
        self.choose_portrait(track.id, face.id)

    def cut(self) -> None:
        """Cut the chosen track under the playhead, or the only one there."""
        document, time = self._document, self._document.playhead.time
        here = [track.id for track in document.cast.tracks_at(document.playhead.film, time)]
        theirs = [track for track in here if owner(document.cast, track) in document.selection.people]
        tracks = [track for track in here if track in document.selection.tracks] or theirs or here
        if len(tracks) == 1:
            document.edit(lambda edit: edit.cut_track(tracks[0], time), lambda piece: document.select(tracks=[piece]))
        else:
            document.notices.tell("To cut a track, put the playhead inside it and choose its box or tile.")

    def _found(self, tracks: Collection[int], name: str) -> None:
        self._forcible(lambda edit, force: edit.name_tracks(tracks, name, force), self._stepping_on(tracks))

    def _split(self, tracks: Collection[int]) -> None:
        self._document.edit(lambda edit: edit.move(tracks, force=True), lambda new: self._document.select([new]))

    def _compare(self, title: str, pair: tuple[Person, Person], if_two: Callable[[], object]) -> None:
        comparison = Comparison(self._parent, self._document, title, pair, self.move)
        comparison.accepted.connect(lambda: self._merge_into_largest(pair[0].id, pair[1].id))
        two = button("They Are Two People", comparison.reject)
        two.clicked.connect(lambda: if_two())
        comparison.choices.addWidget(two)

    def _forcible(self, change: Callable[[Editor, bool], Any], done: Callable[[Any], object]) -> None:
        """Make the edit; if it would join two faces of one frame, show that frame and ask."""
        document = self._document

        def ask(error: BaseException) -> None:
            if isinstance(error, SharedFrameError):
                force = partial(document.edit, lambda edit: change(edit, True), done)
                SharedFrameDialog(self._parent, document, error, force)
            else:
                document.notices.report(error)

        document.edit(lambda edit: change(edit, False), done, ask)

    def _stepping_on(self, leaving: Collection[int]) -> Callable[[object], None]:
        """For when these tracks have left the gallery: choose the next tile or person, so that work goes on there."""
        if self._gallery is None:
            return lambda _: None
        document, tiles, gone = self._document, self._gallery.tiles, set(leaving)
        people, shown = document.selection.people, [track.id for track in tiles.tracks]
        first = next((place for place, track in enumerate(shown) if track in gone), 0)
        nearest = [track for track in shown[first:] + shown[:first][::-1] if track not in gone]
        listed = [person.id for person in document.people]
        place = next((place for place, person in enumerate(listed) if person in people), 0)

        def step_on(_result: object) -> None:
            if not nearest and (neighbours := document.people[: place + 1]):
                document.select([neighbours[-1].id])
            elif document.selection.people == people:
                onward = next((id for id in nearest if id in tiles.contents.rows), None)
                document.select(people, [onward] if onward else [])
                if onward:
                    document.show_track(document.cast.track(onward))

        return step_on
