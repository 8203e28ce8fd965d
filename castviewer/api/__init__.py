"""The one entry point for the window, the command line and Python.

Importing it must stay quick, for commands such as `rename`. What needs scipy or numba is in `api.review` and
`api.research`, or behind a property of `Session`.
"""

from importlib import import_module

from castviewer.api.models import check_models_folder, chosen_models, has_built_in_models, models_to_resume
from castviewer.api.opening import analyze, edited_elsewhere, open, open_films, open_paths
from castviewer.api.session import Session
from castviewer.engine.analysis import FilmsFailed
from castviewer.engine.demo import demo_film
from castviewer.engine.drawing import inside_picture
from castviewer.engine.finding import require_few
from castviewer.engine.job import Job, Lead, Progress, Remark
from castviewer.engine.models import reason_to_analyze_again
from castviewer.engine.proposals import Preview
from castviewer.export.colours import colour
from castviewer.export.formats import CHARTS, DEFAULT_GAP, DEFAULT_HANDLES, FORMATS, Choices, Format, find_format
from castviewer.export.preview import Glimpse
from castviewer.export.saving import plain_errors, require_free_file, save_file
from castviewer.export.text import file_names, table
from castviewer.export.timecode import Clock
from castviewer.faces.photos import PhotoFace
from castviewer.faces.settings import BUILT_IN, DEFAULT
from castviewer.people.methods import DEFAULT_METHOD, METHODS
from castviewer.project.billing import BACKGROUND, SECTIONS, billing
from castviewer.project.cast import Cast
from castviewer.project.changes import Change, Proposal
from castviewer.project.company import TOGETHER, time_together
from castviewer.project.credits import COLUMN_KINDS, CastList, Credit, credits_text, read_list
from castviewer.project.edit_checks import MAX_NAME, SharedFrameError
from castviewer.project.editor import Editor
from castviewer.project.fields import field_values
from castviewer.project.film_summaries import ORDERS as FILM_ORDERS
from castviewer.project.film_summaries import STATES as FILM_STATES
from castviewer.project.film_summaries import (
    FilmSummary,
    damage_notices,
    film_summaries,
    find_films,
    screen_times,
    tracks_in,
)
from castviewer.project.records import Excerpt, Face, Film, Person, Span, Track
from castviewer.project.shots import SIZES, Query, Shot
from castviewer.project.spans import total_length

_LOADED_ON_FIRST_USE = ("api.research", "api.review", "engine.inspection", "people.on_maps", "people.review.queue")


def load_libraries() -> None:
    """Load now what a session would load on first use, so that two threads never import one library at once.

    `cp-paper` and its baselines are left: their scikit-learn takes a second, and only their one module imports it.
    """
    for module in _LOADED_ON_FIRST_USE:
        import_module(f"castviewer.{module}")
