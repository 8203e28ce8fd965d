"""Subtitles over a player's picture."""

from functools import partial

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtGui import QColor, QFontMetricsF, QGuiApplication, QPainter

from castviewer.errors import CastviewerError
from castviewer.gui.look.painting import fill
from castviewer.gui.look.theme import font
from castviewer.gui.player.screen import Screen, Tool
from castviewer.video.subtitles import FilmSubtitles

_NONE = "This film has no subtitles. Put an SRT, VTT or ASS file beside it, named like the film."
_SLACK_SECONDS = 1e-3


class Captions(QObject, Tool):
    changed = Signal()

    def __init__(self, screen: Screen) -> None:
        super().__init__(screen)
        self._screen = screen
        self._document = screen.document
        self._worker = screen.document.worker("subtitles", self)
        self._subtitles = FilmSubtitles((), ())
        self._film = 0  # whose they are
        self._track: int | None = 0 if screen.document.preferences.get("subtitles", True) else None
        screen.tools.append(self)
        screen.playback.playhead.film_changed.connect(self.load)
        application = QGuiApplication.instance()
        assert isinstance(application, QGuiApplication)
        application.applicationStateChanged.connect(self.load)  # the user may have fetched a file meanwhile
        self.load()

    @property
    def is_on(self) -> bool:
        return self._track is not None and bool(self._subtitles.tracks)

    @property
    def text(self) -> str:
        frame, tracks = self._screen.playback.frame, self._subtitles.tracks
        if self._track is None or not (tracks and frame and frame.film == self._film):
            return ""
        now = frame.time + _SLACK_SECONDS
        return "\n".join(cue.text for cue in tracks[min(self._track, len(tracks) - 1)].during(now, now))

    def load(self) -> None:
        if (film := self._screen.playback.playhead.film) in self._document.cast.films:
            read = partial(self._document.session.shots.subtitles, film)
            self._worker.submit(read, partial(self._take, film), self._fail)

    def step(self) -> None:
        """On to the next language, and after the last to none."""
        tracks, problems = self._subtitles
        if not tracks:
            self._document.notices.tell("\n".join(problems) or _NONE, topic="subtitles")
            self.load()
            return
        following = 0 if self._track is None else self._track + 1
        self._track = following if following < len(tracks) else None
        self._document.preferences.setValue("subtitles", self._track is not None)
        self._screen.update()

    def paint(self, screen: Screen, painter: QPainter) -> None:
        if text := self.text:
            picture, type = screen.picture_rect(), font()
            type.setPixelSize(max(round(picture.height() / 22), 13))
            margin = type.pixelSize() * 0.4
            room = picture.adjusted(2 * margin, 0, -2 * margin, -2 * margin)
            flags = Qt.AlignmentFlag.AlignHCenter | Qt.AlignmentFlag.AlignBottom | Qt.TextFlag.TextWordWrap
            area = QFontMetricsF(type).boundingRect(room, flags, text)
            fill(painter, area.adjusted(-margin, -margin / 2, margin, margin / 2), QColor(0, 0, 0, 170), 4)
            painter.setFont(type)
            painter.setPen(QColor("white"))
            painter.drawText(room, flags, text)

    def _fail(self, error: BaseException) -> None:
        if not isinstance(error, CastviewerError):  # or else the film has been erased meanwhile
            self._document.notices.report(error)

    def _take(self, film: int, subtitles: FilmSubtitles) -> None:
        self._film, self._subtitles = film, subtitles
        self._screen.update()
        self.changed.emit()
