"""How often the audit's 95% interval holds the true screen time, in simulated audits.

python -m benchmarks.audit
"""

from itertools import product
from typing import NamedTuple

import numpy as np

from castviewer.people.review.interval import Tally, estimate

FRAMES = (20, 50, 100, 300)
SHARES = (0.01, 0.05, 0.2, 0.5, 0.8)  # of the film that the cast gives the person
MISTAKEN = (0.0, 0.02, 0.1, 0.3)  # of that time
MISSED = (0.001, 0.01, 0.05, 0.2)  # of the rest


class Coverage(NamedTuple):
    covered: float
    width: float  # as a share of the film


def coverage(frames: int, share: float, mistaken: float, missed: float, runs: int = 20_000) -> Coverage:
    kinds = [share * (1 - mistaken), share * mistaken, (1 - share) * missed, (1 - share) * (1 - missed)]
    audits, repeats = np.unique(np.random.default_rng(0).multinomial(frames, kinds, runs), axis=0, return_counts=True)
    _, low, high = np.array(
        [
            estimate(Tally(share, hits + mistakes, mistakes), Tally(1 - share, misses + absences, misses))
            for hits, mistakes, misses, absences in audits.tolist()
        ]
    ).T
    truth = kinds[0] + kinds[2]
    return Coverage(*(np.average(each, weights=repeats) for each in ((low <= truth) & (truth <= high), high - low)))


def main() -> None:
    print("| frames | least coverage | mean coverage | median width, as a share of the film |")
    for frames in FRAMES:
        covered, width = np.array([coverage(frames, *case) for case in product(SHARES, MISTAKEN, MISSED)]).T
        print(f"| {frames} | {covered.min():.1%} | {covered.mean():.1%} | {np.median(width):.1%} |")


if __name__ == "__main__":
    main()
