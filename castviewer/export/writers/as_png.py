"""A cast sheet, after figures 10 and 11 of Fitzgibbon and Zisserman: a portrait of each, longest on screen first."""

import io
from functools import cache
from math import ceil, sqrt

from PIL import Image, ImageDraw

from castviewer.common.wording import counted, duration_text
from castviewer.errors import CastviewerError
from castviewer.export.colours import colour
from castviewer.export.fonts import cut_short, font_for
from castviewer.export.selection import Selection
from castviewer.export.text import plain
from castviewer.project.records import Person

MAX_PORTRAITS = 1000
_TILE, _GUTTER, _MARGIN, _RADIUS, _STRIPE = 192, 24, 56, 12, 5
_HEADER, _HEADING = 112, 56
_COLUMNS = range(3, 31)
_PAGE, _INK, _SOFT = "#14161a", "#f0f1f4", "#9aa1ae"


def render(selection: Selection) -> bytes:
    if len(selection.members) > MAX_PORTRAITS:
        raise CastviewerError(f"A cast sheet is limited to {MAX_PORTRAITS:,} portraits: choose some people or films.")
    groups = [group for group in (selection.people, selection.objects) if group]
    columns = _columns(max(map(len, groups), default=0))
    row_height = _TILE + (100 if any(member.role for member in selection.members) else 78)
    heights = [ceil(len(group) / columns) * row_height + _HEADING * (group is selection.objects) for group in groups]
    width = columns * (_TILE + _GUTTER) - _GUTTER
    sheet = Image.new("RGB", (width + 2 * _MARGIN, _HEADER + sum(heights) + 2 * _MARGIN - _GUTTER), _PAGE)
    _write(sheet, selection.title, (_MARGIN, _MARGIN + 32), width, 42, _INK, "bold")
    _write(sheet, _subtitle(selection), (_MARGIN, _MARGIN + 72), width, 19, _SOFT)
    top = _MARGIN + _HEADER
    for group, height in zip(groups, heights, strict=True):
        first_row = top
        if group is selection.objects:
            _write(sheet, "Objects", (_MARGIN, top + 32), width, 26, _INK, "bold")
            first_row += _HEADING
        for number, member in enumerate(group):
            row, column = divmod(number, columns)
            _draw_member(sheet, selection, member, _MARGIN + column * (_TILE + _GUTTER), first_row + row * row_height)
        top += height
    file = io.BytesIO()
    sheet.save(file, "PNG")
    return file.getvalue()


def _columns(portraits: int) -> int:
    """For a landscape sheet whose last row is nearly full."""
    rows = max(round(sqrt(portraits / 2.4)), 1)
    return min(max(ceil(portraits / rows), _COLUMNS[0]), _COLUMNS[-1])


def _subtitle(selection: Selection) -> str:
    people, films = len(selection.people), len(selection.films)
    parts = (counted(people, "person", "people"), counted(films, "film") if films > 1 else "")
    return "  ·  ".join((*filter(None, parts), duration_text(selection.duration)))


def _draw_member(sheet: Image.Image, selection: Selection, member: Person, left: int, top: int) -> None:
    selection.job.check()
    with Image.open(io.BytesIO(selection.portrait(member)), formats=["JPEG"]) as crop:
        portrait = crop.convert("RGB").resize((_TILE, _TILE), Image.Resampling.LANCZOS)
    portrait.paste(colour(member.id), (0, _TILE - _STRIPE, _TILE, _TILE))
    sheet.paste(portrait, (left, top), _rounded_corners())
    _write(sheet, member.name, (left, top + _TILE + 27), _TILE, 17, _INK, "bold")
    figures = f"{duration_text(member.screen_time)}  ·  {member.screen_time / selection.duration:.1%}"
    for line, text in enumerate(filter(None, (member.role, figures))):
        _write(sheet, text, (left, top + _TILE + 50 + 22 * line), _TILE, 15, _SOFT)


@cache
def _rounded_corners() -> Image.Image:
    mask = Image.new("L", (4 * _TILE, 4 * _TILE))
    ImageDraw.Draw(mask).rounded_rectangle((0, 0, *mask.size), 4 * _RADIUS, 255)
    return mask.reduce(4)


def _write(
    sheet: Image.Image, text: str, baseline: tuple[int, int], width: int, size: int, ink: str, weight: str = "normal"
) -> None:
    """In smaller type if it is a little too long, and cut short if that is not enough."""
    text = plain(text)
    font = font_for(text, size, weight)
    if (length := font.getlength(text)) > width:
        font = font.font_variant(size=int(size * max(width / length, 0.8)))
    ImageDraw.Draw(sheet).text(baseline, cut_short(text, font, width), ink, font, anchor="ls")
