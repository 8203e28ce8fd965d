"""What an edit refuses."""

from collections.abc import Iterable, Sequence

from castviewer.common.wording import clock_text
from castviewer.errors import CastviewerError
from castviewer.project.cast import Cast
from castviewer.project.records import Track
from castviewer.project.shared_frames import SharedFrame, pairs_together, shared_frame

MAX_NAME = 200


class SharedFrameError(CastviewerError):
    """The edit would make two faces in one frame one person. Mirrors and split screens exist: `force` it."""

    def __init__(self, message: str, frame: SharedFrame) -> None:
        super().__init__(message)
        self.frame = frame


def one_line(text: str) -> str:
    line = " ".join(text.split())
    if any("\ud800" <= letter <= "\udfff" for letter in line[:MAX_NAME]):
        raise CastviewerError("That is not valid text: it may be in another encoding than the terminal's.")
    if len(line) > MAX_NAME:
        raise CastviewerError(f"Names and roles are limited to {MAX_NAME} characters.")
    return line


def require_one_kind(tracks: Iterable[Track]) -> None:
    if len({track.origin == "object" for track in tracks}) > 1:
        raise CastviewerError("People and objects cannot be put together.")


def require_strangers_apart(cast: Cast, tracks: Sequence[Track]) -> None:
    """Those that are one person already have been asked about."""
    for one, other in pairs_together(tracks):
        person = cast.person_of(tracks[one].id)
        if person is None or person is not cast.person_of(tracks[other].id):
            require_apart([tracks[one]], [tracks[other]], "Two of those faces are")


def require_apart(tracks: Sequence[Track], others: Sequence[Track], who: str) -> None:
    if frame := shared_frame(tracks, others):
        raise SharedFrameError(f"{who} in one frame together, at {clock_text(frame.time)}.", frame)
