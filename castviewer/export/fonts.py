"""Fonts for names that are drawn into pictures."""

from functools import cache

from matplotlib import font_manager
from PIL import ImageFont


def font_for(text: str, size: int, weight: str = "normal") -> ImageFont.FreeTypeFont:
    return ImageFont.truetype(font_file(text, weight) or _usual(weight), size)


def font_file(text: str, weight: str = "normal") -> str | None:
    """Matplotlib's own font, or one of the computer's for a script that it lacks, such as Chinese; or none."""
    installed = sorted(
        font.fname for font in font_manager.fontManager.ttflist if "last resort" not in font.name.lower()
    )
    return next((file for file in (_usual(weight), *installed) if set(map(ord, text)) <= _characters(file)), None)


def cut_short(text: str, font: ImageFont.FreeTypeFont, width: float) -> str:
    while len(text) > 1 and font.getlength(text) > width:
        text = text[:-2].rstrip() + "…"
    return text


def _usual(weight: str) -> str:
    return font_manager.findfont(font_manager.FontProperties(family=["DejaVu Sans"], weight=weight))


@cache
def _characters(file: str) -> frozenset[int]:
    try:
        return frozenset(font_manager.get_font(file).get_charmap())
    except OSError:  # uninstalled since Matplotlib listed it
        return frozenset()
