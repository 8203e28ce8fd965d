"""Naming a new film's people after those who are named in other projects. No face is copied from there."""

import os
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

_LEAD = 0.15  # in likeness, over the next name
_DOUBTFUL = SURE - 0.01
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
    offers: dict[Person, dict[str, Known]] = {person: {} for person in wanted}
    for path in (
        Path(each) for each in sources if galleries and os.path.realpath(each) != os.path.realpath(project.path)
    ):
        job.check()
        try:
            with closing(Project(path, is_guest=True)) as source:
                if not any(film.embedder in embedders for film in source.films.values()):
                    job.notice(f"{path.name} was scanned with other face models, so its people cannot be recognised.")
                for offer in (offer for ours in galleries for offer in _offers(ours, source, wanted)):
                    best = offers[offer.match.person].setdefault(name_key(offer.name), offer)
                    offers[offer.match.person][name_key(offer.name)] = max(
                        best, offer, key=lambda each: each.match.likeness
                    )
        except CastviewerError as error:
            job.notice(f"No names are taken from there: {error}")
    ranked = [sorted(own.values(), key=lambda each: -each.match.likeness) for own in offers.values() if own]
    taken, found = {name_key(each.name) for each in cast.people if each.is_named}, []
    for best, *others in sorted(ranked, key=lambda own: (-own[0].match.likeness, own[0].match.person.id)):
        is_clear = not others or best.match.likeness - others[0].match.likeness >= _LEAD
        most = 1.0 if is_clear and name_key(best.name) not in taken else _DOUBTFUL
        found.append(best._replace(match=best.match._replace(likeness=min(best.match.likeness, most))))
        taken.add(name_key(best.name))
    return found


def _offers(ours: Gallery, source: Project, wanted: Collection[Person]) -> Iterable[Known]:
    theirs = Gallery(source, source.cast, ours.embedder)
    table = theirs.likeness_of_people(ours) if theirs.people else np.zeros((0, 0))
    for row, column in np.argwhere(table >= POSSIBLE).tolist():
        if (known := theirs.people[column]).is_named and ours.people[row] in wanted:
            portrait = read_crop(source.database, known.portrait.id)
            yield Known(known.name, portrait, Match(ours.people[row], float(table[row, column])))


def welcome(project: Project, before: Cast, sources: Projects, job: Job) -> None:
    """After an analysis: name the sure matches in one edit, and tell the job who was recognised and who is new."""
    films = project.cast.final - before.final
    found = known_people(project, sources, films or None, job) if sources else []
    if sure := [each for each in found if each.match.is_alike]:
        with project.changing():
            cast = project.cast
            names = {
                now: each.name for each in sure if (now := cast.find_person(each.match.person.id)) and not now.is_named
            }
            named = [
                each for who, name in names.items() for each in (d.Describe(who.id, "name", name), d.Recognised(who.id))
            ]
            project.record("Name the people who were recognised", [*named, *crediting(cast, names, cast.credits)])
    if sure or (films and (sources or before.final)):
        seen = [each for each in project.cast.people if not films or any(track.film in films for track in each.tracks)]
        ids = {each.match.person.id for each in sure}
        known = [each for each in seen if each.id in ids or (films and any(t.film not in films for t in each.tracks))]
        new = [each for each in seen if films and each not in known]
        if parts := [f"{word}: {_listed(own)}." for word, own in (("Recognised", known), ("New", new)) if own]:
            job.notice(" ".join(parts))
    if doubts := [f"{each.match.person.name} may be {each.name}" for each in found if not each.match.is_alike]:
        job.notice(f"Not sure: {_joined(doubts)}.", "doubtful names")


def _listed(people: Sequence[Person]) -> str:
    return _joined([each.name for each in sorted(people, key=lambda each: not each.is_named)])


def _joined(parts: list[str]) -> str:
    return ", ".join(parts[:_LISTED]) + (f" and {len(parts) - _LISTED:,} more" if parts[_LISTED:] else "")
