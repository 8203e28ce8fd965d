import struct
import zlib

import numpy as np
import pytest
from PIL import Image

from castviewer import CastviewerError
from castviewer.faces.photos import read_photo

RAMP = np.tile(np.linspace(0, 255, 60).astype(np.uint8), (40, 1))


@pytest.mark.parametrize(
    ("name", "image"),
    [
        ("grey.png", Image.fromarray(RAMP)),
        ("deep.png", Image.fromarray(RAMP.astype(np.uint16) * 257)),
        ("twelve-bit.tif", Image.fromarray(RAMP.astype(np.uint16) * 16)),
        ("float.tif", Image.fromarray(RAMP / np.float32(255))),
        ("print.jpg", Image.fromarray(RAMP).convert("CMYK")),
        ("palette.gif", Image.fromarray(RAMP).convert("P")),
    ],
)
def test_every_kind_of_pixel_gives_the_same_picture(tmp_path, name, image):
    image.save(tmp_path / name)
    assert np.abs(read_photo(tmp_path / name) - RAMP[..., None].astype(int)).max() <= 4


def test_a_photo_taken_on_its_side_is_turned_upright(tmp_path):
    exif = Image.Exif()
    exif[0x0112] = 6
    Image.fromarray(np.rot90(RAMP)).save(tmp_path / "side.jpg", exif=exif)
    assert np.abs(read_photo(tmp_path / "side.jpg")[..., 0] - RAMP.astype(int)).max() <= 4


def test_what_is_transparent_turns_grey_and_the_rest_is_bgr(tmp_path):
    Image.fromarray(np.array([[[255, 0, 0, 255], [0, 255, 0, 0]]], np.uint8)).save(tmp_path / "cut.png")
    assert read_photo(tmp_path / "cut.png").tolist() == [[[0, 0, 255], [128, 128, 128]]]


@pytest.mark.parametrize("side", [11_000, 60_000])
def test_a_huge_picture_is_refused_from_its_header(tmp_path, side):
    Image.new("L", (1, 1)).save(path := tmp_path / "huge.png")
    data = bytearray(path.read_bytes())
    data[16:24] = struct.pack(">II", side, side)
    data[29:33] = struct.pack(">I", zlib.crc32(data[12:29]))
    path.write_bytes(data)
    with pytest.raises(CastviewerError, match="120 megapixels"):
        read_photo(path)


def test_bad_files_are_named(tmp_path):
    Image.fromarray(RAMP).save(short := tmp_path / "short.png")
    short.write_bytes(short.read_bytes()[:60])
    (tmp_path / "text.jpg").write_text("hello")
    for name, cause in (("short.png", "damaged"), ("text.jpg", "not a JPEG"), ("gone.jpg", "No such file")):
        with pytest.raises(CastviewerError, match=f"{name}.*{cause}"):
            read_photo(tmp_path / name)


def test_a_phones_heic_is_read_upright_and_a_broken_one_is_named(tmp_path):
    exif = Image.Exif()
    exif[0x0112] = 6
    Image.fromarray(np.rot90(RAMP)).convert("RGB").save(
        path := tmp_path / "IMG_1.HEIC", exif=exif.tobytes(), quality=90
    )
    assert np.abs(read_photo(path)[..., 0] - RAMP.astype(int)).max() <= 6
    content = path.read_bytes()
    for size in range(0, content.index(b"mdat") + 40, 20):
        path.write_bytes(content[:size])
        with pytest.raises(CastviewerError, match=r"IMG_1\.HEIC"):
            read_photo(path)
