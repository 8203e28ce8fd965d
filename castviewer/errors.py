"""The errors that people are meant to read."""


class CastviewerError(Exception):
    """Something the user can put right, told in one plain sentence."""


class Cancelled(Exception):
    """The user stopped the job. What it had finished is kept."""
