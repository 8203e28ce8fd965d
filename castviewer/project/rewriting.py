"""Carrying out an erasure, so that neither undo nor a new scan brings anything back."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace

from castviewer.faces.found import FoundTrack
from castviewer.project import decisions as d
from castviewer.project.credits import KEY as CREDITS
from castviewer.project.database import Database
from castviewer.project.erased_places import add_erased_places, path_of
from castviewer.project.erasure import Erasure
from castviewer.project.footage import stored_id
from castviewer.project.history import Edit
from castviewer.project.placements import FormerFaces, write_former_faces, write_placements
from castviewer.project.records import SET_ASIDE, Mark, Placements
from castviewer.project.tracks import add_track, read_tracks

_BLANK_TITLE = "An earlier edit"


class Rewriter:
    def __init__(self, database: Database, erasure: Erasure) -> None:
        self._database = database
        self._erasure = erasure
        self._cast = erasure.cast
        self._heirs: dict[int, list[int]] = {}  # by deleted track, the tracks that the rest of it became
        self._overruled: set[int] = set()  # tracks once given to an erased person: what that overruled stays void

    def carry_out(self) -> None:
        erasure = self._erasure
        self._rewrite_placements(self._delete_tracks())
        for film, places in erasure.places.items():
            add_erased_places(self._database, film, places)
        for film in erasure.films:
            self._database.write("DELETE FROM films WHERE id = ?", [film])
        self._database.write("DELETE FROM edits WHERE undone")
        for edit in reversed(self._cast.history.done):
            self._rewrite(edit)

    def _delete_tracks(self) -> Placements:
        """What stays of a track becomes new tracks, its heirs. Gives their placements."""
        database, erasure, cast = self._database, self._erasure, self._cast
        stored, placed = read_tracks(database), Placements()
        self._heirs = {stored_id(track): [] for track in erasure.left}
        for id, heirs in self._heirs.items():
            whole = stored[id]
            for piece in cast.footage.pieces(id):
                for start, end in erasure.left.get(piece.id, [(piece.start, piece.end)]):
                    part = replace(whole, start=start, end=end)
                    # A part with no picture of its own would have to show the erased face.
                    if faces := [face.id for face in whole.faces if part.covers(face.time)]:
                        found = FoundTrack(start, end, whole.score, path_of(whole, start, end), [])
                        heirs.append(heir := add_track(database, whole.film, whole.origin, found))
                        placed[heir] = cast.placement(piece.id) or SET_ASIDE
                        for face in faces:
                            database.write("UPDATE faces SET track = ? WHERE id = ?", [heir, face])
        # Stored but unseen: a drawing that was undone, which may be of anybody, and a scan's double of a drawn face.
        for track in (stored[id] for id in stored.keys() - cast.footage.tracks.keys()):
            if track.origin != "scan" or any(place.holds(track) for place in erasure.places.get(track.film, ())):
                self._heirs[track.id] = []
        for id in self._heirs:
            database.write("DELETE FROM tracks WHERE id = ?", [id])
        return placed

    def _rewrite_placements(self, of_heirs: Placements) -> None:
        erasure, film_of = self._erasure, dict(self._database.rows("SELECT id, film FROM tracks"))
        by_film: dict[int | None, Placements] = defaultdict(dict)
        for track, placement in self._placements_left(self._cast.scanned | of_heirs).items():
            by_film[film_of.get(stored_id(track))][track] = placement
        former: dict[int, FormerFaces] = {mark.film: [] for mark, _ in erasure.former}
        for mark, person in erasure.former:
            if not (erasure.is_gone(person) or erasure.is_erased(mark)):
                former[mark.film].append((mark, person))
        for film, faces in former.items():
            write_former_faces(self._database, film, faces)
        for film in self._cast.films:
            write_placements(self._database, film, by_film[film], film in self._cast.final)

    def _placements_left(self, placed: Placements) -> Placements:
        kept = ((track, each) for track, each in placed.items() if stored_id(track) not in self._heirs)
        return {track: SET_ASIDE if self._erasure.is_gone(each.person) else each for track, each in kept}

    def _rewrite(self, edit: Edit) -> None:
        """Give it the edits newest first."""
        newest_first = [list(self._left(decision, edit)) for decision in reversed(edit.decisions)]
        kept = [decision for each in reversed(newest_first) for decision in each]
        is_changed = d.to_json(kept) != d.to_json(edit.decisions)
        title = _BLANK_TITLE if any(map(self._is_about_erased, edit.decisions)) else self._erasure.redacted(edit.title)
        if is_changed and all(getattr(decision, "marks", None) == () for decision in kept):
            self._database.write("DELETE FROM edits WHERE id = ?", [edit.id])
        elif is_changed or title != edit.title:
            values = [title, d.to_json(kept), edit.id]
            self._database.write("UPDATE edits SET title = ?, decisions = ? WHERE id = ?", values)

    def _is_about_erased(self, decision: d.Decision) -> bool:
        people = (getattr(decision, field, None) for field in ("person", "other", "into"))
        return any(map(self._erasure.is_gone, people)) or getattr(decision, "film", None) in self._erasure.films

    def _left(self, decision: d.Decision, edit: Edit) -> Iterator[d.Decision]:
        """What the erasure leaves of a decision."""
        erasure = self._erasure
        if self._is_about_erased(decision):
            if isinstance(decision, d.Assign):
                self._overruled |= self._cast.footage.find_all(decision.marks)
            return
        match decision:
            case d.Draw(track):
                yield from map(d.Draw, self._heirs.get(track, [track]))
            case d.Bin(name, excerpts):
                kept = [each for each in excerpts or () if each[0] not in erasure.films]
                yield d.Bin(erasure.redacted(name), kept or (None if excerpts else excerpts))
            case d.Seen():
                yield replace(decision, people=tuple(each for each in decision.people if not erasure.is_gone(each)))
            case d.Describe():
                yield replace(decision, text=self._text_left(decision, edit))
            case d.Remember(key, value):
                if key == CREDITS and value:  # people are named after the actor or after the role
                    is_theirs = erasure.is_name
                    value = [row for row in value if row[0] in erasure.kept_names or not any(map(is_theirs, row[:2]))]
                yield d.Remember(key, erasure.redacted(value))
            case d.Place():
                if (left := self._placements_left(decision.placements)) or not decision.rows:
                    yield d.Place.of(left)
            case _ if marks := getattr(decision, "marks", ()):
                if marks := tuple(mark for mark in marks if self._stays(mark, decision)):
                    yield replace(decision, marks=marks)  # type: ignore[arg-type]
            case _:
                yield decision

    def _stays(self, mark: Mark, decision: d.Decision) -> bool:
        track = self._cast.footage.find(mark) if isinstance(decision, d.Assign | d.Anchor | d.NotFace) else None
        return not (self._erasure.is_erased(mark) or (track and track.id in self._overruled))

    def _text_left(self, described: d.Describe, edit: Edit) -> str:
        """Of somebody who stays. If they were once given the erased name by mistake, its role came with it."""
        erasure, verdicts = self._erasure, self._cast.verdicts
        names = (each for each in edit.decisions if isinstance(each, d.Describe) and each.field == "name")
        was_mistaken = any(each.person == described.person and erasure.is_name(each.text) for each in names)
        in_force = verdicts.texts.get(verdicts.survivor(described.person), {}).get(described.field)
        return "" if was_mistaken and described.text != in_force else erasure.redacted(described.text)
