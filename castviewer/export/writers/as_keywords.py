"""Who is in each clip, for Resolve's metadata import."""

import re
from itertools import chain

from castviewer.export.selection import Selection, kind
from castviewer.export.text import FORMULA_STARTS, Verbatim, plain, table

_CALL = re.compile(r"\w\(|\|")  # of a spreadsheet's function, or of another program


def render(selection: Selection) -> bytes:
    words, rows = selection.keywords, []
    for media in chain.from_iterable(selection.media.values()):
        if lanes := selection.lanes_in(media):
            path = media.path
            everything = ",".join(words[member.id] for member, _ in lanes)
            people = ",".join(words[member.id] for member, _ in lanes if kind(member) == "person")
            rows.append((_clip_name(selection, path.name), Verbatim(path.parent), everything, people))
    return table(("File Name", "Clip Directory", "Keywords", "People"), rows, "utf-8")


def _clip_name(selection: Selection, name: str) -> str:
    """Resolve matches the exact name, so it is changed only if a spreadsheet that opened the file would run it."""
    if plain(name).startswith(FORMULA_STARTS) and _CALL.search(name):
        selection.job.notice(f"Resolve will not match {plain(name)} until you rename it: its name is a formula.")
        return name
    return Verbatim(name)
