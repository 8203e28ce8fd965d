"""The one entry point for the window, the command line and Python.

`api.review` and `api.research` load slow libraries, so they are imported separately.
"""

from castviewer.api.batch import analyze, cluster_images
from castviewer.api.models import (
    check_models_folder,
    chosen_models,
    load_libraries,
    models_to_resume,
    reason_to_analyze_again,
)
from castviewer.api.opening import edited_elsewhere, open, open_films, open_paths
from castviewer.api.session import Session
from castviewer.engine.demo import demo_film
from castviewer.engine.job import Job, Progress
from castviewer.export.colours import colour
from castviewer.export.formats import DEFAULT_GAP, DEFAULT_HANDLES, FORMATS, Choices
from castviewer.export.text import file_names
from castviewer.faces.settings import BUILT_IN, DEFAULT
from castviewer.people.methods import DEFAULT_METHOD, METHODS
from castviewer.project.cast import Cast
from castviewer.project.company import shots_with, time_together
from castviewer.project.credits import Credit, credits_text, parse_credits, read_list
from castviewer.project.edit_checks import MAX_NAME, SharedFrameError
from castviewer.project.editor import Editor
from castviewer.project.film_summaries import damage_notices, film_labels, film_state, screen_times
from castviewer.project.records import Face, Film, Person, Span, Track
from castviewer.project.spans import total_length

__all__ = [
    "BUILT_IN",
    "DEFAULT",
    "DEFAULT_GAP",
    "DEFAULT_HANDLES",
    "DEFAULT_METHOD",
    "FORMATS",
    "MAX_NAME",
    "METHODS",
    "Cast",
    "Choices",
    "Credit",
    "Editor",
    "Face",
    "Film",
    "Job",
    "Person",
    "Progress",
    "Session",
    "SharedFrameError",
    "Span",
    "Track",
    "analyze",
    "check_models_folder",
    "chosen_models",
    "cluster_images",
    "colour",
    "credits_text",
    "damage_notices",
    "demo_film",
    "edited_elsewhere",
    "file_names",
    "film_labels",
    "film_state",
    "load_libraries",
    "models_to_resume",
    "open",
    "open_films",
    "open_paths",
    "parse_credits",
    "read_list",
    "reason_to_analyze_again",
    "screen_times",
    "shots_with",
    "time_together",
    "total_length",
]  # fmt: skip
