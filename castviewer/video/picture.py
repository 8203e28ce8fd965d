"""One decoded frame. Only the pixels asked for are ever converted."""

from functools import cached_property

import av
import cv2
import numpy as np
from av.video.reformatter import VideoReformatter

from castviewer.boxes import Box
from castviewer.video.film import Video

_PLAIN_FORMATS = {"yuv420p", "yuvj420p", "yuv422p", "yuvj422p", "yuv444p", "yuvj444p", "yuv411p"}
_FULL_RANGE = 2
_HDR_CURVES = {16, 18}  # PQ and HLG
_BT709 = 1
_CONVERTED_SIDE = 1280  # other formats are converted whole, so no larger than analysis needs
_WARP = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP


class Converter:
    """FFmpeg's scalers, kept from frame to frame because setting one up is slow. For one thread."""

    def __init__(self) -> None:
        self._scalers: dict[str, VideoReformatter] = {}

    def convert(self, frame: av.VideoFrame, width: int, height: int, pixels: str) -> av.VideoFrame:
        scaler = self._scalers.setdefault(pixels, VideoReformatter())
        standard = _BT709 if frame.color_trc in _HDR_CURVES else None
        return scaler.reformat(
            frame, width, height, pixels, dst_color_trc=standard, dst_color_primaries=standard, threads=1
        )


class Picture:
    """A frame as it is displayed: upright, with square pixels. Regions are fractions of that."""

    def __init__(self, video: Video, number: int, frame: av.VideoFrame, converter: Converter) -> None:
        self.video = video
        self.number = number
        self.time = video.time_of(number)
        self.aspect = video.width / video.height
        self._frame = frame
        self._converter = converter

    def display(self, width: int, height: int) -> np.ndarray:
        """The whole picture as (height, width, 4) BGRA."""
        a, b, c, d = self.video.turn
        stored_size = (width, height) if a else (height, width)
        pixels = self._converter.convert(self._frame, *stored_size, "bgra").to_ndarray()
        return np.ascontiguousarray(pixels[::d, ::a] if a else pixels.transpose(1, 0, 2)[::b, ::c])

    def grey(self, region: Box, width: int, height: int) -> np.ndarray:
        """A region's brightness as (height, width). Past the picture's edge, the edge repeats."""
        return self._sample(self._planes[0], region, width, height)

    def colour(self, region: Box, width: int, height: int) -> np.ndarray:
        """A region as (height, width, 3) BGR. Both sides must be even."""
        luma = self.grey(region, width, height)
        if self._full_range:
            luma = cv2.convertScaleAbs(luma, alpha=219 / 255, beta=16)
        chroma = [self._sample(plane, region, width // 2, height // 2) for plane in self._planes[1:]]
        planar = np.concatenate([luma, *chroma], axis=None).reshape(-1, width)
        return cv2.cvtColor(planar, cv2.COLOR_YUV2BGR_I420)

    @property
    def _full_range(self) -> bool:
        return self._plain.color_range == _FULL_RANGE

    @cached_property
    def _plain(self) -> av.VideoFrame:
        frame = self._frame
        if frame.format.name in _PLAIN_FORMATS and frame.color_trc not in _HDR_CURVES:
            return frame
        scale = min(1.0, _CONVERTED_SIDE / max(frame.width, frame.height))
        return self._converter.convert(frame, round(frame.width * scale), round(frame.height * scale), "yuv420p")

    @cached_property
    def _planes(self) -> list[np.ndarray]:
        # One field of an interlaced frame has no combing.
        rows = 2 if self._frame.interlaced_frame and self._plain.height == self._frame.height else 1
        return [
            np.ndarray((plane.height, plane.width), np.uint8, plane, strides=(plane.line_size, 1))[::rows]  # type: ignore[arg-type]
            for plane in self._plain.planes
        ]

    def _sample(self, plane: np.ndarray, region: Box, width: int, height: int) -> np.ndarray:
        rows, columns = plane.shape
        a, b, c, d = self.video.turn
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
        return cv2.resize(pixels, (width, height), interpolation=cv2.INTER_AREA) if finer > 1 else pixels
