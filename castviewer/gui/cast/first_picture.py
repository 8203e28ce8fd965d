"""What the player shows of a film before the user has moved in it."""

from PySide6.QtCore import QObject, Qt
from PySide6.QtGui import QImage

from castviewer.gui.player.playback import Playback
from castviewer.gui.state.document import Document

_CELLS = 8
_BLACK = 20  # of 255


class FirstPicture(QObject):
    """A film that starts on black would look broken, so it opens on its first person, as soon as one is found."""

    def __init__(self, document: Document, playback: Playback) -> None:
        super().__init__(playback)
        self._document = document
        self._playback = playback
        self._settled: set[int] = set()  # films in which the playhead is the user's to move
        playback.frame_changed.connect(self._leave_black_start)
        document.cast_changed.connect(self._leave_black_start)

    def _leave_black_start(self) -> None:
        document, frame = self._document, self._playback.frame
        if frame is None or frame.film != document.playhead.film or frame.film in self._settled:
            return
        if document.playhead.time or self._playback.speed or not _is_black(frame.image):
            self._settled.add(frame.film)
            return
        tracks = [track for person in document.cast.people for track in person.tracks if track.film == frame.film]
        if tracks:
            self._settled.add(frame.film)
            document.show_track(min(tracks, key=lambda track: track.start))


def _is_black(image: QImage) -> bool:
    cells = image.scaled(_CELLS, _CELLS, mode=Qt.TransformationMode.SmoothTransformation)
    return all(cells.pixelColor(x, y).value() < _BLACK for x in range(_CELLS) for y in range(_CELLS))
