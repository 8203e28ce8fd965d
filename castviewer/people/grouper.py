"""From a method's groups to whose each track would be. Nothing here changes a project."""

from collections import defaultdict
from collections.abc import Collection, Hashable, Iterable, Iterator, Sequence
from itertools import count

from castviewer.errors import NeedsNewScan
from castviewer.faces.settings import is_retired
from castviewer.people.constraints import constrain
from castviewer.people.evidence import Evidence
from castviewer.people.identity import Owners, identify
from castviewer.people.marked import marked_faces
from castviewer.people.methods import Groups, Report, load_method, load_object_method, repeatable
from castviewer.people.recognition import stand_ins
from castviewer.project.cast import Cast
from castviewer.project.credits import KEY as CREDITS
from castviewer.project.decisions import Anchor, Regroup
from castviewer.project.project import Project
from castviewer.project.records import GroupingOptions, Placement, Placements, Track

DEFAULT_OPTIONS = GroupingOptions()
_KEPT_RESULTS = 4
_FEW_TRACKS = 10_000  # among more than these, new tracks meet only the people whom they look like


class Grouper:
    """In its results, a negative id stands for a new person: -1 for the first."""

    def __init__(self, project: Project) -> None:
        self._project = project
        self._recent: list[tuple[object, Groups]] = []

    def regrouped(self, cast: Cast, options: GroupingOptions, report: Report) -> Placements:
        """Every track that counts, in the films that are finished and not locked, grouped afresh."""
        project = self._project
        tracks = [track for track in cast.tracks.values() if track.film in cast.final]
        free = {track.id for track in tracks if track.film not in cast.verdicts.locked}
        pinned: Owners = cast.pinned
        earlier = [_owners(cast, tracks)]
        if options.method != project.options.method:
            pinned = self._without_strays(cast, tracks, options, report)
        if options == project.first_options != project.options:  # on the way back, people get their old ids again
            described, survivor = set(_described(cast)), cast.verdicts.survivor
            first = {track: survivor(person) for track, (person, _) in cast.scanned.items() if person}
            earlier.insert(0, {track: person for track, person in first.items() if person not in described})
        return self._placed(cast, tracks, free, pinned, earlier, options, report)

    def added(
        self, cast: Cast, new: Sequence[Track], carried: Owners, options: GroupingOptions, report: Report
    ) -> Placements:
        """The `new` tracks, grouped among finished films' tracks that all stay where they are.

        `carried` is whose the faces in their places were, if they come from a new scan.
        """
        free, survivor = {track.id for track in new}, cast.verdicts.survivor
        old = {id for id, track in cast.tracks.items() if track.film in cast.final}
        carried = {track: person and survivor(person) for track, person in carried.items()}
        if len(old) > _FEW_TRACKS:
            old &= stand_ins(self._project, cast, new, {*carried.values(), *map(cast.pinned.get, free)})
        tracks = [track for id, track in cast.footage.in_order.items() if id in free or id in old]
        pinned = {  # an anchor that had left its person before the scan stays without force
            track: person
            for track, person in cast.pinned.items()
            if cast.is_confirmed(track) or carried.get(track, person) == person
        }
        return self._placed(cast, tracks, free, pinned, [carried, _owners(cast, new)], options, report)

    def _placed(
        self,
        cast: Cast,
        tracks: Sequence[Track],
        free: Collection[int],
        pinned: Owners,
        earlier: Sequence[Owners],
        options: GroupingOptions,
        report: Report,
    ) -> Placements:
        pinned = {**pinned, **_owners(cast, (track for track in tracks if track.id not in free))}
        placements, new_ids, described = Placements(), count(-1, -1), _described(cast)
        for comparable in _comparable(cast, tracks):
            if not any(track.id in free for track in comparable):
                continue
            evidence = Evidence(self._project, cast, comparable, pinned)
            groups, confidence = constrain(self._groups(evidence, options, report), evidence)
            groups_by_track = dict(zip(comparable, groups, strict=True))
            people = identify(groups_by_track, earlier, described, options == DEFAULT_OPTIONS, new_ids)
            for track, sure in zip(comparable, confidence.tolist(), strict=True):
                if track.id in free:
                    is_refused = people[track.id] in cast.verdicts.rejected.get(track.id, ()) and track.id not in pinned
                    placements[track.id] = Placement(None if is_refused else people[track.id], sure)
        return placements

    def _groups(self, evidence: Evidence, options: GroupingOptions, report: Report) -> Groups:
        """Most edits give the method nothing new to go on, so recent results are kept."""
        cast, first = evidence.cast, evidence.tracks[0]
        if first.origin != "object" and is_retired(cast.films[first.film].detector):
            raise NeedsNewScan.retired()
        priors = self._project.setting("aidm"), {k: v for k, v in cast.verdicts.remembered.items() if k != CREDITS}
        marked = [(each.face.id, each.landmarks.tolist()) for each in marked_faces(cast)]
        inputs = options, evidence.tracks, evidence.pinned.tobytes(), evidence.rejections, priors, marked
        groups = next((groups for known, groups in self._recent if known == inputs), None)
        if groups is None:
            method = load_object_method() if first.origin == "object" else load_method(options.method)
            with repeatable():
                groups = method.group(evidence, options.people, report)
            self._recent = [(inputs, groups), *self._recent[: _KEPT_RESULTS - 1]]
        return groups

    def _without_strays(self, cast: Cast, tracks: list[Track], options: GroupingOptions, report: Report) -> Owners:
        """`cast.pinned`, for a change of method. The papers' methods mix people, and a merge of their groups anchors
        the strangers in them too. So of each such anchor, only the part that the new method finds largest counts."""
        anchors = list(_anchors_by_trust(cast, self._project.first_options.method))
        if all(is_trusted for _, is_trusted in anchors):
            return cast.pinned
        groups: dict[int, Hashable] = {}
        for kind, comparable in enumerate(_comparable(cast, tracks)):
            labels = self._groups(Evidence(self._project, cast, comparable, {}), options, report).labels.tolist()
            groups |= {track.id: (kind, label) for track, label in zip(comparable, labels, strict=True) if label >= 0}
        kept = set(cast.verdicts.confirmed)
        for anchored, is_trusted in anchors:
            parts = defaultdict(list)
            for track in sorted(anchored & groups.keys()):
                parts[groups[track]].append(track)
            largest = max(parts.values(), key=lambda part: sum(cast.track(id).duration for id in part), default=None)
            kept.update(largest if largest and not is_trusted else anchored)
        return {track: person for track, person in cast.pinned.items() if track in kept}


def _anchors_by_trust(cast: Cast, method: str) -> Iterator[tuple[frozenset[int], bool]]:
    """Each anchor's tracks, and whether it was set in a cast made by the default method."""
    for decision in (each for edit in cast.history.done for each in edit.decisions):
        if isinstance(decision, Regroup):
            method = decision.method
        elif isinstance(decision, Anchor):
            yield cast.footage.find_all(decision.marks), method == DEFAULT_OPTIONS.method


def _owners(cast: Cast, tracks: Iterable[Track]) -> dict[int, int | None]:
    return {track.id: cast.owner(track.id) for track in tracks}


def _described(cast: Cast) -> list[int]:
    """The people whose id carries something that the user gave them: the named first, then by screen time."""
    verdicts, seconds = cast.verdicts, {person.id: person.screen_time for person in cast.people}
    texts = {person: text for person, text in verdicts.texts.items() if any(text.values())}
    people = {*texts, *verdicts.portraits, *(person for seen in verdicts.seen.values() for person in seen)}
    return sorted(people, key=lambda id: (not texts.get(id, {}).get("name"), -seconds.get(id, 0.0), id))


def _comparable(cast: Cast, tracks: Sequence[Track]) -> list[list[Track]]:
    """The faces, by embedder, and then the objects. There are two embedders partway through a series' new scan."""
    usual = next((film.embedder for film in cast.films.values() if film.embedder), "")
    kinds: dict[str | None, list[Track]] = defaultdict(list)
    for track in sorted(tracks, key=lambda track: track.origin == "object"):
        kinds[None if track.origin == "object" else cast.films[track.film].embedder or usual].append(track)
    return list(kinds.values())
