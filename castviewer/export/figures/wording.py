"""What the figures mean and how they were made, in words that a paper can quote."""

import re

from castviewer.common.wording import counted, duration_text
from castviewer.export.figures.tables import Figures
from castviewer.export.provenance import provenance, shortcomings
from castviewer.project.shots import SIZES

TOGETHER_TIME = {
    "frame": "the time in which both faces are visible",
    "shot": "the length of the shots that hold both",
    "scene": "the length of the scenes that hold both",
}
_KINDS = {
    "no value": "(no value): named people without one.",
    "unnamed": "(unnamed): people with neither a name nor a value.",
    "background": "(background): faces that are listed as nobody's.",
}


def covered(figures: Figures) -> str:
    """Such as "3 films, 1:04:10"."""
    selection = figures.selection
    films = selection.title if len(selection.films) == 1 else counted(len(selection.films), "film")
    who = ", chosen people only" if selection.choices.people else ""
    return f"{films}, {duration_text(selection.duration)}{who}"


def group_notes(figures: Figures) -> list[str]:
    """What the rows in brackets are."""
    return [_KINDS[group.kind] for group in figures.visible if group.kind in _KINDS]


def cautions(figures: Figures) -> list[str]:
    """A chart travels without the notices that came with its export."""
    selection = figures.selection
    incomplete = sum(bool(shortcomings(film)) for film in selection.films.values())
    return [f"Incomplete: {incomplete} of {len(selection.films)} films not wholly analysed."] if incomplete else []


def methods(figures: Figures) -> str:
    selection, cast = figures.selection, figures.cast
    made = provenance(selection)
    detectors, embedders = (
        ", ".join(re.sub(r"(?<=[0-9a-f]{12})[0-9a-f]{52}$", "", name) for name in names) or "none"
        for names in made["models"].values()
    )
    together = selection.choices.together
    left_out = sum(film.duration for film in selection.films.values()) - selection.duration
    corrected = len(cast.verdicts.scenes.keys() & selection.films.keys())
    by_hand = f", and corrected by the user in {corrected} of the films" if corrected else ""
    has_fields = any(person.fields for person in selection.people)
    frames = figures.sample.count()
    sentences = [
        f"Faces were found, tracked and grouped into people by castviewer {made['version']} (detector {detectors};"
        f" embedder {embedders}; method {made['settings']['method']}) in {covered(figures)}.",
        f"A further {duration_text(left_out)} was left out of every count." if left_out > 0.05 else "",
        *cautions(figures),
        "A person's screen time is the time in which their face is visible. A group's is the time in which any of its"
        " people's is, so groups overlap; its summed time adds up its people's.",
        "Fields were entered by the user, and never inferred from faces." if has_fields else "",
        f"A shot is close if its largest face is at least {SIZES['close']:.0%} of the picture's height, medium from"
        f" {SIZES['medium']:.0%}, and otherwise wide.",
        f"In the network, two people are tied if they share a {together}, and a tie weighs {TOGETHER_TIME[together]};"
        " degree and centrality ignore the weights.",
        f"Scenes were found from the colours of faces and clothes{by_hand}." if together == "scene" else "",
        f"The user confirmed {made['confirmed_share']:.1%} of the screen time by eye.",
        f"The 95% intervals come from an audit of {counted(frames, 'random frame')}"
        " (Clopper–Pearson intervals of the time missed and the time mistaken, joined by variance recovery)."
        if frames
        else "No audit was made, so the figures have no intervals.",
    ]
    return " ".join(filter(None, sentences))
