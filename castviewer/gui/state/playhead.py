"""A place in a project's films."""

from PySide6.QtCore import QObject, Signal


class Playhead(QObject):
    sought = Signal()  # somebody chose a new place; a player goes there
    moved = Signal()  # by seeking or by playing
    film_changed = Signal()

    def __init__(self, film: int, parent: QObject) -> None:
        super().__init__(parent)
        self.film = film  # 0 in a project without films
        self.time = 0.0

    def seek(self, time: float, film: int | None = None) -> None:
        self.time = max(time, 0.0)
        if film is not None and film != self.film:
            self.film = film
            self.film_changed.emit()
        self.sought.emit()
        self.moved.emit()

    def follow(self, time: float) -> None:
        """For the player, to say where it has got to."""
        self.time = time
        self.moved.emit()
