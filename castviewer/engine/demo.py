"""The demo: a short film with drawn actors and subtitles, which `training/demo` made."""

from pathlib import Path
from shutil import copyfile

from castviewer.common.files import draft_of
from castviewer.common.folders import data_folder, resource


def demo_film() -> Path:
    """A copy in the user's data folder, so that its project can lie beside it."""
    film = data_folder() / "demo" / "The Launch" / "The Launch.mp4"
    film.parent.mkdir(parents=True, exist_ok=True)
    for path in (film.with_suffix(".srt"), film):
        if not path.exists():
            with draft_of(path) as draft:
                copyfile(resource(f"demo{path.suffix}"), draft)
    return film
