"""Names and source timecode, drawn along the bottom of a reel's frames."""

from bisect import bisect_right

import av
import numpy as np
from av.video.plane import VideoPlane
from PIL import Image, ImageDraw

from castviewer.export.fonts import cut_short, font_for
from castviewer.export.selection import Selection
from castviewer.export.selects import Select
from castviewer.export.text import plain
from castviewer.export.timecode import Clock

_BLACK, _WHITE, _GREY = 16, 235, 128  # levels of video; the last is no colour
_SLACK = 1e-3  # seconds


class BurnIn:
    """A dark band with the people in the shot at the left, and the film and its timecode at the right."""

    def __init__(self, selection: Selection, width: int, height: int) -> None:
        self._selection = selection
        self._size = max(min(height // 30, width // 36), 8)  # of the letters
        self._band = width, min(2 * round(self._size * 0.8), height)
        font = font_for("0", self._size)
        # Each sign has a cell of one width, so that the timecode stands still as it counts.
        self._signs = {sign: self._text(sign, round(font.getlength(sign))) for sign in "0123456789:;"}
        self._starts: list[float] = []
        self._bands: list[np.ndarray] = []

    def begin(self, select: Select) -> None:
        """Handles reach into other shots, so a select may need several sets of names."""
        film = select.film
        self._clock = Clock.of(film.clip)
        self._starts = [select.start, *(cut for cut in film.cuts if select.start + _SLACK < cut < select.end - _SLACK)]
        self._bands = []
        for start, end in zip(self._starts, [*self._starts[1:], select.end], strict=True):
            names = self._selection.names_during(film.id, start, end)
            self._bands.append(self._without_timecode(names, plain(film.name)))

    def draw(self, frame: av.VideoFrame, time: float) -> None:
        """`frame` is in yuv420p, and shows that time of the select's film."""
        band = self._bands[max(bisect_right(self._starts, time + _SLACK) - 1, 0)].copy()
        timecode = self._timecode(time)[:, -max(band.shape[1] - self._size, 1) :]
        band[:, -timecode.shape[1] - self._size : -self._size] = timecode
        frame.make_writable()  # the decoder may still need the original
        for number, pixels in enumerate((band, _GREY, _GREY)):
            plane = VideoPlane(frame, number)
            rows = np.ndarray((plane.height, plane.width), np.uint8, plane, strides=(plane.line_size, 1))  # type: ignore[arg-type]
            rows[-len(band) // (2 if number else 1) :] = pixels

    def _timecode(self, time: float) -> np.ndarray:
        return np.hstack([self._signs[sign] for sign in self._clock.timecode(self._clock.frame(time))])

    def _without_timecode(self, names: str, film: str) -> np.ndarray:
        band = np.full(self._band[::-1], _BLACK, np.uint8)
        right = self._band[0] - self._timecode(0).shape[1] - 2 * self._size
        if (room := right - 2 * self._size) > 3 * self._size:
            title = self._text(film, room // 3)
            people = self._text(names, room - title.shape[1])
            band[:, right - title.shape[1] : right] = title
            band[:, self._size : self._size + people.shape[1]] = people
        return band

    def _text(self, text: str, widest: int) -> np.ndarray:
        font = font_for(text, self._size)
        text = cut_short(text, font, widest)
        image = Image.new("L", (min(round(font.getlength(text)), widest), self._band[1]), _BLACK)
        ImageDraw.Draw(image).text((0, self._band[1] / 2), text, _WHITE, font, anchor="lm")
        return np.asarray(image)
