"""Join the clusters that show one actor in different poses, which the paper leaves apart (figure 10)."""

import numpy as np

_LINKS = 5  # nearest faces in other tracks that each face is linked to
_SHARPNESS = 8.0
_DOUBTFUL = 0.7  # a distance, over the scale, at which a face is as likely to be somebody new
_DOUBT = np.exp(-_SHARPNESS * _DOUBTFUL)
_WEAKEST_LIFT = 0.3


def affinities(clusters: np.ndarray, neighbour_clusters: np.ndarray, distances: np.ndarray, count: int) -> np.ndarray:
    """How strongly the faces of `count` clusters are linked, as a symmetric (count, count) matrix.

    A face's r-th nearest neighbour adds exp(−8 d) / r. Each face also has a link to its own cluster, so that
    a face which resembles nothing stays alone.

    clusters: (n,), each face's cluster.
    neighbour_clusters, distances: (n, c), of its candidate neighbours; d is over the scale, or infinite.
    """
    nearest, strengths = _strongest(distances)
    links = np.diag(np.bincount(clusters, minlength=count) * _DOUBT)
    ends = clusters[:, None], np.take_along_axis(neighbour_clusters, nearest, axis=1)
    np.add.at(links, ends, strengths)
    return links + links.T


def loyalties(tracks: np.ndarray, agree: np.ndarray, distances: np.ndarray, count: int) -> np.ndarray:
    """For each of `count` tracks, the share of its links that stay within its person. Weak links give little.

    tracks: (n,), each face's track.
    agree, distances: (n, c), whether each candidate neighbour is the same person, and as for `affinities`.
    """
    nearest, strengths = _strongest(distances)
    within = np.sum(strengths * np.take_along_axis(agree, nearest, axis=1), axis=1)
    total = np.bincount(tracks, strengths.sum(axis=1) + _DOUBT, count)
    return np.bincount(tracks, within, count) / np.maximum(total, _DOUBT)


def _strongest(distances: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    nearest = np.argsort(distances, axis=1, kind="stable")[:, :_LINKS]
    strengths = np.exp(-_SHARPNESS * np.take_along_axis(distances, nearest, axis=1))
    return nearest, strengths / np.arange(1, nearest.shape[1] + 1)


def join_duplicates(links: np.ndarray, people: int | None) -> np.ndarray:
    """The group (count,) of each cluster, named by one of its clusters.

    Joins the pair with the greatest lift, which is their link over what chance would give clusters of their
    weight, until `people` groups are left or no lift reaches 0.3. If more than `people` remain then, the
    lightest joins its best partner, and so on, which keeps the leads apart.
    """
    links, groups = links.copy(), np.arange(len(links))
    weights, total = links.sum(axis=1), links.sum()
    lift = links * total / np.outer(weights, weights)
    np.fill_diagonal(lift, -np.inf)
    for _ in range(len(links) - (people or 1)):
        kept, joined = np.unravel_index(lift.argmax(), lift.shape)
        if lift[kept, joined] < _WEAKEST_LIFT:
            if people is None:
                break
            remaining = np.unique(groups)
            joined = remaining[weights[remaining].argmin()]
            kept = lift[joined].argmax()
        groups[groups == joined] = kept
        links[kept] += links[joined]
        links[:, kept] = links[kept]
        weights[kept] += weights[joined]
        others = np.isfinite(lift[kept])
        lift[kept, others] = lift[others, kept] = (links[kept] * total / (weights[kept] * weights))[others]
        lift[joined] = lift[:, joined] = -np.inf
    return groups
