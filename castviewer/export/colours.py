"""People's colours in the report and on the cast sheet."""

# In the order of the markers' colours, and legible on both white and near black.
_COLOURS = (
    "#3b82f6",
    "#ef5350",
    "#22a565",
    "#e3a008",
    "#9361ea",
    "#12adc2",
    "#ec5fa8",
    "#f0803c",
    "#84b31f",
    "#8390a8",
)


def colour(rank: int) -> str:
    return _COLOURS[rank % len(_COLOURS)]
