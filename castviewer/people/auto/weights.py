"""How much each cue counts. Sums are log odds that two groups are one person.

No figure here is in an embedder's own units: similarity is measured from that of the film's strangers.
"""

from dataclasses import dataclass


@dataclass(frozen=True)
class Weights:
    face: float  # per unit of similarity
    clear_bar: float  # the similarity that gives even odds between clear faces
    poor_bar: float  # and when one of them is poor
    poor_similarity: float  # how alike two wholly poor faces look, whoever they are
    half_known: float  # how many clear faces make a person's look half known
    poor_limit: float  # how much of that can never be known from poor faces
    caution: float  # against any merge
    sharing: float  # 1 if all of a group's links say only as much as one
    crowd: float  # per doubling of the larger group: a face is more often a lead's than a newcomer's
    colours: float  # per halving of the distance between outfits
    context_bar: float  # what that must exceed to count at all
    scene_fade: float  # lost per doubling of the time between
    presence: float  # for a head in the foreground, if that person is seen just before or after
    listing: float  # how clear a face must be, beside the film's best, to make a person
    levels: tuple[float, ...]  # the log odds that merges must pass, in turn; built-in, each step teaches the next
    least_spread: float = 0.1  # floor on a mean's squared length, so a mixed group's short mean is not inflated
    agreeing: float = 0.2  # the similarity of two faces that bears out what their outfits say
    match: float = 0  # per unit of similarity between two single tracks, beyond what strangers reach
    match_bar: float = 0  # which is this


MODEL_WEIGHTS = Weights(
    face=20,
    clear_bar=0.43,
    poor_bar=0.1,
    poor_similarity=0.15,
    half_known=0.5,
    poor_limit=0.8,
    caution=2.3,
    sharing=0.75,
    crowd=0.35,
    colours=2.5,
    context_bar=0.4,
    scene_fade=0.4,
    presence=3.5,
    listing=0.52,
    levels=(10, 7, 5, 3.5, 2.5, 1.5, 0.7, 0),
)
BUILT_IN_WEIGHTS = Weights(
    face=13,
    clear_bar=0.39,
    poor_bar=0.09,
    poor_similarity=0.3,
    half_known=0.85,
    poor_limit=0.3,
    caution=1.35,
    sharing=1.0,
    crowd=0.2,
    least_spread=0.5,
    agreeing=0.27,
    match=8,
    match_bar=0.41,
    colours=3.1,
    context_bar=0.0,
    scene_fade=0.75,
    presence=2,
    listing=0.48,
    levels=(10, 7, 5, 4, 3.2, 2.6, 2, 1.5, 1.1, 0.7, 0.35, 0),
)
