"""Open a film and browse its cast.

>>> import castviewer
>>> for person in castviewer.analyze("film.mp4").people:  # doctest: +SKIP
...     print(person.name, person.screen_time)
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from castviewer.errors import Cancelled, CastviewerError

if TYPE_CHECKING:
    from castviewer.api import Job, Query, Session, analyze, open
    from castviewer.api.research import cluster_images

__all__ = ["Cancelled", "CastviewerError", "Job", "Query", "Session", "analyze", "cluster_images", "open"]


def __getattr__(name: str) -> Any:
    # On first use, so that `--help` and the papers' methods load no decoder.
    if name in __all__:
        return getattr(import_module("castviewer.api.research" if name == "cluster_images" else "castviewer.api"), name)
    raise AttributeError(name)
