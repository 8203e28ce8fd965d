"""The errors that people are meant to read."""


class CastviewerError(Exception):
    """Something the user can put right, told in one plain sentence."""


class Cancelled(Exception):
    """The user stopped the job. What it had finished is kept."""


def unexpected(error: BaseException) -> str:
    """Plain words for an error that was not written for people."""
    cause = error.strerror if isinstance(error, OSError) and error.strerror else type(error).__name__
    return f"Something went wrong ({cause}). Your earlier work is saved."
