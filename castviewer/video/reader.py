"""Decoding from any frame, exactly."""

from collections.abc import Iterator
from contextlib import ExitStack
from itertools import chain, islice
from math import ceil, inf
from typing import Self

import av

from castviewer.errors import CastviewerError
from castviewer.video.container import has_breaks, open_container, picture_stream, read_packets
from castviewer.video.film import MAX_PIXELS, Video
from castviewer.video.index import Keyframe
from castviewer.video.picture import Converter, Picture

_THIN_SECONDS = 0.1
_CUT_GROWTH = 2  # a P-frame that crosses a cut is nearly always this many times the size of the one before
_MOST_STEPS_BACK = 2  # in keyframes


class Reader:
    """One decoder on one film, for one thread at a time. Close it, or use it in a `with`.

    `threads` is FFmpeg's count, 0 for automatic. A `rough` reader is for analysis: it leaves out the
    deblocking filter.
    """

    def __init__(self, video: Video, threads: int = 1, rough: bool = False) -> None:
        self.video = video
        self.damaged: set[int] = set()  # frames that the decoder could not make whole
        self._threads = threads
        self._rough = rough
        self._converter = Converter()
        self._fills = {video.stored_size: (1.0, 1.0)}
        self._files = ExitStack()
        self._run: Iterator[Picture] = iter(())
        self._shown: Picture | None = None
        self._is_open = False  # until the first frame is asked for: a scan's spare reader is seldom needed

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._run, self._shown, self._is_open = iter(()), None, False
        self._files.close()

    def picture(self, frame: int) -> Picture:
        """That frame or, if it is unreadable, the next that is not. Going a little forwards is cheap."""
        back = 1
        while (shown := self._advance(frame)) is None:  # nothing from there on is readable
            if frame <= 0:
                raise CastviewerError(f"{self.video.path.name} has no picture that can be decoded.")
            frame, back = max(self.video.keyframe_before(frame).frame - back, 0), back * 2
        self._shown = shown
        return shown

    def _advance(self, frame: int) -> Picture | None:
        shown = self._shown
        if shown is None or not self.video.keyframe_before(frame).frame - 1 <= shown.number <= frame:
            shown = None
            self._run = self.pictures(frame)
        run = self._run
        while shown is None or shown.number < frame:
            following = next(run, None)
            if following is None:
                break
            shown = following
        return shown

    def pictures(self, first: int = 0, stop: int | None = None, thin: bool = False) -> Iterator[Picture]:
        """Frames `first` up to `stop`, in order.

        `thin` leaves out inner frames that no other depends on, except where the packets' sizes suggest a cut.
        Starting another run, or asking for a `picture`, ends this one.
        """
        self._shown = None
        stop = self.video.frame_count if stop is None else stop
        for number, frame in self._decode(first, stop, thin):
            if first <= number < stop:
                yield Picture(self.video, number, frame, self._converter, self._filled(frame))

    def _filled(self, frame: av.VideoFrame) -> tuple[float, float]:
        """The shares of the film's stored width and height that a frame fills: less, if its shape has changed."""
        video, size = self.video, (frame.width, frame.height)
        if video.framing.halves != (1, 1):
            return 1.0, 1.0
        if size not in self._fills:
            usual = video.width / video.height if video.turn[0] else video.height / video.width
            wider = frame.width * float(self._stream.codec_context.sample_aspect_ratio or 1) / frame.height / usual
            self._fills[size] = min(wider, 1.0), min(1 / wider, 1.0)
        return self._fills[size]

    def _open(self) -> None:
        self._files.close()
        # A film that was trimmed without encoding starts with hidden frames, and each opening would decode them all.
        is_trimmed = self.video.index.frames[0] < 0 and self.video.index.keyframes[0].packet == 0
        opening = open_container(self.video.path, self.video.framing.is_joined, keyframes_only=is_trimmed)
        self._container = self._files.enter_context(opening)
        self._stream = picture_stream(self._container, self.video.path, self.video.stream)
        self._is_open = self._untouched = True
        codec = self._stream.codec_context
        codec.thread_count = self._threads
        codec.thread_type = "AUTO"
        codec.options = {"max_pixels": str(MAX_PIXELS), "skip_loop_filter": "all" if self._rough else "default"}

    def _decode(self, first: int, stop: int, thin: bool) -> Iterator[tuple[int, av.VideoFrame]]:
        """Frames just after a keyframe may need earlier ones, as where a camera refreshes a strip at a time."""
        keyframe = self.video.keyframe_before(first)
        for _ in range(_MOST_STEPS_BACK):
            frames = self._decode_from(keyframe, first, stop, thin)
            opening = list(islice(frames, 1))
            if not keyframe.frame or (opening and opening[0][0] <= first):
                return chain(opening, frames)
            keyframe = self.video.keyframe_before(keyframe.frame - 1)
        return self._decode_from(keyframe, first, stop, thin)

    def _decode_from(
        self, keyframe: Keyframe, first: int, stop: int, thin: bool
    ) -> Iterator[tuple[int, av.VideoFrame]]:
        index = self.video.index
        packets = self._packets_from(keyframe)
        codec = self._stream.codec_context
        counted, latest = index.stamped_in_file_order, keyframe.frame - 1
        # Where every frame is a keyframe, as in ProRes, any can be left out unread.
        stride = ceil(self.video.rate * _THIN_SECONDS) if len(index.keyframes) == len(index.frames) else 1
        furthest, usual_size, may_hold_cut = -1, inf, False
        numbered = zip(map(int, index.frames[keyframe.packet :]), packets, strict=False)
        for number, packet in chain(numbered, [(-1, None)]):
            if packet is not None:
                if packet.is_discard and number >= 0:
                    packet = av.Packet(bytes(packet))  # without the flag, by which the decoder would drop it
                # The decoder hands the stamp on to the frame, so no later step needs the file's clock.
                packet.pts = packet.dts = number
                unwanted = number < first or (thin and first < number < stop - 1)
                if unwanted and (number - first) % stride:
                    continue
                if number > furthest:  # an I- or P-frame: the B-frames that are shown before it come next
                    furthest, may_hold_cut = number, packet.is_keyframe or packet.size > _CUT_GROWTH * usual_size
                    usual_size = usual_size if packet.is_keyframe else packet.size
                # Only frames that no other depends on: P-frames may depend on B-frames, and smear without them.
                is_telling = number > first and (may_hold_cut or packet.size > _CUT_GROWTH * usual_size)
                is_skipped = unwanted and not counted and not is_telling
                codec.skip_frame = "NONREF" if is_skipped else "DEFAULT"
            try:
                frames = codec.decode(packet)
            except av.FFmpegError:
                self.damaged.add(number)
                continue
            for place, frame in enumerate(frames, -len(frames)):
                shown = frame.pts
                if counted:  # a frame's `dts` is that of the packet that pushed it out, so dropped frames count too
                    due = len(index.times) + place if frame.dts is None else frame.dts - codec.reorder_depth
                    shown = latest = max(latest + 1, due)
                if shown is None:
                    continue
                if frame.is_corrupt:
                    self.damaged.add(shown)
                yield shown, frame
                if shown >= stop - 1:
                    return

    def _packets_from(self, keyframe: Keyframe) -> Iterator[av.Packet]:
        """Seeks are approximate in many formats, so look for the very packet, from further back if need be."""
        if not self._is_open:
            self._open()
        keyframes = self.video.index.keyframes
        if keyframe is not keyframes[0]:
            earlier = self.video.keyframe_before(keyframe.frame - 1)
            for start in (keyframe, earlier):
                if packets := self._look_for(keyframe, start):
                    return packets
        if not self._untouched:
            self._open()
        self._untouched = False
        return islice(read_packets(self._container, self._stream), keyframe.packet, None)

    def _look_for(self, keyframe: Keyframe, start: Keyframe) -> Iterator[av.Packet] | None:
        self._untouched = False
        try:
            if has_breaks(self._container):
                self._container.seek(start.position, stream=self._stream, unsupported_byte_offset=True)
            else:
                self._container.seek(start.stamp, stream=self._stream)
        except av.FFmpegError:
            return None
        packets = read_packets(self._container, self._stream)
        for packet in packets:
            if (packet.pos, packet.size) == (keyframe.position, keyframe.size):
                return chain([packet], packets)
            if (packet.pos or 0) > keyframe.position:
                break
        return None
