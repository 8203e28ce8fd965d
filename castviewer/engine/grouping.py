"""The only grouping that nobody asks for: that of new tracks, from a scan or a drawing. It moves no older track."""

from collections import Counter, defaultdict
from collections.abc import Collection

from castviewer.engine.job import Job
from castviewer.faces.found import FoundTrack
from castviewer.people.grouper import DEFAULT_OPTIONS, Grouper
from castviewer.project.cast import Cast
from castviewer.project.decisions import Decision, Draw, Place
from castviewer.project.placements import read_former_faces
from castviewer.project.project import Project
from castviewer.project.records import Origin, Track


def group_so_far(project: Project, job: Job) -> None:
    """Show who the unfinished scans have found: by the quick default method, and not again if the project changes."""
    cast = project.cast
    if not cast.provisional:
        return
    new, carried = _tracks_in(cast, cast.provisional), _carried_over(project, cast)
    placements = Grouper(project).added(cast, new, carried, DEFAULT_OPTIONS, lambda _: job.check())
    with project.changing():
        if project.cast is cast:
            project.store_scanned(project.with_new_ids(placements), cast.provisional, is_final=False)


def end_scans(project: Project, job: Job, grouper: Grouper | None = None) -> None:
    """Store the cast of the films that are now scanned to their end. From here on only edits change it.

    After a new scan, what is stored is the earlier cast carried over. The new grouping is an edit, and can be undone.
    """
    grouper = grouper or Grouper(project)
    while True:
        cast = project.cast
        if not (films := {film for film in cast.provisional if cast.films[film].is_scanned}):
            break
        carried = _carried_over(project, cast)
        placements = grouper.added(cast, _tracks_in(cast, films), carried, project.next_options, job.stage("Grouping"))
        with project.changing():
            if project.cast is cast:
                placements = project.with_new_ids(placements)
                earlier = {id: each._replace(person=carried[id]) for id, each in placements.items() if id in carried}
                project.store_scanned(placements | earlier, films, is_final=True)
                owner = project.cast.owner
                if moved := {id: placements[id] for id in earlier if owner(id) != placements[id].person}:
                    project.record("Regroup after a new scan", [Place.of(moved)])
    group_so_far(project, job)


def add_drawn_track(project: Project, film: int, origin: Origin, found: FoundTrack, job: Job) -> int:
    """One edit, which keeps a face or object that the user drew and gives it to whoever it looks like. Gives its id."""
    track = project.add_track(film, origin, found)
    decisions: list[Decision] = [Draw(track)]
    cast, placements = project.cast_after(decisions), {}
    if film in cast.final and (origin == "object" or film not in cast.verdicts.locked):
        placements = Grouper(project).added(cast, [cast.track(track)], {}, DEFAULT_OPTIONS, lambda _: job.check())
    with project.changing():
        decisions.append(Place.of(project.with_new_ids(placements)))
        project.record("Follow an object" if origin == "object" else "Draw a face", decisions)
    group_so_far(project, job)
    return track


def _tracks_in(cast: Cast, films: Collection[int]) -> list[Track]:
    """Also those in ranges that are left out, so that they have their people when a range is counted again."""
    tracks = cast.footage.in_order.values()
    return [track for track in tracks if track.film in films and track.id not in cast.verdicts.not_faces]


def _carried_over(project: Project, cast: Cast) -> dict[int, int | None]:
    """By track of a new scan, who had the faces in its place: of several, the anchored one, or else who had most."""
    votes: dict[int, Counter[int | None]] = defaultdict(Counter)
    for mark, person in read_former_faces(project.database):
        if mark.film in cast.films and (track := cast.footage.find(mark)):
            votes[track.id][person] += 1
    anchored, survivor = cast.verdicts.anchored, cast.verdicts.survivor
    return {
        track: max(people, key=lambda person: (survivor(person or 0) == anchored.get(track), people[person]))
        for track, people in votes.items()
    }
