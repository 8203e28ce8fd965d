"""A screen with its controls and its commands."""

import sys
from bisect import bisect_left, bisect_right
from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QHideEvent
from PySide6.QtWidgets import QDialog, QWidget

from castviewer.api import Track
from castviewer.common.wording import clock_text
from castviewer.gui.commands import Commands
from castviewer.gui.look.icons import icon
from castviewer.gui.look.theme import font
from castviewer.gui.player.captions import Captions
from castviewer.gui.player.playback import Playback
from castviewer.gui.player.screen import Screen
from castviewer.gui.player.scrubber import Scrubber
from castviewer.gui.player.timecode_field import TimecodeField
from castviewer.gui.state.document import Document
from castviewer.gui.state.selection import Playhead
from castviewer.gui.widgets.parts import STRETCH, Panel, ShortLabel, column, named, row, tool_button

_SAME_MOMENT = 1e-3
_GRACE_SECONDS = 0.5  # while playing, "previous" means the one before the mark just passed


class Player(Panel):
    """Give it `document.playhead` to follow the shared position; otherwise it has one of its own.

    It is a bare `view` until `add_controls`.
    """

    def __init__(self, document: Document, playhead: Playhead | None = None) -> None:
        super().__init__()
        self.playhead = playhead or Playhead(document.playhead.film, self)
        self.playback = Playback(document, self.playhead, self)
        self.view = Screen(document, self.playback)
        self.tools = row(spacing=2)  # features may add buttons here, at the right of the controls
        self._document = document
        self._actions: list[QAction] = []
        self._column = column(self.view, spacing=0)
        self.setLayout(self._column)
        self.setFocusProxy(self.view)

    def loop_track(self, track: Track) -> None:
        """Play a track over and over, with its box alone."""
        self.view.only = frozenset([track.id])
        self.playback.loop(track.film, track.start, track.end)

    def hideEvent(self, event: QHideEvent) -> None:
        if not event.spontaneous():
            self.playback.pause()

    def fill_the_screen(self) -> None:
        """Show the picture alone until Escape. The keys for playing still work."""

        def come_back() -> None:
            self.playback.pause()
            self._column.insertWidget(0, self.view)
            self.view.show()
            self.window().activateWindow()

        cinema = named(QDialog(self, Qt.WindowType.Window), "Full screen")
        cinema.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        cinema.setWindowModality(Qt.WindowModality.WindowModal)
        cinema.setLayout(column(self.view))
        cinema.addActions(self._actions)
        cinema.addAction("", "F", cinema.reject)
        cinema.finished.connect(come_back)
        cinema.setGeometry(self.screen().geometry())
        cinema.showFullScreen()
        cinema.activateWindow()

    def add_controls(self, commands: Commands, scrubber: QWidget | None = None) -> None:
        """Add a scrubber, the buttons, subtitles and the Play menu. Only one player on show may have them."""
        playback = self.playback
        self.captions = Captions(self.view)
        self.timecode = TimecodeField(self._document, playback)
        self.timecode.left.connect(self.view.setFocus)

        cut_before, back, self._play, on, cut_after = self._add_play_commands(commands)
        subtitles, self._mute = self._add_sound_commands(commands)
        playback.speaker.set_muted(self._document.preferences.get("muted", False))
        playback.state_changed.connect(commands.refresh)
        playback.state_changed.connect(self._show_state)
        self.playhead.moved.connect(self._show_time)
        self._clock = ShortLabel(role="muted")
        self._clock.setFont(font(0.95))
        self._show_state()
        steps = [tool_button(back), tool_button(self._play, 24), tool_button(on)]
        if scrubber is None:
            scrubber = Scrubber(self._document, playback)
            steps = [tool_button(cut_before), *steps, tool_button(cut_after)]
        ends = row(STRETCH, self.tools, tool_button(subtitles), tool_button(self._mute), spacing=2)
        buttons = row(row(self.timecode, self._clock, spacing=2), *steps, ends, spacing=2)
        buttons.setStretch(0, 1)
        buttons.setStretch(buttons.count() - 1, 1)
        self._column.addLayout(column(scrubber, buttons, margins=(10, 6, 10, 4), spacing=0))

    def step_to(self, marks: list[tuple[int, float]], direction: int) -> None:
        """Go to the next or previous of some (film, time) places, which are in order."""
        film, time = self.playhead.film, self.playhead.time
        if direction > 0:
            place = bisect_right(marks, (film, time + _SAME_MOMENT))
        else:
            place = bisect_left(marks, (film, time - (_GRACE_SECONDS if self.playback.speed else _SAME_MOMENT))) - 1
        if 0 <= place < len(marks):
            self.playhead.seek(marks[place][1], marks[place][0])

    def _add_play_commands(self, commands: Commands) -> tuple[QAction, ...]:
        """Gives those that have a button, from left to right."""
        playback = self.playback

        def add(
            group: str, text: str | Callable[[], str], run: Callable[[], object], key: str | list[str], icon: str = ""
        ) -> QAction:
            self._actions.append(commands.add(f"Play/{group}", text, run, key, icon, self, lambda: playback.video))
            return self._actions[-1]

        play = add("transport", lambda: "Pause" if playback.speed else "Play", playback.toggle, "Space")
        add("transport", "Play Backwards, Faster", partial(playback.shuttle, -1), "J")
        add("transport", "Stop", playback.pause, "K")
        add("transport", "Play Forwards, Faster", partial(playback.shuttle, 1), "L")
        back = add("frames", "Previous Frame", partial(playback.step, -1), ["Left", ","], "caret-left")
        on = add("frames", "Next Frame", partial(playback.step, 1), ["Right", "."], "caret-right")
        add("frames", "Back a Second", partial(self._step_seconds, -1), "Shift+Left")
        add("frames", "On a Second", partial(self._step_seconds, 1), "Shift+Right")
        cut_before = add("cuts", "Previous Cut", partial(self._step_cut, -1), "Up", "skip-back")
        cut_after = add("cuts", "Next Cut", partial(self._step_cut, 1), "Down", "skip-forward")
        add("cuts", "Start of the Film", partial(self.playhead.seek, 0.0), "Home")
        add("cuts", "End of the Film", partial(playback.step, sys.maxsize), "End")
        add("cuts", "Go to a Timecode", self.timecode.setFocus, "Ctrl+J")
        return cut_before, back, play, on, cut_after

    def _add_sound_commands(self, commands: Commands) -> tuple[QAction, QAction]:
        """Gives Subtitles and Mute."""
        playback, captions, add = self.playback, self.captions, partial(commands.add, "Play/sound", owner=self)
        subtitles = add("Subtitles", captions.step, "T", "closed-captioning", checked=lambda: captions.is_on)
        self._actions.append(subtitles)
        captions.changed.connect(commands.refresh)
        mute = add(
            lambda: "Unmute" if playback.speaker.is_muted else "Mute",
            self._toggle_mute,
            "Ctrl+Shift+M",
            enabled=lambda: playback.video and playback.video.has_sound,
        )
        return subtitles, mute

    def _step_cut(self, direction: int) -> None:
        film = self._document.cast.films[self.playhead.film]
        self.step_to([(film.id, time) for time in (0.0, *film.cuts)], direction)

    def _step_seconds(self, seconds: int) -> None:
        if video := self.playback.video:
            self.playback.step(round(seconds * video.rate))

    def _toggle_mute(self) -> None:
        speaker = self.playback.speaker
        speaker.set_muted(not speaker.is_muted)
        self._document.preferences.setValue("muted", speaker.is_muted)
        self._show_state()

    def _show_state(self) -> None:
        self._play.setIcon(icon("pause-fill" if self.playback.speed else "play-fill"))
        self._mute.setIcon(icon("speaker-slash" if self.playback.speaker.is_muted else "speaker-high"))
        self._show_time()

    def _show_time(self) -> None:
        film, speed = self._document.cast.films.get(self.playhead.film), self.playback.speed
        if film:
            time = min(self.playhead.time, film.duration) + _SAME_MOMENT
            place = f"{clock_text(time)} / {clock_text(film.duration)}"
            self._clock.setText(place if speed in (0, 1) else f"{speed}×".replace("-", "−"))
