"""One decoded frame. Only the pixels asked for are ever converted."""

import av
import cv2
import numpy as np
from av.video.plane import VideoPlane
from av.video.reformatter import VideoReformatter

from castviewer.common.boxes import WHOLE, Box
from castviewer.video import tones
from castviewer.video.film import Video

# Formats whose planes are read where they lie, and their bits.
_PLAIN_FORMATS = {"yuv411p": 8} | {
    f"{kind}{chroma}p{suffix}": bits
    for chroma in (420, 422, 444)
    for kind, suffix, bits in (("yuv", "", 8), ("yuvj", "", 8), ("yuv", "10le", 10), ("yuv", "12le", 12))
}
_FULL_RANGE = 2
_YCGCO, _BT2020 = 8, 9  # FFmpeg's numbers for colour matrices
_CONVERTED_SIDE = 1280  # other formats are converted whole, so no larger than analysis needs
_WARP = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP


class Converter:
    """FFmpeg's scalers, kept from frame to frame because setting one up is slow. For one thread."""

    def __init__(self) -> None:
        self._scalers: dict[str, VideoReformatter] = {}

    def convert(self, frame: av.VideoFrame, width: int, height: int, pixels: str) -> av.VideoFrame:
        if frame.colorspace >= _YCGCO:  # of these the scaler knows only one, and colours a little off beat no picture
            frame.colorspace = _BT2020
        scaler = self._scalers.setdefault(pixels, VideoReformatter())
        return scaler.reformat(frame, width, height, pixels, threads=1)


class Picture:
    """A frame as it is displayed: upright, with square pixels. Regions are fractions of that."""

    def __init__(
        self, video: Video, number: int, frame: av.VideoFrame, converter: Converter, filled: tuple[float, float]
    ) -> None:
        """`filled` is the shares of the film's stored width and height that the frame takes, in the middle."""
        self.video = video
        self.number = number
        self.time = video.time_of(number)
        self.aspect = video.width / video.height
        self._frame = frame
        self._converter = converter
        self._filled = filled
        # Filled in when first needed. Python 3.11's cached_property would share one lock between all scanning threads.
        self._readable: av.VideoFrame | None = None
        self._planes: dict[int, np.ndarray] = {}
        self._grades: list[np.ndarray | None] = []
        self._curve = frame.color_trc if frame.color_trc in (tones.PQ, tones.HLG) else None

    @property
    def plain_frame(self) -> av.VideoFrame | None:
        """The decoded frame, if turning and scaling it is all that `display` does."""
        is_whole = self._filled == (1.0, 1.0) and self.video.framing.halves == (1, 1)
        return self._frame if is_whole and not self._curve else None

    def lightened(self) -> "Picture":
        """At 8 bits, which is all that `grey` and `colour` give. A deeper frame takes twice the memory to keep."""
        frame = self._frame
        bits = _PLAIN_FORMATS.get(frame.format.name, 8)
        if bits == 8 or frame.interlaced_frame:  # PyAV cannot mark a new frame as interlaced
            return self
        light = av.VideoFrame(frame.width, frame.height, frame.format.name.removesuffix(f"{bits}le"))
        light.color_range, light.color_trc, light.colorspace = frame.color_range, frame.color_trc, frame.colorspace
        for number in range(len(light.planes)):
            _at_eight_bits(_pixels(frame, number), bits, _pixels(light, number))
        return Picture(self.video, self.number, light, self._converter, self._filled)

    def display(self, width: int, height: int) -> np.ndarray:
        """The whole picture as (height, width, 4) BGRA."""
        a, b, c, d = self.video.turn
        room = (width, height) if a else (height, width)
        pixels = self._scaled(*(max(round(side * share), 1) for side, share in zip(room, self._filled, strict=True)))
        if self._curve:
            pixels = cv2.cvtColor(
                tones.ordinary_colour(cv2.cvtColor(pixels, cv2.COLOR_BGRA2BGR), self._curve), cv2.COLOR_BGR2BGRA
            )
        across, down = room[0] - pixels.shape[1], room[1] - pixels.shape[0]
        if across or down:
            bars = down // 2, down - down // 2, across // 2, across - across // 2
            pixels = cv2.copyMakeBorder(pixels, *bars, cv2.BORDER_CONSTANT, value=(0, 0, 0, 255))
        return np.ascontiguousarray(pixels[::d, ::a] if a else pixels.transpose(1, 0, 2)[::b, ::c])

    def grey(self, region: Box, width: int, height: int) -> np.ndarray:
        """A region's brightness as (height, width). Past the picture's edge, the edge repeats."""
        luma = self._sample(0, region, width, height)
        return tones.ordinary_grey(luma, self._curve) if self._curve else luma

    def colour(self, region: Box, width: int, height: int) -> np.ndarray:
        """A region as (height, width, 3) BGR, given contrast if it is flat. Both sides must be even."""
        luma = self._sample(0, region, width, height)
        if self._plain().color_range == _FULL_RANGE:
            luma = cv2.convertScaleAbs(luma, alpha=219 / 255, beta=16)
        chroma = [self._sample(plane, region, width // 2, height // 2) for plane in (1, 2)]
        planar = np.concatenate([luma, *chroma], axis=None).reshape(-1, width)
        pixels = cv2.cvtColor(planar, cv2.COLOR_YUV2BGR_I420)
        if self._curve:
            return tones.ordinary_colour(cv2.transform(pixels, tones.BT601_TO_BT2020), self._curve)
        grade = self._grade()
        return pixels if grade is None else cv2.transform(pixels, grade)

    def _grade(self) -> np.ndarray | None:
        if not self._grades:
            # The middle settles it for most pictures. But a light slide may have a speaker in its corner.
            is_lifted = tones.grade(self.grey(tones.MIDDLE, 32, 18)) is not None
            self._grades.append(tones.grade(tones.within_bars(self.grey(WHOLE, 128, 72))) if is_lifted else None)
        return self._grades[0]

    def _scaled(self, width: int, height: int) -> np.ndarray:
        frame, (across, down) = self._frame, self.video.framing.halves
        rows = frame.height if frame.interlaced_frame else height * down
        pixels = self._shown_part(self._converter.convert(frame, width * across, rows, "bgra").to_ndarray())
        return cv2.resize(pixels, (width, height)) if frame.interlaced_frame else pixels

    def _shown_part(self, pixels: np.ndarray) -> np.ndarray:
        """One eye of 3D, and one field of an interlaced frame, which has no combing."""
        across, down = self.video.framing.halves
        return pixels[: -(-len(pixels) // down) : 1 + self._frame.interlaced_frame, : -(-pixels.shape[1] // across)]

    def _plain(self) -> av.VideoFrame:
        frame = self._readable or self._frame
        if self._readable is None and frame.format.name not in _PLAIN_FORMATS:
            scale = min(1.0, _CONVERTED_SIDE / max(frame.width, frame.height))
            height = frame.height if frame.interlaced_frame else max(round(frame.height * scale), 1)
            frame = self._converter.convert(frame, max(round(frame.width * scale), 1), height, "yuv420p")
        self._readable = frame
        return frame

    def _plane(self, number: int) -> np.ndarray:
        if number not in self._planes:
            self._planes[number] = self._shown_part(_pixels(self._plain(), number))
        return self._planes[number]

    def _sample(self, number: int, region: Box, width: int, height: int) -> np.ndarray:
        plane = self._plane(number)
        rows, columns = plane.shape
        turn, (across, down) = self.video.turn, self._filled
        a, b, c, d = turn[0] / across, turn[1] / across, turn[2] / down, turn[3] / down
        # Interpolation reads two pixels a side, so a stronger reduction is sampled finer and then averaged.
        finer = 2 if region.w * (columns if a else rows) > 2.2 * width else 1
        step_x, step_y = region.w / (width * finer), region.h / (height * finer)
        x, y = region.x + step_x / 2 - 0.5, region.y + step_y / 2 - 0.5
        to_plane = np.array(
            [
                [a * step_x * columns, b * step_y * columns, (a * x + b * y + 0.5) * columns - 0.5],
                [c * step_x * rows, d * step_y * rows, (c * x + d * y + 0.5) * rows - 0.5],
            ]
        )
        size = (width * finer, height * finer)
        pixels = cv2.warpAffine(plane, to_plane, size, flags=_WARP, borderMode=cv2.BORDER_REPLICATE)
        if pixels.dtype != np.uint8:
            pixels = _at_eight_bits(pixels, _PLAIN_FORMATS[self._plain().format.name])
        return cv2.resize(pixels, (width, height), interpolation=cv2.INTER_AREA) if finer > 1 else pixels


def _pixels(frame: av.VideoFrame, number: int) -> np.ndarray:
    """A plane of a plain frame, where it lies."""
    plane = VideoPlane(frame, number)
    kind, size = (np.uint8, 1) if _PLAIN_FORMATS[frame.format.name] == 8 else (np.uint16, 2)
    return np.ndarray((plane.height, plane.width), kind, plane, strides=(plane.line_size, size))  # type: ignore[arg-type]


def _at_eight_bits(pixels: np.ndarray, bits: int, into: np.ndarray | None = None) -> np.ndarray:
    return cv2.convertScaleAbs(pixels, into, 2.0 ** (8 - bits))
