"""The picture, with the boxes of exactly that frame."""

from PySide6.QtCore import QPointF, QRectF, QSizeF, Qt, QTimer, Signal
from PySide6.QtGui import QColor, QFontMetricsF, QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from castviewer.api import Track
from castviewer.common.boxes import Box
from castviewer.gui.look.painting import CENTRE, SMOOTH, Empty, fill, inset, outline, write
from castviewer.gui.look.people import person_colour
from castviewer.gui.look.theme import DARK, ON_PERSON, STAGE, font
from castviewer.gui.player.playback import Playback
from castviewer.gui.state.document import Document
from castviewer.gui.state.selection import EXTRAS

_SETTLE_MILLISECONDS = 80
_NARROWEST_NAME, _WIDEST_NAME = 36, 180
_SHADE = QColor(0, 0, 0, 110)


class Tool:
    """What the mouse does on a screen. Override what you need, and add it to `Screen.tools`.

    Tools are asked in order. The first whose `press` gives True gets the drag and the release.
    """

    def press(self, screen: "Screen", event: QMouseEvent) -> bool:
        return False

    def drag(self, screen: "Screen", event: QMouseEvent) -> None: ...

    def release(self, screen: "Screen", event: QMouseEvent) -> None: ...

    def key(self, screen: "Screen", event: QKeyEvent) -> bool:
        return False

    def cursor(self, screen: "Screen", point: QPointF) -> Qt.CursorShape | None:
        return None

    def paint(self, screen: "Screen", painter: QPainter) -> None: ...


class SelectTool(Tool):
    """A click on a box chooses its track and person; with Ctrl, as well as those chosen."""

    def press(self, screen: "Screen", event: QMouseEvent) -> bool:
        track, document = screen.track_at(event.position()), screen.document
        if track and event.modifiers() & Qt.KeyboardModifier.ControlModifier:
            document.select(document.selection.people, document.selection.tracks ^ {track.id})
        elif track:
            document.select(tracks=[track.id])
        return track is not None

    def cursor(self, screen: "Screen", point: QPointF) -> Qt.CursorShape | None:
        return Qt.CursorShape.PointingHandCursor if screen.track_at(point) else None


class Screen(QWidget):
    """`only` limits the boxes to some tracks, or to none; `shows_names` labels them."""

    track_opened = Signal()  # by a double click on its box

    def __init__(self, document: Document, playback: Playback) -> None:
        super().__init__()
        self.document = document
        self.playback = playback
        self.tools: list[Tool] = []
        self.only: frozenset[int] | None = None
        self.shows_names = True
        self._dragging: Tool | None = None
        self._settle = QTimer(self, singleShot=True, interval=_SETTLE_MILLISECONDS)
        self._settle.timeout.connect(self._fit)
        self.setAccessibleName("Film")
        self.setMinimumSize(240, 135)
        self.setMouseTracking(True)
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        for signal in (playback.frame_changed, document.cast_changed, document.selection_changed):
            signal.connect(self.update)

    def picture_rect(self) -> QRectF:
        """Where the picture lies, on whole device pixels so that it is copied rather than scaled."""
        video, ratio = self.playback.video, self.devicePixelRatioF()
        if video is None:
            return QRectF(self.rect())
        room = self.size() * ratio
        scale = min(room.width() / video.width, room.height() / video.height)
        width, height = round(video.width * scale), round(video.height * scale)
        corner = QPointF((room.width() - width) // 2, (room.height() - height) // 2)
        return QRectF(corner / ratio, QSizeF(width, height) / ratio)

    def to_widget(self, box: Box) -> QRectF:
        return QRectF(*Box(*self.picture_rect().getRect()).part(box))  # type: ignore[misc]

    def to_picture(self, point: QPointF) -> tuple[float, float]:
        """A point of the widget, in fractions of the picture."""
        area = self.picture_rect()
        return (point.x() - area.x()) / area.width(), (point.y() - area.y()) / area.height()

    def boxes(self) -> list[tuple[Track, QRectF]]:
        """The tracks in the frame that shows, and where each is drawn."""
        if (frame := self.playback.frame) is None:
            return []
        tracks = self.document.cast.tracks_at(frame.film, frame.time)
        return [(t, self.to_widget(t.box_at(frame.time))) for t in tracks if self.only is None or t.id in self.only]

    def track_at(self, point: QPointF) -> Track | None:
        under = [(area.width(), track) for track, area in self.boxes() if inset(area, -3).contains(point)]
        return min(under, key=lambda each: each[0])[1] if under else None

    def paintEvent(self, event: QPaintEvent) -> None:
        frame = self.playback.frame
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), QColor(STAGE))
            if self.playback.problem:
                advice = f"{self.playback.problem} You can still browse and edit its cast."
                Empty("film-strip", "This film cannot be played", advice).paint(painter, self.rect(), DARK)
            if frame is None:
                return
            area = self.picture_rect()
            painter.drawImage(area, frame.image)
            if abs(frame.image.width() - area.width() * self.devicePixelRatioF()) > 2 and not self._settle.isActive():
                self._settle.start()  # moved to a screen of another pixel ratio
            painter.setRenderHints(SMOOTH)
            boxes = self.boxes()
            taken = [box for _, box in boxes]
            for track, box in boxes:
                self._paint_box(painter, track, box, taken)
            for tool in self.tools:
                tool.paint(self, painter)

    def resizeEvent(self, event: QResizeEvent) -> None:
        if self.playback.frame:
            self._settle.start()
        else:
            self._fit()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._dragging = next((tool for tool in self.tools if tool.press(self, event)), None)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.mousePressEvent(event)
        if isinstance(self._dragging, SelectTool) and event.button() == Qt.MouseButton.LeftButton:
            self.track_opened.emit()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._dragging:
            self._dragging.drag(self, event)
        else:
            shapes = (tool.cursor(self, event.position()) for tool in self.tools)
            self.setCursor(next((shape for shape in shapes if shape is not None), Qt.CursorShape.ArrowCursor))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        tool, self._dragging = self._dragging, None
        if tool:
            tool.release(self, event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        event.setAccepted(any(tool.key(self, event) for tool in self.tools))

    def _fit(self) -> None:
        self.playback.fit(self.size() * self.devicePixelRatioF())

    def _paint_box(self, painter: QPainter, track: Track, box: QRectF, taken: list[QRectF]) -> None:
        """The name keeps clear of what is `taken`, and is added to that."""
        person = self.document.cast.person_of(track.id)
        id = person.id if person else EXTRAS
        colour, is_chosen = person_colour(id), id in self.document.selection.people
        width = 3.0 if is_chosen else 1.5
        outline(painter, box, _SHADE, 5, width + 2)
        outline(painter, box, colour, 5, width)
        if person and self.shows_names:
            type = font(0.9, bold=True)
            metrics = QFontMetricsF(type)
            size = QSizeF(min(metrics.horizontalAdvance(person.name), _WIDEST_NAME) + 14, metrics.height() + 5)
            tag = label_area(size, box, [each for each in taken if each is not box], QRectF(self.rect()))
            if tag is None:
                return
            taken.append(tag)
            fill(painter, tag, colour if is_chosen else QColor(0, 0, 0, 175), 5)
            write(painter, inset(tag, 2), person.name, ON_PERSON if is_chosen else colour.name(), type, CENTRE)


def label_area(size: QSizeF, box: QRectF, others: list[QRectF], bounds: QRectF) -> QRectF | None:
    """Above the box, below it or on its lower edge, shortened if need be; None if each would cover one of `others`."""
    for width in (size.width(), max(min(size.width(), box.width()), _NARROWEST_NAME)):
        for top in (box.top() - size.height() - 4, box.bottom() + 4, box.bottom() - size.height()):
            for left in (box.left() - 1, box.right() + 1 - width):
                area = QRectF(max(min(left, bounds.width() - width), 0), top, width, size.height())
                if bounds.contains(area) and not any(inset(area, 2).intersects(other) for other in others):
                    return area
    return None
