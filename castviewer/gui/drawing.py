"""Drawing a missed face, following an object and adjusting a box, by mouse or by keyboard."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from PySide6.QtCore import QEvent, QObject, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QFontMetricsF, QKeyEvent, QMouseEvent, QPainter

from castviewer.api import Job, Track
from castviewer.common.boxes import WHOLE, Box
from castviewer.gui.commands import Commands
from castviewer.gui.look.painting import CENTRE, fill, outline, write
from castviewer.gui.look.theme import DARK, font
from castviewer.gui.player.player import Player
from castviewer.gui.player.screen import Screen, Tool
from castviewer.gui.state.document import Document
from castviewer.gui.widgets.keys import Key
from castviewer.gui.widgets.parts import tool_button

_HANDLE = 4.0
_GRIP = 9.0
_LEAST_SIDE = 6.0  # on screen; a smaller drag is a slip of the hand
_KEY_STEP = 0.01  # of the picture's height
_ARROWS = {Key.Key_Left: (-1, 0), Key.Key_Right: (1, 0), Key.Key_Up: (0, -1), Key.Key_Down: (0, 1)}
_KEYS = {*_ARROWS, Key.Key_Escape, Key.Key_Return, Key.Key_Enter}
_KEY_HINT = "Arrows move it, with Shift they resize it. Enter keeps it."
_SHADE = QColor(0, 0, 0, 185)
_TOPIC = "drawing"


class BoxRequest(NamedTuple):
    """A box that is wanted."""

    name: str
    hint: str
    deliver: Callable[[int, float, Box], object]  # film, time, box


class BoxTool(QObject, Tool):
    """`ask` waits for one box. Unasked, the chosen track's corners can be dragged in a paused frame."""

    changed = Signal()

    def __init__(self, screen: Screen) -> None:
        super().__init__(screen)
        self.request: BoxRequest | None = None
        self.draft: Box | None = None
        self._screen = screen
        self._anchor: QPointF | None = None  # the corner that stays, while another is dragged
        self._grasp: QPointF | None = None  # where the box is held, while it is moved
        self._has_moved = False
        self._is_unasked = False  # the press was on a handle, not after a command
        screen.tools.insert(0, self)
        screen.installEventFilter(self)
        screen.playback.state_changed.connect(self._give_up_if_playing)
        screen.playback.frame_changed.connect(self._give_up_adjusting)

    def ask(self, request: BoxRequest | None, draft: Box | None = None) -> None:
        """None stops asking."""
        if request:
            self._screen.playback.pause()
            self._screen.setFocus()
        self.request, self.draft, self._anchor, self._grasp = request, draft, None, None
        self._has_moved = False
        self._screen.setCursor(Qt.CursorShape.CrossCursor if request else Qt.CursorShape.ArrowCursor)
        self._screen.update()
        self.changed.emit()

    def chosen(self) -> tuple[Track, QRectF] | None:
        """The one box in the frame that is of a chosen track."""
        chosen = [each for each in self._screen.boxes() if each[0].id in self._screen.document.selection.tracks]
        return chosen[0] if len(chosen) == 1 else None

    def adjust(self) -> None:
        document = self._screen.document
        if chosen := self.chosen():
            track, area = chosen

            def deliver(_film: int, time: float, box: Box) -> None:
                document.edit(lambda edit: edit.adjust_box(track.id, time, box))

            self.ask(BoxRequest("adjust", "Drag the box or a corner. Esc leaves it.", deliver), self._to_box(area))

    def press(self, screen: Screen, event: QMouseEvent) -> bool:
        if event.button() != Qt.MouseButton.LeftButton:
            return False
        point = event.position()
        anchor, area = self._opposite_corner(point), self._handled()
        self._is_unasked = anchor is not None and not self.request
        if self._is_unasked:
            self.adjust()
        if anchor is None and area is not None and self.request and area.contains(point):
            self._grasp = point - area.topLeft()
        elif self.request:
            self._anchor = point if anchor is None else anchor
        self._has_moved = False
        return self.request is not None

    def drag(self, screen: Screen, event: QMouseEvent) -> None:
        if self._anchor is not None:
            self._place(QRectF(self._anchor, event.position()).normalized())
        elif self._grasp is not None and self.draft:
            self._place(QRectF(event.position() - self._grasp, screen.to_widget(self.draft).size()))

    def release(self, screen: Screen, event: QMouseEvent) -> None:
        self._anchor = self._grasp = None
        if self._has_moved:
            self._deliver()
        elif self._is_unasked:
            self.ask(None)

    def key(self, screen: Screen, event: QKeyEvent) -> bool:
        if not self.request or event.key() not in _KEYS:
            return False
        if event.key() == Key.Key_Escape:
            self.ask(None)
        elif event.key() not in _ARROWS:
            self._deliver()
        else:
            picture = screen.picture_rect()
            area = screen.to_widget(self.draft or WHOLE.square(picture.width() / picture.height(), 0.12))
            x, y = (_KEY_STEP * picture.height() * each for each in _ARROWS[Key(event.key())])
            resizing = event.modifiers() & Qt.KeyboardModifier.ShiftModifier
            self._place(area.adjusted(-x, -y, x, y) if resizing else area.translated(2 * x, 2 * y))
        return True

    def cursor(self, screen: Screen, point: QPointF) -> Qt.CursorShape | None:
        if (anchor := self._opposite_corner(point)) is not None:
            is_falling = (point.x() - anchor.x()) * (point.y() - anchor.y()) > 0
            return Qt.CursorShape.SizeFDiagCursor if is_falling else Qt.CursorShape.SizeBDiagCursor
        if self.draft and screen.to_widget(self.draft).contains(point):
            return Qt.CursorShape.SizeAllCursor
        return Qt.CursorShape.CrossCursor if self.request else None

    def paint(self, screen: Screen, painter: QPainter) -> None:
        if (area := self._handled()) is not None:
            if self.draft:
                outline(painter, area, _SHADE, 2, 4)
                outline(painter, area, "white", 2, 2)
            for corner in _corners(area):
                handle = QRectF(corner.x() - _HANDLE, corner.y() - _HANDLE, 2 * _HANDLE, 2 * _HANDLE)
                fill(painter, handle, "white", 2)
                outline(painter, handle, _SHADE, 2)
        if self.request and self._anchor is None and self._grasp is None:
            hint, type = _KEY_HINT if self._has_moved and self.draft else self.request.hint, font(0.95)
            width = min(QFontMetricsF(type).horizontalAdvance(hint) + 28, screen.width() - 16)
            pill = QRectF((screen.width() - width) / 2, screen.height() - 42, width, 30)
            fill(painter, pill, _SHADE, 15)
            write(painter, pill, hint, DARK.text, type, CENTRE)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """While a box is wanted, its keys are not the window's shortcuts."""
        is_override = isinstance(event, QKeyEvent) and event.type() == QEvent.Type.ShortcutOverride
        if is_override and self.request and event.key() in _KEYS:  # type: ignore[attr-defined]
            event.accept()
            return True
        return False

    def _handled(self) -> QRectF | None:
        """The box that shows handles."""
        if self.request:
            return self._screen.to_widget(self.draft) if self.draft else None
        chosen = None if self._screen.playback.speed else self.chosen()
        return chosen[1] if chosen else None

    def _opposite_corner(self, point: QPointF) -> QPointF | None:
        area = self._handled()
        corners = [] if area is None else _corners(area)
        gripped = [((corner - point).manhattanLength(), place) for place, corner in enumerate(corners)]
        return corners[min(gripped)[1] - 2] if gripped and min(gripped)[0] <= _GRIP else None

    def _to_box(self, area: QRectF) -> Box:
        (left, top), (right, bottom) = map(self._screen.to_picture, (area.topLeft(), area.bottomRight()))
        return Box(left, top, right - left, bottom - top)

    def _place(self, area: QRectF) -> None:
        inside = area.intersected(self._screen.picture_rect())
        if min(area.width(), area.height(), inside.width(), inside.height()) >= _LEAST_SIDE:
            self.draft, self._has_moved = self._to_box(inside), True
            self._screen.update()

    def _deliver(self) -> None:
        request, draft, frame = self.request, self.draft, self._screen.playback.frame
        if request and draft and frame:
            self.ask(None)
            request.deliver(frame.film, frame.time, draft)

    def _give_up_if_playing(self) -> None:
        if self.request and self._screen.playback.speed:
            self.ask(None)

    def _give_up_adjusting(self) -> None:
        if self.request and self.request.name == "adjust" and not self.chosen():
            self.ask(None)


def _corners(area: QRectF) -> list[QPointF]:
    return [area.topLeft(), area.topRight(), area.bottomRight(), area.bottomLeft()]


def add_drawing_commands(player: Player, document: Document, commands: Commands) -> None:
    tool = BoxTool(player.view)
    add = partial(commands.add, "Tracks/draw", owner=player, contexts=["player"])

    def is_asking(name: str) -> bool:
        return tool.request is not None and tool.request.name == name

    def toggle(what: str) -> None:
        hint = f"Drag a box round the {what}, or press an arrow key. Esc cancels."
        tool.ask(None if is_asking(what) else BoxRequest(what, hint, partial(_follow, document, what)))

    for place, (what, title, key, icon) in enumerate(
        (("face", "Draw a Missed Face", "Shift+D", "user-focus"), ("object", "Follow an Object", "Shift+O", "cube"))
    ):
        has_film, is_on = lambda: player.playback.video, partial(is_asking, what)
        action = add(title, partial(toggle, what), key, icon, enabled=has_film, checked=is_on)
        player.tools.insertWidget(place, tool_button(action))
    add("Adjust the Box", tool.adjust, "Shift+B", enabled=lambda: document.selection.tracks)
    tool.changed.connect(commands.refresh)


def _follow(document: Document, what: str, film: int, time: float, box: Box) -> None:
    session = document.session

    def work(job: Job) -> int:
        return (session.draw.face if what == "face" else session.draw.object)(film, time, box, job)

    document.jobs.start(f"Following the {what}", work, partial(_announce, document, what))


def _announce(document: Document, what: str, id: int) -> None:
    if id not in document.cast.tracks:
        return
    document.select(tracks=[id])
    person, told = document.cast.person_of(id), f"The {what} was followed for {document.cast.tracks[id].duration:.1f} s"
    if person and len(person.tracks) > 1:

        def confirm() -> None:
            document.notices.withdrawn.emit(_TOPIC)
            document.edit(lambda edit: edit.judge(person.id, same=[id]))

        document.notices.tell(f"{told}, and looks like {person.name}.", ("Confirm", confirm), _TOPIC)
    else:
        document.notices.tell(f"{told}, and is listed under {person.name if person else 'Extras'}.", topic=_TOPIC)
