"""Fits the weights of the method `auto` to the labelled films.

    python -m benchmarks.fitting --long FOLDER [--save] [--cues]

It groups each film and its soft print, notes every choice that the grouping faced with its right answer, and fits
logistic regressions to those. Better weights face other choices, so this is repeated. The weights that leave out one
film each are kept in build/, for the other benchmarks.
"""

import argparse
import json
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np
from sklearn.linear_model import LogisticRegression

from benchmarks import labelled
from castviewer.api import Session
from castviewer.common.folders import resource
from castviewer.people import auto
from castviewer.people.auto.arrays import summed
from castviewer.people.auto.comparison import Comparison
from castviewer.people.auto.cues import Cues
from castviewer.people.auto.listing import listing_cues
from castviewer.people.auto.merging import lighter_first
from castviewer.people.auto.weights import FILE, Model, Weights, fitted, kind, log_odds
from castviewer.people.evidence import Evidence
from castviewer.people.methods import repeatable

MODELS = {False: "sface", True: "none"}  # by whether they are built in
_ROUNDS = 3
_ROUGH_GUESS = {"prior": -4.0, "likeness": 12.0, "good link": 2.0}
_START = Weights({"prior": -1.5, "colours": 2.5}, _ROUGH_GUESS, _ROUGH_GUESS, {"prior": 0.0})
_EXCERPTS, _EXCERPT_SECONDS, _EXCERPT_WORTH = 3, 45.0, 0.1
_MOST_EXAMPLES = 5000  # of each model, from each film
_MAIN_SHARE = 0.3  # of a person's largest group, which a group must have to count as a right place for them
_STRAY_WORTH = 0.25  # many strays are the right person, turned away
_LOOSENESS = 20.0


class Sample(NamedTuple):
    """A film or an excerpt."""

    cues: Cues
    faces: np.ndarray  # (tracks, people): labelled faces
    strays: np.ndarray  # for each track, the labelled moments at which it lies on no face
    worth: float


class Examples(NamedTuple):
    """A row for each choice."""

    cues: Mapping[str, np.ndarray]
    is_right: np.ndarray
    weight: np.ndarray

    def where(self, kept: np.ndarray) -> "Examples":
        return Examples({name: cue[kept] for name, cue in self.cues.items()}, self.is_right[kept], self.weight[kept])

    def loss(self, model: Model) -> float:
        odds = log_odds(model, self.cues)
        return float(self.weight @ (np.logaddexp(0, odds) - self.is_right * odds))


Lessons = dict[str, dict[str, Examples]]
"""By model, then by film."""


def samples(session: Session, faces: np.ndarray, strays: np.ndarray) -> list[Sample]:
    """The film; and as users bring short clips and films of one person too, some excerpts and its lead alone."""
    tracks = list(session.cast.tracks.values())
    starts = np.array([track.start for track in tracks])
    excerpts = [
        (start <= starts) & (starts < start + _EXCERPT_SECONDS)
        for start in np.quantile(starts, np.arange(_EXCERPTS) / _EXCERPTS)
    ]

    def sample(kept: np.ndarray, worth: float) -> Sample:
        evidence = Evidence(session.project, session.cast, [tracks[row] for row in np.flatnonzero(kept)])
        return Sample(Cues(evidence, _START), faces[kept], strays[kept], worth)

    lead = faces[:, faces.sum(axis=0).argmax()] > 0
    return [sample(starts >= 0, 1), *(sample(kept, _EXCERPT_WORTH) for kept in (*excerpts, lead))]


def choices(sample: Sample, weights: Weights) -> Iterator[tuple[str, Examples]]:
    """Those that the grouping faces, each with its model. A wrong one costs more if it moves more faces."""
    faces, scenes = sample.faces, sample.cues.scenes
    who, seen = faces.argmax(axis=1), faces.sum(axis=1)
    is_known = (seen[scenes.one] > 0) & (seen[scenes.other] > 0)
    yield "scene", Examples(scenes.cues, who[scenes.one] == who[scenes.other], 1.0 * is_known)
    stages = list(auto.stages(sample.cues.weighed(weights)))
    for number, stage in enumerate(stages):
        cues, labels = stage.cues, stage.labels
        held = summed(faces, labels, np.ones(len(labels)), labels.max() + 1)
        main, sizes = held.argmax(axis=1), held.sum(axis=1)
        comparison = Comparison(cues, labels, labels)
        one, other = lighter_first(comparison)
        weight = np.minimum(sizes[one], sizes[other]) ** 0.8 * (comparison.clash(one, other) < 0.03)
        yield "merge", Examples(comparison.cues(one, other), main[one] == main[other], weight)
        if number >= len(stages) - 3:
            comparison = Comparison(cues, np.arange(len(labels)), labels)
            row, group = comparison.candidates
            theirs = held[group, who[row]]
            is_right = (main[group] == who[row]) & (theirs >= _MAIN_SHARE * held.max(axis=0)[who[row]])
            is_right &= seen[row] > 0
            weight = np.where(seen > 0, np.sqrt(seen), _STRAY_WORTH * np.sqrt(sample.strays))[row] * (
                comparison.clash(row, group) == 0
            )
            yield "place", Examples(comparison.cues(row, group), is_right, weight)
        is_somebody = sizes > np.bincount(labels, sample.strays)
        yield "listing", Examples(listing_cues(cues, labels), is_somebody, np.full(len(sizes), 1 / len(sizes) ** 0.5))


def joined(parts: Sequence[Examples]) -> Examples:
    cues = {name: np.concatenate([part.cues[name] for part in parts]) for name in parts[0].cues}
    return Examples(cues, *(np.concatenate([part[field] for part in parts]) for field in (1, 2)))


def lessons(films: Mapping[str, list[Sample]], weights: Mapping[str, Weights]) -> Lessons:
    """A longer film counts for more, but not in proportion, as its choices resemble each other."""
    found: Lessons = {model: {} for model in Weights._fields}
    for film, its_samples in films.items():
        noted = [
            (model, examples._replace(weight=examples.weight * sample.worth))
            for sample in its_samples
            for model, examples in choices(sample, weights[film])
        ]
        for model in found:
            examples = joined([examples for name, examples in noted if name == model])
            chances = np.minimum(examples.weight / examples.weight.sum() * _MOST_EXAMPLES, 1)
            weight = examples.weight / np.maximum(chances, 1e-9) * 10 / np.sqrt(examples.weight.sum())
            found[model][film] = examples._replace(weight=weight).where(
                np.random.default_rng(0).random(len(chances)) < chances
            )
    return found


def regression(films: Mapping[str, Examples], names: Iterable[str], without: str = "") -> Model:
    names, examples = list(names), joined([each for film, each in films.items() if film != without])
    model = LogisticRegression(C=_LOOSENESS, fit_intercept=False, solver="newton-cholesky")
    model.fit(np.column_stack([examples.cues[name] for name in names]), examples.is_right, examples.weight)
    return dict(zip(names, model.coef_[0].round(2).tolist(), strict=True))


def held_out_loss(films: Mapping[str, Examples], names: Iterable[str]) -> float:
    names = list(names)
    total = sum(examples.loss(regression(films, names, without=film)) for film, examples in films.items())
    return total / sum(examples.weight.sum() for examples in films.values())


def solved(found: Lessons, used: Weights, without: str = "") -> Weights:
    """New weights for the cues that are `used`."""
    return Weights(*(regression(found[model], names, without) for model, names in used._asdict().items()))


def learnt(films: Mapping[str, list[Sample]], used: Weights) -> Lessons:
    weights = dict.fromkeys(films, _START)
    for _ in range(_ROUNDS):
        found = lessons(films, weights)
        weights = {film: solved(found, used, without=film) for film in films}
    return found


def print_cues(found: Lessons, used: Weights) -> None:
    """What each cue is worth: how much the loss on films that were left out changes, without it or with it."""
    for model, names in used._asdict().items():
        films = found[model]
        loss = held_out_loss(films, names)
        print(f"{model}: loss {loss:.3f}")
        for cue in next(iter(films.values())).cues:
            if cue != "prior":
                change = held_out_loss(films, sorted(set(names) ^ {cue})) / loss - 1
                print(f"  {'without' if cue in names else 'with'} {cue}: {change:+.1%}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    labelled.Library.add_arguments(parser)
    parser.add_argument("--save", action="store_true", help=f"write the weights from all the films to {FILE}")
    parser.add_argument("--cues", action="store_true", help="print what each cue is worth")
    arguments = parser.parse_args()
    library, shipped, held_out = labelled.Library(arguments.long, arguments.scans), {}, {}
    for is_built_in, models in MODELS.items():
        films, used = defaultdict(list), fitted(is_built_in)
        for film in (*library.films, *library.soft_prints):
            with library.scanned(film, models) as session, repeatable():
                faces, strays = labelled.faces_by_track(session, labelled.labels(film))
                films[film.removesuffix(labelled.SOFT)] += samples(session, faces, strays)
        with repeatable():
            found = learnt(films, used)
        shipped[kind(is_built_in)] = solved(found, used)._asdict()
        held_out[kind(is_built_in)] = {film: solved(found, used, without=film)._asdict() for film in films}
        print(kind(is_built_in), json.dumps(shipped[kind(is_built_in)], indent=2))
        if arguments.cues:
            print_cues(found, used)
    labelled.HELD_OUT.parent.mkdir(exist_ok=True)
    labelled.HELD_OUT.write_text(json.dumps(held_out))
    if arguments.save:
        resource(FILE).write_text(json.dumps(shipped, indent=2) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
