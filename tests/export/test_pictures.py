import io
import re
from base64 import b64decode

import numpy as np
from bs4 import BeautifulSoup
from PIL import Image


def test_the_report_stands_alone_and_has_the_figures(with_object, exported):
    page = BeautifulSoup(exported(with_object, "html"), "html.parser")
    assert [list(row.stripped_strings) for row in page.select("#screen-time tbody tr")] == [
        ["Anna", "11.4 s", "28.5%", "20.0 s", "2"],
        ["Ben", "8.0 s", "20.0%", "20.0 s", "2"],
        ["Cléo", "1.0 s", "2.5%", "10.0 s", "1"],
    ]
    pairs = [list(pair.stripped_strings) for pair in page.select(".pairs li")]
    assert pairs == [["Anna", "Ben", "3.4 s"], ["Anna", "Cléo", "1.0 s"]]
    assert page.select_one("#timeline path")["d"] == "M0.0 0h400.0v1H0.0z"
    assert [each["id"] for each in page.select("section") if "Vase" in each.text] == ["objects"]
    assert with_object.cast.films[2].fingerprint in page.select_one("#made").text
    assert "19.6%" in page.select_one(".figures").text
    assert not page.select("script, [src], [href]")
    portraits = re.findall(r"url\((.*?)\)", page.style.string)
    pictures = [Image.open(io.BytesIO(b64decode(url.removeprefix("data:image/jpeg;base64,")))) for url in portraits]
    assert [picture.format for picture in pictures] == ["JPEG"] * 4


def test_the_sheet_is_in_order_of_screen_time_with_objects_below(with_object, studio, exported):
    sheet = np.asarray(Image.open(io.BytesIO(exported(with_object, "png"))), int)

    def place(who):
        pixels = np.argwhere(np.abs(sheet - studio.shades[who][::-1]).max(axis=2) < 6)
        assert len(pixels) > 150**2
        return np.median(pixels, axis=0)

    anna, ben, cleo, vase = map(place, (1, 2, 3, "object"))
    assert anna[0] == ben[0] == cleo[0] < vase[0]
    assert anna[1] < ben[1] < cleo[1]
