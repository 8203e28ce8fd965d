"""Grouping the object tracks that the user drew, by covariance profiles."""

import numpy as np
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.spatial.distance import squareform

from castviewer.people.evidence import Evidence
from castviewer.people.methods import Groups, Report
from castviewer.people.profiles import Spectral

SAME_OBJECT = 5.0
"""The distance of equation 8 below which tracks are one object; see `python -m benchmarks.cp same-object`."""


class Objects:
    distances = Spectral("cp", margin=1.0).distances  # a margin would hold the background, which two objects may share

    def group(self, evidence: Evidence, people: int | None, report: Report) -> Groups:
        """By average linkage up to a fixed distance: spectral clustering cannot tell whether two tracks differ."""
        if len(evidence.tracks) == 1:
            return Groups(np.zeros(1, int), np.ones(1))
        distances = self.distances(evidence, report)
        labels = fcluster(linkage(squareform(distances), "average"), SAME_OBJECT, "distance") - 1
        own = labels[:, None] == labels
        within = distances.sum(axis=1, where=own) / np.maximum(own.sum(axis=1) - 1, 1)
        return Groups(labels, SAME_OBJECT / (SAME_OBJECT + within))


OBJECTS = Objects()
