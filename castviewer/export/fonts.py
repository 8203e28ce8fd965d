"""Fonts for names that are drawn into pictures."""

from functools import cache

from matplotlib import font_manager
from PIL import ImageFont


def font_for(text: str, size: int, weight: str = "normal") -> ImageFont.FreeTypeFont:
    """Matplotlib's own font, or one of the computer's for a script that it lacks, such as Chinese."""
    usual = font_manager.findfont(font_manager.FontProperties(family=["DejaVu Sans"], weight=weight))
    installed = sorted(
        font.fname for font in font_manager.fontManager.ttflist if "last resort" not in font.name.lower()
    )
    fitting = (file for file in (usual, *installed) if set(map(ord, text)) <= _characters(file))
    return ImageFont.truetype(next(fitting, usual), size)


def cut_short(text: str, font: ImageFont.FreeTypeFont, width: float) -> str:
    while len(text) > 1 and font.getlength(text) > width:
        text = text[:-2].rstrip() + "…"
    return text


@cache
def _characters(file: str) -> frozenset[int]:
    try:
        return frozenset(font_manager.get_font(file).get_charmap())
    except OSError:  # uninstalled since Matplotlib listed it
        return frozenset()
