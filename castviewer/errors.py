"""The errors that people are meant to read."""

from pathlib import Path


class CastviewerError(Exception):
    """Something the user can put right, told in one plain sentence."""

    def naming(self, file: Path, name: str) -> str:
        """The sentence, with a longer `name` for the file that it starts with."""
        return name + str(self).removeprefix(file.name) if str(self).startswith(f"{file.name} ") else str(self)


class NeedsNewScan(CastviewerError):
    """The models that scanned the project are retired or have changed. Its stored cast can still be used."""

    @classmethod
    def retired(cls) -> "NeedsNewScan":
        return cls("This project's face models are retired: analyse it again, with models of your choice.")


class Cancelled(Exception):
    """The user stopped the job. What it had finished is kept."""


def unexpected(error: BaseException) -> str:
    """Plain words for an error that was not written for people."""
    cause = error.strerror if isinstance(error, OSError) and error.strerror else type(error).__name__
    return f"Something went wrong ({cause}). Your earlier work is saved."
