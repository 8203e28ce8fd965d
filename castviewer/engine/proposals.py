"""What grouping would now do differently. It is advice, and changes the cast only when it is accepted."""

from typing import NamedTuple

from castviewer.common.wording import counted
from castviewer.engine.grouping import end_scans
from castviewer.engine.job import Job
from castviewer.errors import CastviewerError
from castviewer.people.grouper import Grouper
from castviewer.people.methods import METHODS, require_method
from castviewer.project.cast import Cast
from castviewer.project.changes import Change, Proposal, proposals_from
from castviewer.project.decisions import Decision, Place, Regroup
from castviewer.project.editor import Editor
from castviewer.project.project import Project
from castviewer.project.records import GroupingOptions, Placements


class Preview(NamedTuple):
    """A cast that is not saved, and how it differs from the one that is."""

    cast: Cast
    change: Change


class Proposals:
    def __init__(self, project: Project) -> None:
        self._project = project
        self.grouper = Grouper(project)

    def current(self, job: Job | None = None) -> tuple[Proposal, ...]:
        """By the method that made the cast, with most screen time first. This runs the method, so it takes a while."""
        cast, report = self._project.cast, (job or Job()).stage("Looking for proposals")
        return proposals_from(cast, self.grouper.regrouped(cast, self._project.options, report))

    def accept(self, proposal: Proposal) -> None:
        """One edit. Like the proposal, it is no evidence about who is who."""
        project = self._project
        with project.changing():
            cast = project.cast
            still = proposals_from(cast, _still_open(cast, proposal))
            if [each.placements for each in still] != [proposal.placements]:
                raise CastviewerError("The cast has changed since that was proposed, so nothing was moved.")
            target = proposal.person.name if proposal.person else "a new person" if proposal.is_new_person else "Extras"
            title = f"Accept {counted(len(proposal.tracks), 'track')} for {target}"
            project.record(title, [Place.of(project.with_new_ids(proposal.placements))])

    def decline(self, proposal: Proposal) -> None:
        """One edit, after which the tracks stay where they are and are not proposed again."""
        tracks = [track.id for track in proposal.tracks]
        Editor(self._project).keep_in_place(tracks, refused=proposal.person.id if proposal.person else None)

    def preview(self, method: str, people: int | None = None, job: Job | None = None) -> Preview:
        """What regrouping by this method, into so many people, would give."""
        project, options = self._project, checked_options(method, people)
        cast = project.cast
        moved = self._moves(cast, options, job or Job())
        after = cast.after([Place.of(project.with_new_ids(moved, is_trial=True))])
        return Preview(after, Change.between(cast, after))

    def accept_all(self, job: Job | None = None) -> Change:
        """Regroup, by the method and number of people last chosen."""
        return self.adopt(*self._project.next_options, job)

    def adopt(self, method: str, people: int | None = None, job: Job | None = None) -> Change:
        """Regroup by this method, into so many people. It is one edit, or none if nothing would change."""
        project, options = self._project, checked_options(method, people)
        end_scans(project, job := job or Job(), self.grouper)
        while True:
            cast = project.cast
            moved = self._moves(cast, options, job)
            with project.changing():
                if project.cast is not cast:
                    continue
                decisions: list[Decision] = [Place.of(project.with_new_ids(moved))]
                if options != project.options:
                    into = f" into {people}" if people else ""
                    project.record(f"Regroup{into} by {METHODS[method].title}", [*decisions, Regroup(*options)])
                elif moved:
                    project.record("Regroup", decisions)
                project.choose_options(options)
                return Change.between(cast, project.cast)

    def _moves(self, cast: Cast, options: GroupingOptions, job: Job) -> Placements:
        """With other options every track takes its new confidence too."""
        placements = self.grouper.regrouped(cast, options, job.stage("Grouping"))
        is_new = options != self._project.options
        return {track: each for track, each in placements.items() if is_new or each.person != cast.owner(track)}


def checked_options(method: str, people: int | None) -> GroupingOptions:
    require_method(method)
    if people is not None and people < 1:
        raise CastviewerError("The number of people must be 1 or more.")
    return GroupingOptions(method, people)


def _still_open(cast: Cast, proposal: Proposal) -> Placements:
    """Without the tracks that have gone or been decided on since, and nothing if its person is no longer listed."""
    if proposal.person and not any(each.id == proposal.person.id for each in (*cast.people, *cast.objects)):
        return {}
    return {
        id: placement
        for id, placement in proposal.placements.items()
        if id in cast.tracks
        and id not in cast.pinned
        and cast.tracks[id].film not in cast.verdicts.locked
        and placement.person not in cast.verdicts.rejected.get(id, ())
    }
