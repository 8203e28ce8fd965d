"""Still pictures as people have them: reading one upright, and finding its faces."""

import warnings
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

import numpy as np
from PIL import Image, ImageOps, UnidentifiedImageError
from pillow_heif import register_heif_opener

from castviewer.common.boxes import Box
from castviewer.errors import CastviewerError
from castviewer.faces import crops
from castviewer.faces.models import Models
from castviewer.faces.view import Still

MAX_MEGAPIXELS = 120
FORMATS = {
    "JPEG": ".jpg .jpeg .jpe .jfif",
    "PNG": ".png",
    "WEBP": ".webp",
    "AVIF": ".avif",
    "HEIF": ".heic .heif .hif",
    "TIFF": ".tif .tiff",
    "BMP": ".bmp",
    "GIF": ".gif",
    "PPM": ".pgm .ppm .pnm",
}
SUFFIXES = " ".join(FORMATS.values()).split()
_OTHER_PICTURES = ".dng .cr2 .cr3 .nef .arw .raf .orf .rw2 .pef .srw .jxl .jp2 .psd .exr .dpx .tga"

_KEPT_SIDE = 2048
_SWEEP_SIDE = 1024
_BACKDROP = (128, 128, 128)  # behind what is transparent
_LEAST_SCORE = 0.55  # a photo is chosen to show a face, and no track can vouch for a doubtful one
_LEAST_SCORE_SHARE = 0.75  # of the surest face's

register_heif_opener(thumbnails=False, depth_images=False, aux_images=False)


class PhotoFace(NamedTuple):
    photo: Path
    box: Box
    crop: np.ndarray  # BGR; see `crops`


def read_photo(path: Path) -> np.ndarray:
    """As upright 8-bit BGR, at most `_KEPT_SIDE` pixels a side."""
    too_large = f"{path.name} is over the limit of {MAX_MEGAPIXELS} megapixels."
    try:
        with (
            warnings.catch_warnings(action="ignore", category=Image.DecompressionBombWarning),
            Image.open(path, formats=list(FORMATS)) as stored,
        ):
            if stored.width * stored.height > MAX_MEGAPIXELS * 1e6:
                raise CastviewerError(too_large)
            stored.draft(None, (_KEPT_SIDE, _KEPT_SIDE))
            if stored.mode == "RGB":  # before the copies below, each of which may be half a gigabyte
                stored.thumbnail((_KEPT_SIDE, _KEPT_SIDE))
            image = _eight_bits(ImageOps.exif_transpose(stored))
    except Image.DecompressionBombError as error:
        raise CastviewerError(too_large) from error
    except UnidentifiedImageError as error:
        raise CastviewerError(f"{path.name} is not a JPEG, PNG or other common picture.") from error
    except (OSError, ValueError, SyntaxError, EOFError, RuntimeError) as error:  # each is raised for a broken file
        raise CastviewerError(
            f"{path} cannot be read: {getattr(error, 'strerror', None) or 'it is damaged'}."
        ) from error
    image.thumbnail((_KEPT_SIDE, _KEPT_SIDE))
    flat = Image.new("RGB", image.size, _BACKDROP)
    flat.paste(image, mask=image)
    return np.ascontiguousarray(np.asarray(flat)[..., ::-1])


def photo_faces(path: Path, models: Models) -> list[PhotoFace]:
    """From left to right."""
    pixels = read_photo(path)
    view = Still(pixels)
    found = models.detector.sweep(view, min(_SWEEP_SIDE, 2 * max(pixels.shape)))
    least = max([_LEAST_SCORE, *(_LEAST_SCORE_SHARE * each.score for each in found)])
    return [PhotoFace(path, box, crops.cut(view, box)) for box in sorted(e.box for e in found if e.score >= least)]


def pictures_in(folder: Path) -> list[Path]:
    """By name, without hidden files."""
    return [path for path in _listed(folder) if path.suffix.lower() in SUFFIXES and path.is_file()]


def unread_notice(folders: Iterable[Path]) -> str:
    """A sentence on the pictures that `pictures_in` leaves out, such as camera raw, or an empty string."""
    unread = []
    for folder in folders:
        copied = {path.stem for path in pictures_in(folder)}  # cameras save a JPEG beside the raw
        others = (path for path in _listed(folder) if path.suffix.lower() in _OTHER_PICTURES.split())
        unread += [path for path in others if path.stem not in copied]
    if not unread:
        return ""
    return f"Pictures of a kind that cannot be read: {len(unread):,}, such as {unread[0].name}. Convert them to JPEG."


def subfolders(folder: Path) -> list[Path]:
    return [path for path in _listed(folder) if path.is_dir() and path.name != "__MACOSX"]


def _listed(folder: Path) -> list[Path]:
    try:
        return sorted(path for path in folder.iterdir() if not path.name.startswith("."))
    except OSError as error:
        raise CastviewerError(f"The folder {folder} cannot be read: {error.strerror}.") from error


def _eight_bits(image: Image.Image) -> Image.Image:
    """As RGBA. Pillow's own conversion would clip deep grey to white; and such files seldom fill their range."""
    if image.mode[0] in "IF":
        levels = np.nan_to_num(np.asarray(image, np.float32), posinf=0).clip(0)
        image = Image.fromarray((levels * (255 / (levels.max() or 1))).round().astype(np.uint8))
    return image.convert("RGBA")
