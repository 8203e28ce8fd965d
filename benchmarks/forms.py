"""One film in each form that people have, made with the `ffmpeg` program. Every form shows the same thing."""

import struct
import subprocess
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import NamedTuple

from castviewer.common.boxes import WHOLE, Box

H264 = "-c:v libx264 -preset superfast -crf 20 -g 48"
HEVC = "-c:v libx265 -preset ultrafast -crf 20 -g 48 -x265-params log-level=none:pools=1"
MPEG2 = "-c:v mpeg2video -q:v 3 -bf 2"
_HDR = (
    "-vf zscale=tin=bt709:pin=bt709:min=bt709:t={0}:p=bt2020:m=bt2020nc:npl=203,format=yuv420p10le"
    " -color_trc {0} -color_primaries bt2020 -colorspace bt2020nc " + H264
)
_FIELDS = "fps=50,tinterlace=interleave_top"
_LEAD_IN = "-vf tpad=start_duration=1:start_mode=clone"


def ffmpeg(*arguments: str | Path) -> bytes:
    """Each string is split into words. A path stays whole."""
    words = [word for each in arguments for word in (each.split() if isinstance(each, str) else [f"file:{each}"])]
    quiet = ["ffmpeg", "-v", "error", "-y", "-nostdin", "-threads", "1", "-filter_threads", "1"]
    return subprocess.run([*quiet, *words], check=True, capture_output=True).stdout


def encode(options: str, source: Path, output: Path) -> None:
    ffmpeg("-i", source, "-threads 1", options, output)


def _turned(undo: str, a: int, b: int, c: int, d: int, source: Path, output: Path) -> None:
    """Stored as a phone's sensor saw it, with the matrix that puts it upright."""
    encode(f"-vf {undo} {H264}", source, output)
    content = bytearray(output.read_bytes())
    matrix = content.index(b"tkhd", content.rindex(b"moov")) + 44
    struct.pack_into(">5i", content, matrix, a << 16, b << 16, 0, c << 16, d << 16)
    output.write_bytes(content)


def _in_two_halves(second: str, source: Path, output: Path) -> None:
    """Two recordings joined, the first two seconds long."""
    first = ffmpeg("-i", source, "-t 2 -output_ts_offset 100", H264, "-f mpegts -")
    output.write_bytes(first + ffmpeg("-i", source, "-ss 2", second, H264, "-f mpegts -"))


def _trimmed(source: Path, output: Path) -> None:
    """Trimmed without encoding again: an edit list hides the frames since the keyframe."""
    longer = output.with_suffix(".longer.mp4")
    encode(f"{_LEAD_IN} {H264}", source, longer)
    ffmpeg("-ss 1 -i", longer, "-c copy", output)
    longer.unlink()


def _among_others(source: Path, output: Path) -> None:
    """After cover art and a small second angle, with two sound streams."""
    others = "-f lavfi -i color=red:1920x1080:d=0.04 -f lavfi -i color=blue:64x36:d=1 -f lavfi -i sine=d=1"
    streams = "-map 1 -map 2 -map 0:v -map 3 -map 3 -disposition:v:0 attached_pic -disposition:v:1 0"
    ffmpeg("-i", source, others, streams, H264, "-c:v:0 mjpeg", output)


def _latin_1(source: Path, output: Path) -> None:
    encode(f"-metadata title=CafeX -metadata:s:v title=CafeX {H264}", source, output)
    output.write_bytes(output.read_bytes().replace(b"CafeX", b"Caf\xe9s"))


class Form(NamedTuple):
    suffix: str
    recipe: str | Callable[[Path, Path], None]  # ffmpeg's options, or a function of the source and the output
    picture: Box = WHOLE  # where the source's picture lies in this one

    def make(self, source: Path, output: Path) -> Path:
        (partial(encode, self.recipe) if isinstance(self.recipe, str) else self.recipe)(source, output)
        return output


FORMS = {
    "long-gop": Form(".mp4", f"{H264} -g 9999 -sc_threshold 0"),
    "fixed-gop": Form(".mkv", f"{H264} -g 25 -sc_threshold 0"),
    "all-intra": Form(".mov", f"{H264} -g 1"),
    "rotated-90": Form(".mp4", partial(_turned, "transpose=cclock", 0, 1, -1, 0)),
    "rotated-180": Form(".mp4", partial(_turned, "hflip,vflip", -1, 0, 0, -1)),
    "rotated-270": Form(".mov", partial(_turned, "transpose=clock", 0, -1, 1, 0)),
    "mirrored": Form(".mp4", partial(_turned, "hflip", -1, 0, 0, 1)),
    "rotated-mirrored": Form(".mp4", partial(_turned, "transpose=cclock_flip", 0, 1, 1, 0)),
    "anamorphic-dvd": Form(".vob", f"-vf scale=720:576,fps=25 -aspect 16:9 {MPEG2}"),
    "interlaced-dv": Form(".dv", f"-vf scale=720:576,{_FIELDS} -aspect 16:9 -pix_fmt yuv420p"),
    "interlaced-avchd": Form(".m2ts", f"-vf {_FIELDS} -flags +ildct+ilme {H264}"),
    "letterboxed": Form(".mp4", f"-vf pad=iw:ih*4/3:0:ih/6 {H264}", Box(0, 0.125, 1, 0.75)),
    "odd-size": Form(".mkv", f"-vf scale=iw-3:ih-1 -pix_fmt yuv444p {H264}"),
    "10-bit": Form(".mkv", f"-pix_fmt yuv420p10le {H264}"),
    "hdr-pq": Form(".mp4", _HDR.format("smpte2084")),
    "hdr-hlg": Form(".mov", _HDR.format("arib-std-b67")),
    "full-range": Form(".mp4", f"-vf scale=out_range=full -color_range pc {H264}"),
    "grey": Form(".mkv", f"-pix_fmt gray {H264}"),
    "rgb": Form(".mov", "-pix_fmt rgb24 -c:v qtrle"),
    "prores": Form(".mov", "-c:v prores -profile:v 0"),
    "hevc": Form(".mp4", HEVC),
    "av1": Form(".mp4", "-c:v libaom-av1 -usage realtime -cpu-used 8 -crf 28 -g 48"),
    "vp9": Form(".webm", "-c:v libvpx-vp9 -deadline realtime -cpu-used 8 -crf 28 -b:v 0 -g 48"),
    "mpeg-2": Form(".mpg", MPEG2),
    "wmv": Form(".wmv", "-c:v wmv2 -q:v 3"),
    "mjpeg": Form(".avi", "-c:v mjpeg -q:v 4"),
    "mxf": Form(".mxf", f"-r 25 {MPEG2}"),
    "variable-rate": Form(".mkv", f"-vf select=lt(mod(t\\,2)\\,1)+not(mod(n\\,3)) -fps_mode vfr {H264}"),
    "23.976": Form(".mkv", f"-vf fps=24000/1001 {H264}"),
    "29.97": Form(".mp4", f"-vf fps=30000/1001 {H264}"),
    "edit-list": Form(".mp4", _trimmed),
    "late-start": Form(".mkv", f"-output_ts_offset 3600 {H264}"),
    "clock-jumps-on": Form(".ts", partial(_in_two_halves, "-output_ts_offset 5000")),
    "clock-jumps-back": Form(".ts", partial(_in_two_halves, "")),
    "no-first-keyframe": Form(".ts", f"{_LEAD_IN} {H264} -force_key_frames 0.99 -bsf:v noise=drop=eq(n\\,0)"),
    "avi-b-frames": Form(".avi", "-c:v mpeg4 -q:v 3 -bf 2"),
    "avi-h264": Form(".avi", H264),
    "size-changes": Form(".ts", partial(_in_two_halves, "-vf scale=iw*1.5:-2 -output_ts_offset 102")),
    "several-streams": Form(".mp4", _among_others),
    "latin-1-tags": Form(".avi", _latin_1),
}
