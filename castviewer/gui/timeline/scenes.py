"""Finding the scenes for the timeline, and splitting and joining them at the playhead."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QObject

from castviewer.api import Span
from castviewer.gui.commands import Commands
from castviewer.gui.state.document import Document
from castviewer.gui.timeline.timeline import Timeline


class SceneCommands(QObject):
    def __init__(self, document: Document, timeline: Timeline, commands: Commands) -> None:
        super().__init__(timeline)
        self._document, self._timeline, self._commands = document, timeline, commands
        self._worker = document.worker("scenes", self)
        scenes = document.session.scenes
        add = partial(
            commands.add, "Edit/scenes", owner=timeline, enabled=lambda: timeline.scenes, contexts=["timeline"]
        )
        add("Start a Scene with This Shot", partial(self._change, scenes.split), "Ctrl+Shift+K")
        add("Join This Scene to the One Before", partial(self._change, scenes.join), "Ctrl+Shift+J")
        document.cast_changed.connect(self._refresh)
        document.playhead.film_changed.connect(lambda: timeline.show_scenes(()))
        document.playhead.film_changed.connect(self._refresh)
        self._refresh()

    def _change(self, change: Callable[[int, float], None]) -> None:
        film, time = self._document.playhead.film, self._document.playhead.time
        self._document.edit(lambda _: change(film, time))

    def _refresh(self) -> None:
        """Not during its scan, when they would shift with every chunk."""
        document, film = self._document, self._document.film

        def show(scenes: list[Span]) -> None:
            if film == document.film and scenes != self._timeline.scenes:
                self._timeline.show_scenes(scenes)
                self._commands.refresh()

        if film and film.is_scanned:
            self._worker.submit(partial(document.session.scenes.spans, film.id, document.cast), show)
        else:
            show([])
