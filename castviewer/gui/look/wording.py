"""Numbers and names as the window words them."""

from collections.abc import Iterable
from html import escape


def share_text(share: float) -> str:
    return "<1%" if 0 < share < 0.01 else f"{share:.0%}"


def tooltip(text: str) -> str:
    """Text for a tooltip, where Qt would otherwise guess whether it is markup."""
    return f"<p style='white-space:pre'>{escape(text)}</p>"


def menu_text(text: str) -> str:
    """Text for a menu or button, where an ampersand would mark a shortcut."""
    return text.replace("&", "&&")


def file_kinds(title: str, suffixes: Iterable[str]) -> str:
    """A file chooser's filter."""
    return f"{title} ({' '.join(f'*{suffix}' for suffix in suffixes)});;All files (*)"
