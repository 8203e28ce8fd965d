"""Naming a new film's people after those who are named in other projects. No face is copied from there."""

import os
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from contextlib import closing
from pathlib import Path
from typing import NamedTuple

import numpy as np

from castviewer.engine.job import Job
from castviewer.errors import CastviewerError
from castviewer.people.recognition import POSSIBLE, SURE, Gallery, Match
from castviewer.project import decisions as d
from castviewer.project.cast import Cast
from castviewer.project.fields import crediting
from castviewer.project.project import Project
from castviewer.project.records import Person
from castviewer.project.shots import name_key
from castviewer.project.tracks import read_crop

_MARGIN = 0.1  # in likeness, over the next name
_LISTED = 8

Projects = Sequence[str | os.PathLike[str]]


class Known(NamedTuple):
    """Somebody unnamed here, who is like somebody named elsewhere."""

    name: str
    portrait: bytes | None  # from there, as JPEG
    match: Match


def known_people(project: Project, sources: Projects, films: Collection[int] | None, job: Job) -> list[Known]:
    """For those seen in these films, or in any. Likeliest first, and one name each; no name is sure twice."""
    cast = project.cast
    # Whoever has had their name taken off is left alone.
    unnamed = {each for each in cast.people if "name" not in cast.verdicts.texts.get(each.id, ())}
    wanted = {each for each in unnamed if films is None or any(track.film in films for track in each.tracks)}
    embedders = sorted({cast.films[track.film].embedder for each in wanted for track in each.tracks})
    galleries = [gallery for embedder in embedders if (gallery := Gallery(project, cast, embedder)).people]
    offers: dict[Person, list[Known]] = defaultdict(list)
    for path in map(Path, sources if galleries else ()):
        job.check()
        if os.path.realpath(path) == os.path.realpath(project.path):
            continue
        try:
            with closing(Project(path, is_guest=True)) as source:
                if not any(film.embedder in embedders for film in source.films.values()):
                    job.notice(f"{path.name} was scanned with other face models, so its people cannot be recognised.")
                for offer in (offer for ours in galleries for offer in _offers(ours, source, wanted)):
                    offers[offer.match.person].append(offer)
        except CastviewerError as error:
            job.notice(f"No names are taken from there: {error}")
    taken, found = {name_key(each.name) for each in cast.people if each.is_named}, []
    for best in sorted(map(_best, offers.values()), key=lambda each: (-each.match.likeness, each.match.person.id)):
        found.append(_doubted(best) if name_key(best.name) in taken else best)
        taken.add(name_key(best.name))
    return found


def _offers(ours: Gallery, source: Project, wanted: Collection[Person]) -> Iterable[Known]:
    """A name is doubted if somebody without one is more alike."""
    theirs = Gallery(source, source.cast, ours.embedder)
    table = theirs.likeness_of_people(ours) if theirs.people else np.zeros((0, 0))
    is_unnamed = np.array([not person.is_named for person in theirs.people], bool)
    for row, column in np.argwhere((table >= POSSIBLE) & ~is_unnamed).tolist():
        if ours.people[row] in wanted:
            known, likeness = theirs.people[column], float(table[row, column])
            offer = Known(known.name, read_crop(source.database, known.portrait.id), Match(ours.people[row], likeness))
            yield _doubted(offer) if (table[row, is_unnamed] > likeness).any() else offer


def _best(offers: list[Known]) -> Known:
    """Of one person's. It is doubted if another name fits nearly as well."""
    best = max(offers, key=lambda each: each.match.likeness)
    rivals = (each.match.likeness for each in offers if name_key(each.name) != name_key(best.name))
    return _at_most(best, 1.0) if best.match.likeness - max(rivals, default=0) >= _MARGIN else _doubted(best)


def _doubted(offer: Known) -> Known:
    return _at_most(offer, SURE - 0.01)


def _at_most(offer: Known, likeness: float) -> Known:
    return offer._replace(match=offer.match._replace(likeness=min(offer.match.likeness, likeness)))


def welcome(project: Project, before: Cast, sources: Projects, job: Job) -> None:
    """After an analysis: name the sure matches in one edit, and tell the job who was recognised and who is new."""
    films = project.cast.final - before.final
    found = known_people(project, sources, films or None, job) if sources else []
    if sure := [each for each in found if each.match.is_alike]:
        _name(project, sure)
    if sure or (films and (sources or before.final)):
        seen = [each for each in project.cast.people if not films or any(track.film in films for track in each.tracks)]
        ids = {each.match.person.id for each in sure}
        known = [each for each in seen if each.id in ids or (films and any(t.film not in films for t in each.tracks))]
        new = [each for each in seen if films and each not in known]
        if parts := [f"{word}: {_listed(own)}." for word, own in (("Recognised", known), ("New", new)) if own]:
            job.notice(" ".join(parts))
    if doubts := [f"{each.match.person.name} may be {each.name}" for each in found if not each.match.is_alike]:
        job.notice(f"Not sure: {_joined(doubts)}.", "doubtful names")


def _name(project: Project, sure: Sequence[Known]) -> None:
    """The user may have named or merged some of them meanwhile."""
    with project.changing():
        cast = project.cast
        people = ((cast.find_person(each.match.person.id), each.name) for each in sure)
        names = {person: name for person, name in people if person and not person.is_named}
        decisions: list[d.Decision] = []
        for person, name in names.items():
            decisions += [d.Describe(person.id, "name", name), d.Recognised(person.id)]
        project.record("Name the people who were recognised", [*decisions, *crediting(cast, names, cast.credits)])


def _listed(people: Sequence[Person]) -> str:
    return _joined([each.name for each in sorted(people, key=lambda each: not each.is_named)])


def _joined(parts: list[str]) -> str:
    return ", ".join(parts[:_LISTED]) + (f" and {len(parts) - _LISTED:,} more" if parts[_LISTED:] else "")
