"""Average linkage of items, some of which are linked by other evidence and some of which must stay apart."""

import numpy as np
from scipy.sparse import csr_array

from castviewer.methods.kernels import kernel

SET_ASIDE = -1

_STRANGERS = 0.6  # this quantile of an item's distances is taken for a stranger's
_SHARING = 0.9  # a group's links count as their sum over its size to this power: they share their errors
_BLOCK = 512


def standard_likeness(distances: np.ndarray) -> np.ndarray:
    """How much nearer than strangers each pair is, in standard deviations of strangers, whatever the distance's unit.

    Some items are near everything, so each has its own level for strangers. That is taken out twice, as one item's
    level depends on the others'.

    Parameters
    ----------
    distances : ndarray, shape (n, n)

    Returns
    -------
    likeness : ndarray of float32, shape (n, n)
    """
    likeness = np.negative(distances, dtype=np.float32)
    blocks = [slice(start, start + _BLOCK) for start in range(0, len(likeness), _BLOCK)]
    for _ in range(2):
        halves = np.concatenate([np.quantile(likeness[rows], 1 - _STRANGERS, axis=1) for rows in blocks]) / 2
        for rows in blocks:
            likeness[rows] -= halves[rows, None] + halves
    # Pairs further apart than the level are nearly all strangers, so they give the spread.
    squares = sum(np.square(np.minimum(likeness[rows], 0)).sum(dtype=float) for rows in blocks)
    likeness /= np.sqrt(squares / max(int(np.count_nonzero(likeness < 0)), 1)) or 1
    return likeness


def linked_clusters(
    likeness: np.ndarray, weights: np.ndarray, links: csr_array, apart: np.ndarray, bar: float, count: int | None = None
) -> np.ndarray:
    """Merge the two groups with the highest score, again and again, while that is above `bar`.

    The score is the weighted mean likeness between the groups, plus the best link into one from each item of the other.

    Parameters
    ----------
    likeness : ndarray of float32, shape (n, n)
        Symmetric. It is overwritten.
    weights : ndarray, shape (n,)
        Above 0.
    links : csr_array, shape (n, n)
        Symmetric, and not negative.
    apart : ndarray of int, shape (m, 2)
        Pairs that never share a group.
    bar : float
    count : int, optional
        Stop at this many groups. While there are more, the lightest joins its best partner, or is set aside.

    Returns
    -------
    labels : ndarray of int, shape (n,)
        From 0, or −1 for set aside.
    """
    np.fill_diagonal(likeness, -np.inf)
    likeness[apart[:, 0], apart[:, 1]] = likeness[apart[:, 1], apart[:, 0]] = -np.inf
    edges = links.indptr.astype(np.int64), links.indices.astype(np.int64), links.data.astype(float)
    labels = _merged(likeness, weights.astype(float), edges, bar, count or 1, count or len(likeness))
    listed = labels != SET_ASIDE
    labels[listed] = np.unique(labels[listed], return_inverse=True)[1]
    return labels


@kernel
def _merged(likeness: np.ndarray, weights: np.ndarray, edges: tuple, bar: float, fewest: int, most: int) -> np.ndarray:
    """Each group remembers its best partner, and looks again only if that has changed by the time it is its turn."""
    count = len(likeness)
    labels, sizes, scores = np.arange(count), np.ones(count), np.empty(count)
    best, partners, partner_sizes = np.full(count, np.inf), np.zeros(count, np.int64), np.full(count, -1.0)
    while count > fewest:
        group = int(best.argmax())
        is_forced = best[group] <= bar
        if is_forced:
            if count <= most:
                break
            group = int(weights.argmin())
        partner = partners[group]
        if is_forced or sizes[partner] != partner_sizes[group]:
            _score(group, likeness, labels, sizes, edges, scores)
            partner = scores.argmax()
            if not is_forced:
                best[group], partners[group], partner_sizes[group] = scores[partner], partner, sizes[partner]
                continue
        if is_forced and scores[partner] == -np.inf:
            partner = SET_ASIDE
        else:
            share = weights[group] / (weights[group] + weights[partner])
            for other in range(len(labels)):
                one, two = likeness[group, other], likeness[partner, other]
                mean = -np.inf if min(one, two) == -np.inf else two + share * (one - two)
                likeness[partner, other] = likeness[other, partner] = mean
            weights[partner] += weights[group]
            sizes[partner] += sizes[group]
            best[partner], partner_sizes[partner] = np.inf, -1
        for item in range(len(labels)):
            likeness[item, group] = -np.inf
            if labels[item] == group:
                labels[item] = partner
        sizes[group], weights[group], best[group] = 0, np.inf, -np.inf
        count -= 1
    return labels


@kernel
def _score(
    group: int, likeness: np.ndarray, labels: np.ndarray, sizes: np.ndarray, edges: tuple, scores: np.ndarray
) -> None:
    """Fill `scores` with that between `group` and every other."""
    starts, targets, strengths = edges
    outward, inward = np.zeros(len(labels)), np.zeros(len(labels))
    into_group, from_item = np.zeros(len(labels)), np.zeros(len(labels))
    for item in range(len(labels)):
        if labels[item] != group:
            continue
        for edge in range(starts[item], starts[item + 1]):
            target, strength = targets[edge], strengths[edge]
            other = labels[target]
            if other != SET_ASIDE:  # a sum of maxima grows by what each stronger link adds
                inward[other] += max(strength - into_group[target], 0)
                outward[other] += max(strength - from_item[other], 0)
                into_group[target] = max(into_group[target], strength)
                from_item[other] = max(from_item[other], strength)
        for edge in range(starts[item], starts[item + 1]):
            from_item[labels[targets[edge]]] = 0
    for other in range(len(labels)):
        scores[other] = likeness[group, other]
        if inward[other]:
            scores[other] += max(outward[other] / sizes[group] ** _SHARING, inward[other] / sizes[other] ** _SHARING)
