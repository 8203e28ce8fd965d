"""Taking films and people out of a project, and out of its history."""

from collections.abc import Collection, Iterator
from dataclasses import replace

from castviewer.faces.found import FoundTrack
from castviewer.project import decisions as d
from castviewer.project import tracks
from castviewer.project.cast import Cast
from castviewer.project.credits import KEY as CREDITS
from castviewer.project.footage import stored_id
from castviewer.project.placements import write_placements
from castviewer.project.project import Project
from castviewer.project.records import SET_ASIDE, Mark, Placements

_BLANK_TITLE = "An earlier edit"  # titles hold names


class Erasure:
    """Some films, and some people. Whoever is seen only in those films goes with them."""

    def __init__(self, cast: Cast, films: Collection[int] = (), people: Collection[int] = ()) -> None:
        self._cast = cast
        self._films = set(films)
        self._tracks = {track.id for track in cast.footage.tracks.values() if track.film in films}
        owners = {id: cast.owner(id) for id in cast.footage.tracks}
        self._tracks |= {track for track, owner in owners.items() if owner in people}
        # Decisions count too: somebody may have lost their tracks to an edit, or to a scan that is not finished.
        places = {(owner, cast.track(track).film) for track, owner in owners.items()}
        for decision in (each for edit in cast.history.done for each in edit.decisions):
            if isinstance(decision, d.Assign | d.Anchor) and decision.person:
                places.update((cast.verdicts.survivor(decision.person), mark.film) for mark in decision.marks)
        staying = {person for person, film in places if film not in films}
        self._people = {*people, *(person for person, _ in places if person not in staying)}
        self._names = {cast.person(person).name.casefold() for person in people}
        self._heirs: dict[int, list[int]] = {}  # by deleted track, the tracks that its other pieces became

    def carry_out(self, project: Project) -> None:
        """Call it inside `project.changing()`, on the cast that the project has then."""
        cast, database = self._cast, project.database
        self._new_ids: dict[int, int] = {}  # by piece, the track that it became
        self._heirs = {stored_id(track): [] for track in self._tracks}
        for piece in cast.footage.tracks.values():
            faces = [face.id for face in piece.faces if piece.covers(face.time)]
            if stored_id(piece.id) in self._heirs and piece.id not in self._tracks and faces:
                found = FoundTrack(piece.start, piece.end, piece.score, piece.boxes, [])
                heir = tracks.add_track(database, piece.film, piece.origin, found)
                self._heirs[stored_id(piece.id)].append(heir)
                for face in faces:
                    database.write("UPDATE faces SET track = ? WHERE id = ?", [heir, face])
                self._new_ids[piece.id] = heir
        # Drawn tracks whose drawing was undone are stored but unseen, and may be of anybody.
        drawn = {each.track for each in cast.footage.shaping if isinstance(each, d.Draw)}
        drawn.update(heir for heirs in self._heirs.values() for heir in heirs)
        undrawn = {track for (track,) in database.rows("SELECT id FROM tracks WHERE origin != 'scan'")} - drawn
        for track in {*self._heirs, *undrawn}:
            database.write("DELETE FROM tracks WHERE id = ?", [track])
        for film in self._films:
            database.write("DELETE FROM films WHERE id = ?", [film])
        database.write("DELETE FROM edits WHERE undone")
        scanned = self._placements_left(cast.scanned)
        scanned |= {
            heir: cast.placement(piece) or SET_ASIDE for piece, heir in self._new_ids.items() if heir not in scanned
        }
        stored = dict(database.rows("SELECT id, film FROM tracks"))
        for film in cast.films.keys() - self._films:
            own = {track: each for track, each in scanned.items() if stored.get(stored_id(track)) == film}
            write_placements(database, film, own, film in cast.final)
        for edit in cast.history.done:
            kept = tuple(rest for decision in edit.decisions for rest in self._what_stays(decision))
            if all(getattr(decision, "marks", None) == () for decision in kept):
                database.write("DELETE FROM edits WHERE id = ?", [edit.id])
            elif d.to_json(kept) != d.to_json(edit.decisions):
                values = [_BLANK_TITLE, d.to_json(kept), edit.id]
                database.write("UPDATE edits SET title = ?, decisions = ? WHERE id = ?", values)
        project.reload()

    def _placements_left(self, placements: Placements) -> Placements:
        return {
            self._new_ids.get(track, track): SET_ASIDE if self._is_gone(placement.person) else placement
            for track, placement in placements.items()
            if track in self._new_ids or stored_id(track) not in self._heirs
        }

    def _what_stays(self, decision: d.Decision) -> Iterator[d.Decision]:
        if any(self._is_gone(getattr(decision, field, None)) for field in ("person", "other", "into")):
            return
        match decision:
            case d.Draw(track):
                yield from map(d.Draw, self._heirs.get(track, [track]))
            case d.LeaveOut(film) | d.Seen(film) | d.Lock(film) if film in self._films:
                return
            case d.Bin(_, excerpts) if excerpts:
                if kept := [each for each in excerpts if each[0] not in self._films]:
                    yield replace(decision, excerpts=kept)
                else:
                    yield d.Bin(decision.name, None)
            case d.Seen():
                yield replace(decision, people=tuple(each for each in decision.people if not self._is_gone(each)))
            case d.Remember(key, value) if key == CREDITS and value:
                yield replace(decision, value=[credit for credit in value if credit[0].casefold() not in self._names])
            case d.Place():
                if left := self._placements_left(decision.placements):
                    yield d.Place.of(left)
            case (
                d.Assign() | d.Anchor() | d.Reject() | d.NotFace() | d.Portrait() | d.Cut() | d.Adjust() | d.Landmarks()
            ):
                marks = tuple(mark for mark in decision.marks if not self._is_erased(mark))
                if marks or not decision.marks:
                    yield replace(decision, marks=marks)
            case _:
                yield decision

    def _is_gone(self, person: int | None) -> bool:
        return person is not None and self._cast.verdicts.survivor(person) in self._people

    def _is_erased(self, mark: Mark) -> bool:
        return mark.film in self._films or bool((track := self._cast.footage.find(mark)) and track.id in self._tracks)
