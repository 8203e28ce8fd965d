"""What every chart is drawn on: its style, title and notes, the parts that can be clicked, and saving it."""

import textwrap
import warnings
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from io import BytesIO
from threading import Lock
from typing import Any, NamedTuple

import numpy as np
from matplotlib import font_manager, style
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.text import Text

from castviewer.export.figures.tables import Subject
from castviewer.export.fonts import font_file
from castviewer.export.text import plain

WIDTH = 7.0  # inches: a page's text
INK, SOFT, FAINT = "#1b1d22", "#5c626e", "#e3e5ea"
BLUES = ("#0b3c6f", "#3f88c5", "#b3d4ee")  # they differ in lightness, so in grey print and to every eye
GREY, ORANGE = "#8b909b", "#b34700"

_LONGEST_LABEL = 28
_LETTERS_IN_A_NOTE = 136
_PRINT_DPI = 300
_STYLE = {
    "font.size": 8,
    "text.color": INK,
    "text.parse_math": False,
    "svg.fonttype": "none",
    "svg.hashsalt": "castviewer",  # the same figures give the same file
    "pdf.fonttype": 42,
    "font.sans-serif": ["DejaVu Sans", "Verdana", "Arial"],
    "axes.edgecolor": SOFT,
    "axes.linewidth": 0.6,
    "axes.axisbelow": True,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.spines.left": False,
    "grid.color": FAINT,
    "grid.linewidth": 0.6,
    "xtick.color": SOFT,
    "xtick.labelsize": 7,
    "ytick.left": False,
    "legend.frameon": False,
    "legend.fontsize": 7,
}
_UNDATED: dict[str, dict[str, Any]] = {"svg": {"Date": None}, "pdf": {"CreationDate": None}, "png": {}}
_style_lock = Lock()  # Matplotlib has one style for all threads

warnings.filterwarnings("ignore", "Glyph .* missing from|Matplotlib currently does not support")  # see `undrawable`


class Hotspot(NamedTuple):
    """A box or a line between two corners, in fractions of the picture from its top left."""

    corners: tuple[float, float, float, float]
    is_line: bool
    words: str
    subject: Subject


class Sheet:
    def __init__(self) -> None:
        self.figure = Figure(layout="constrained")
        self.undrawable: set[str] = set()  # labels with letters that no font here has
        self._spots: list[tuple[Axes, Sequence[float], bool, str, Subject]] = []

    def start(self, title: str, subtitle: str, notes: Iterable[str], height: float) -> None:
        """`height` is that of the chart itself, in inches."""
        lines = textwrap.wrap(" ".join(filter(None, notes)), _LETTERS_IN_A_NOTE)
        head, foot = 0.52, 0.125 * len(lines) + 0.12
        whole = height + head + foot
        self.figure.set_size_inches(WIDTH, whole)
        self.figure.set_layout_engine("constrained", rect=(0.008, foot / whole, 0.984, height / whole))
        self.figure.text(0.014, 1 - 0.24 / whole, label(title, 64), size=11, weight="bold")
        self.figure.text(0.014, 1 - 0.42 / whole, label(subtitle, 100), color=SOFT)
        self.figure.text(0.014, 0.08 / whole, "\n".join(lines), size=6.5, color=SOFT, va="bottom", linespacing=1.3)

    def legend(self, axes: Axes, entries: Sequence[tuple[Artist | tuple[Artist, ...], str]], columns: int = 5) -> None:
        """Above the axes."""
        handles, labels = zip(*entries, strict=True)
        place: dict[str, Any] = {"loc": "lower right", "bbox_to_anchor": (1, 1), "borderaxespad": 0.2}
        axes.legend(handles, labels, ncols=columns, columnspacing=1.2, handletextpad=0.5, **place)

    def spot(self, axes: Axes, corners: Sequence[float], words: str, subject: Subject, is_line: bool = False) -> None:
        """`corners` are in the axes' units. Later spots lie over earlier ones."""
        self._spots.append((axes, corners, is_line, words, subject))

    def save(self, format: str) -> bytes:
        self._choose_fonts()
        self.figure.savefig(file := BytesIO(), format=format, dpi=_PRINT_DPI, metadata=_UNDATED[format])
        return file.getvalue()

    def paint(self, width: int) -> tuple[np.ndarray, list[Hotspot]]:
        """RGBA pixels, and what can be clicked in them, topmost first."""
        self._choose_fonts()
        self.figure.set_dpi(width / WIDTH)
        canvas = FigureCanvasAgg(self.figure)
        canvas.draw()
        hotspots, size = [], self.figure.bbox.size
        for axes, corners, *rest in reversed(self._spots):
            left, low, right, high = (axes.transData.transform(np.reshape(corners, (2, 2))) / size).ravel().tolist()
            hotspots.append(Hotspot((left, 1 - low, right, 1 - high), *rest))  # type: ignore[arg-type]
        return np.array(canvas.buffer_rgba()), hotspots

    def _choose_fonts(self) -> None:
        for text in self.figure.findobj(Text):
            if not (words := text.get_text().replace("\n", "")).isascii():
                files = [font_file(letter) for letter in dict.fromkeys(words)]
                if None in files:
                    self.undrawable.add(words)
                families = dict.fromkeys(font_manager.get_font(file).family_name for file in files if file)
                text.set_fontfamily([*families, "sans-serif"])


@contextmanager
def new_sheet() -> Iterator[Sheet]:
    """Draw and save inside. The user's own Matplotlib settings play no part."""
    with _style_lock, style.context(["default", _STYLE]):
        yield Sheet()


def label(text: str, longest: int = _LONGEST_LABEL) -> str:
    """Cut in the middle, as the end often tells two names apart."""
    text = plain(text)
    tail = longest // 3
    return text if len(text) <= longest else f"{text[: longest - tail - 1]}…{text[-tail:]}"
