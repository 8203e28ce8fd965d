"""The cues for "these tracks and those are one person"."""

from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import connected_components
from scipy.special import expit

from castviewer.faces.embedder import unit
from castviewer.people.auto.arrays import PairTable, highest, paired_products, summed
from castviewer.people.auto.cues import MATCHES, Cues
from castviewer.people.auto.looks import Looks
from castviewer.people.auto.neighbours import nearest
from castviewer.people.auto.weights import Model, log_odds

_NEIGHBOURS = 5
_CHANCE_LIKENESS = 0.25  # which some stranger's track reaches
_FITTED_GROUPS, _TRACKS_A_GROUP, _CROWD_ODDS = 150, 10, 2.0
_UNRELATED_ODDS = 4.0  # the weights know one film's cast. A glimpse needs this much more to be the first link of two
_LEAST_UNITY = 0.2  # a group's unity is the length of its mean face: 1 if all its faces are the same
_NEWCOMER_VOTES = 0.1  # for being none of the people around
_LEAD_WEIGHT = 30  # more than this makes nobody more of a lead, so a film's length does not matter

KINDS = {
    "Faces": (
        "likeness",
        "mean faces",
        "clear likeness",
        "clear unlikeness",
        "close match",
        "neighbours",
        "like their company",
        "commonness",
    ),
    "Hair and clothes": ("outfit", "outfit constancy", "good link", "poor link"),
    "Who is in the scene": ("in the scene", "best in the scene"),
    "How much is known": ("prior", "both clear", "group clear", "poorness", "doubt", "little known", "variety", "lead"),
}
"""The cues, by what they tell of."""


class Pairs(NamedTuple):
    part: np.ndarray
    group: np.ndarray


class Comparison:
    """Of parts with groups. Both number the tracks from 0, and each part lies within one group.

    Parts may be single tracks, pieces of groups, or the groups themselves. Against its own group, a part is compared
    with the rest of it.
    """

    def __init__(self, cues: Cues, parts: np.ndarray, groups: np.ndarray) -> None:
        self._cues, self._parts, self._groups = cues, parts, groups
        self.part_weight, self.group_weight = (np.bincount(labels, cues.faces.weight) for labels in (parts, groups))
        self.home = np.zeros(len(self.part_weight), int)  # each part's group
        self.home[parts] = groups
        self.is_whole = np.bincount(parts) == np.bincount(groups)[self.home]
        self._count = len(self.group_weight)

    @cached_property
    def candidates(self) -> Pairs:
        """The pairs worth weighing: those with close faces or a good link, and each part with the rest of its group."""
        means = unit(self._look_sums[1]).astype(np.float32)
        one, other = nearest(means, _NEIGHBOURS)
        wholes = np.full(self._count, -1)
        wholes[self.home[self.is_whole]] = np.flatnonzero(self.is_whole)
        matches, links = self._tables["close match"], self._tables["good link"]
        part = np.concatenate([wholes[one], matches.one, links.one, np.arange(len(self.home))])
        group = np.concatenate([other, matches.other, links.other, self.home])
        part, group = np.divmod(np.unique((part * self._count + group)[part >= 0]), self._count)
        is_real = ~self.is_whole[part] | (self.home[part] != group)
        return Pairs(part[is_real], group[is_real])

    def odds(self, model: Model, part: np.ndarray, group: np.ndarray) -> np.ndarray:
        """Log odds, for pairs that need not be candidates. Shared frames do not count here: see `clash`."""
        cues = self.cues(part, group)
        is_unrelated = self._productions[self.home[part]] != self._productions[group]
        odds = log_odds(model, cues) - _UNRELATED_ODDS * is_unrelated * cues["little known"]
        if (crowd := min(self._count, len(self._parts) / _TRACKS_A_GROUP) / _FITTED_GROUPS) > 1:
            # Among more people than the weights have seen, some stranger is alike by chance. Poor faces that go by
            # their scene are spared, as a scene is no more crowded.
            nearness = self._tables["in the scene"].at(part, group) / self.part_weight[part]
            odds -= (
                _CROWD_ODDS * np.log(crowd) * (1 - nearness * (1 - self._qualities[0][part] / self.part_weight[part]))
            )
        return odds

    def clash(self, part: np.ndarray, group: np.ndarray) -> np.ndarray:
        """How much of the part shares a frame with the group: 0 for none, and about 1 for all."""
        return self._clashes.at(part, group) / self.part_weight[part]

    def cues(self, part: np.ndarray, group: np.ndarray) -> dict[str, np.ndarray]:
        """A likeness is about 0 for strangers and 1 for one and the same face, whatever the embedder's own range.

        Some cues are scaled: faces count more when they are clear, and the scene when they are poor or few.
        """
        cues, faces = self._cues, self._cues.faces
        is_own = self.home[part] == group
        weight = self.part_weight[part]
        rest = np.maximum(self.group_weight[group] - is_own * weight, 1e-6)
        qualities = self._qualities
        quality, other_quality = qualities[0][part] / weight, (qualities[1][group] - is_own * qualities[0][part]) / rest
        both_clear, poorness = quality * other_quality, 1 - np.minimum(quality, other_quality)
        unknown = 1 / (1 + np.minimum(weight, rest))

        def likeness(looks: Looks, sums: list[np.ndarray]) -> np.ndarray:
            """The mean over all pairs of tracks."""
            products = paired_products(sums[0], sums[1], part, group) - is_own * _squares(sums[0])[part]
            return (products / (weight * rest) - looks.strangers) / (1 - looks.strangers)

        of_faces, of_outfits = likeness(cues.looks, self._look_sums), likeness(cues.outfits, self._outfit_sums)
        unity = np.sqrt(_squares(self._look_sums[0]))[part] / weight
        other_unity = np.sqrt(_squares(self._look_sums[1]))[group] / self.group_weight[group]
        table = {name: each.at(part, group) / weight for name, each in self._tables.items()}
        return {
            "prior": np.ones(len(part)),
            "likeness": np.maximum(of_faces, 0),
            "mean faces": of_faces / np.maximum(unity * other_unity, _LEAST_UNITY),
            "clear likeness": of_faces * both_clear,
            "clear unlikeness": np.maximum(_CHANCE_LIKENESS - of_faces, 0) * both_clear,
            "close match": table["close match"] * (1 - poorness),
            "neighbours": table["neighbours"],
            "like their company": self._company_likeness(part, group),
            "commonness": self._commonness[part],
            "both clear": both_clear,
            "group clear": other_quality,
            "poorness": poorness,
            "doubt": np.bincount(self._parts, faces.weight * (1 - faces.face_probability))[part] / weight,
            "little known": unknown,
            "variety": 1 - unity,
            "lead": np.log1p(np.minimum(rest, _LEAD_WEIGHT)),
            "outfit": of_outfits * poorness * cues.outfit_constancy,
            "outfit constancy": poorness * cues.outfit_constancy,
            "good link": table["good link"] * poorness,
            "poor link": table["poor link"] * unknown,
            "best in the scene": table["best in the scene"] * poorness,
            "in the scene": table["in the scene"] * poorness,
        }

    @cached_property
    def _productions(self) -> np.ndarray:
        """For each group, a number that is the same for those whose films are linked by people in common."""
        size = self._count + self._cues.films.max() + 1
        appears = csr_array((np.ones(len(self._groups)), (self._groups, self._count + self._cues.films)), (size, size))
        return connected_components(appears, directed=False)[1]

    def _sums(self, looks: Looks) -> list[np.ndarray]:
        """For the parts, and for the groups."""
        sums = summed(looks.vectors, self._parts, self._cues.faces.weight, len(self.home))
        return [sums, summed(sums, self.home, np.ones(len(sums)), self._count)]

    @cached_property
    def _qualities(self) -> list[np.ndarray]:
        faces = self._cues.faces
        return [np.bincount(labels, faces.weight * faces.quality) for labels in (self._parts, self._groups)]

    @cached_property
    def _look_sums(self) -> list[np.ndarray]:
        return self._sums(self._cues.looks)

    @cached_property
    def _outfit_sums(self) -> list[np.ndarray]:
        return self._sums(self._cues.outfits)

    @cached_property
    def _commonness(self) -> np.ndarray:
        """For each part, how like the film's mean face it is."""
        sums, weight = self._look_sums[1], self.group_weight
        mean = (sums.T / np.sqrt(1 + weight)).sum(axis=1) / (weight / np.sqrt(1 + weight)).sum()
        return self._look_sums[0] @ mean / self.part_weight - mean @ mean

    @cached_property
    def _tables(self) -> dict[str, PairTable]:
        """What each track's best match or link in a group says, summed over its part."""
        source, target, likeness = self._cues.matches
        track, group, (match,), count = self._best(source, target, likeness - _CHANCE_LIKENESS)
        tables = {"close match": (track, group, match), "neighbours": (track, group, count / MATCHES)}
        links = self._cues.links
        track, group, (odds, nearness), _ = self._best(links.source, links.target, links.odds, links.nearness)
        tables["good link"] = track, group, nearness * odds
        tables["poor link"] = track, group, -nearness * odds
        tables["in the scene"] = track, group, nearness
        tables["best in the scene"] = self._scene_shares()
        weight = self._cues.faces.weight
        return {
            name: PairTable(self._parts[track[kept]], group[kept], (value * weight[track])[kept], self._count)
            for name, (track, group, value) in tables.items()
            for kept in [value > 0]
        }

    def _scene_shares(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Each track shares one vote among the tracks around it that it could be, by hair and clothes."""
        links = self._cues.links
        part, group = self._parts[links.source], self._groups[links.target]
        could_be = (part != self._parts[links.target]) & (self._clashes.at(part, group) == 0)
        votes = (expit(links.odds) * links.nearness * could_be) ** 2
        return links.source, group, votes / (np.bincount(links.source, votes)[links.source] + _NEWCOMER_VOTES)

    def _best(
        self, source: np.ndarray, target: np.ndarray, *values: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray, list[np.ndarray], np.ndarray]:
        """Each track with each group that it reaches outside its part: the highest of each value, and their number."""
        outward = self._parts[source] != self._parts[target]
        keys = source[outward] * self._count + self._groups[target[outward]]
        keys, places, counts = np.unique(keys, return_inverse=True, return_counts=True)
        best = [highest(each[outward], places, len(keys), -np.inf) for each in values]
        return keys // self._count, keys % self._count, best, counts

    @cached_property
    def _clashes(self) -> PairTable:
        together = self._cues.evidence.together
        one, other = np.vstack([together, together[:, ::-1]]).T
        weight = self._cues.faces.weight
        return PairTable(self._parts[one], self._groups[other], np.minimum(weight[one], weight[other]), self._count)

    def _company_likeness(self, part: np.ndarray, group: np.ndarray) -> np.ndarray:
        """How like the people who share a frame with the group the part is. They are of its world, and are not it."""
        met = PairTable(self.home[self._clashes.one], self._clashes.other, self._clashes.values, self._count)
        parts, groups = map(unit, self._look_sums)
        worth = self.group_weight / (self.group_weight + 2)
        company = summed(groups[met.one], met.other, worth[met.one], self._count)
        itself = worth[self.home[part]] * self.is_whole[part] * (self.clash(part, group) > 0)
        total = np.bincount(met.other, worth[met.one], self._count)[group] - itself
        return (paired_products(parts, company, part, group) - itself - total * self._cues.looks.strangers) / (
            total + 1
        )


def _squares(rows: np.ndarray) -> np.ndarray:
    return np.einsum("ij,ij->i", rows, rows)
