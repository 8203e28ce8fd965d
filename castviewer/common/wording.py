"""Times and counts as people read them."""

_ROUND_SECONDS = (1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 900, 1800, *(3600 * 2**power for power in range(20)))


def duration_text(seconds: float) -> str:
    """Such as "4.2 s", "1:05" or "1:02:03"."""
    return f"{seconds:.1f} s" if seconds < 59.95 else clock_text(round(seconds))


def column_text(seconds: float) -> str:
    """Such as "0:04.2" or "1:02:03.0": one form for every length, so that a column of them can be compared."""
    whole, tenths = divmod(round(seconds * 10), 10)
    return f"{clock_text(whole)}.{tenths}"


def clock_text(seconds: float) -> str:
    """A place in a film, such as "0:04" or "1:02:03"."""
    minutes, second = divmod(int(seconds), 60)
    hour, minute = divmod(minutes, 60)
    return f"{hour}:{minute:02}:{second:02}" if hour else f"{minute}:{second:02}"


def tick_seconds(least: float) -> int:
    """The smallest round step for a ruler of time that is no less than this."""
    return next((step for step in _ROUND_SECONDS if step >= least), _ROUND_SECONDS[-1])


def counted(count: int, one: str, many: str = "") -> str:
    """Such as "1 track" or "1,200 tracks". Give `many` if it is not `one` with an s."""
    return f"{count:,} {one if count == 1 else many or one + 's'}"
