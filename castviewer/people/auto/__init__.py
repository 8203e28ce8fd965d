"""The default method."""

import numpy as np

from castviewer.faces.embedder import unit
from castviewer.people.evidence import Evidence
from castviewer.people.methods import Groups, Report


class Auto:
    def distances(self, evidence: Evidence, report: Report) -> np.ndarray:
        rows, _, vectors = evidence.described("embedding")
        if evidence.cast.films[evidence.tracks[0].film].embedder.startswith("texture"):
            vectors = unit(vectors - vectors.mean(axis=0))
        means = np.zeros((len(evidence.tracks), vectors.shape[1]), np.float32)
        np.add.at(means, rows, vectors)
        return np.maximum(1 - unit(means) @ unit(means).T, 0)

    def group(self, evidence: Evidence, people: int | None, report: Report) -> Groups:
        from scipy.cluster.hierarchy import fcluster, linkage

        count = len(evidence.tracks)
        if count < 2:
            return Groups(np.zeros(count, int), np.ones(count))
        distances = self.distances(evidence, report)
        distances[tuple(evidence.together.T)] = distances[tuple(evidence.together.T[::-1])] = 3
        tree = linkage(distances[np.triu_indices(count, 1)], "average")
        labels = fcluster(tree, people, "maxclust") if people else fcluster(tree, 0.8, "distance")
        same = labels[:, None] == labels
        return Groups(labels, np.clip(1 - (distances * same).sum(axis=1) / same.sum(axis=1), 0, 1))


AUTO = Auto()
