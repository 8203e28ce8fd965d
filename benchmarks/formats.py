"""sitcom-b in every form of film, scored against the clean file: python -m benchmarks.formats [FORM...]"""

import argparse
import hashlib
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks import films
from benchmarks.forms import FORMS, Form
from castviewer import api
from castviewer.common.boxes import WHOLE, Box

FILM = "sitcom-b"
MARGIN = 0.03


def kept(name: str, form: Form, source: Path) -> Path:
    recipe = form.recipe if isinstance(form.recipe, str) else name
    path = (
        films.BUILD / "formats" / source.stem / f"{name}-{hashlib.sha256(recipe.encode()).hexdigest()[:6]}{form.suffix}"
    )
    if not path.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        form.make(source, path.with_stem(f"unfinished-{path.stem}")).replace(path)
    return path


def scored(path: Path, picture: Box) -> tuple[dict[str, float], bool]:
    """The figures, and whether the film was reported as complete."""
    with TemporaryDirectory() as folder, api.open_films([path], Path(folder) / "film.cast") as session:
        session.analyze(films.MODELS["models"])
        exported = films.exported(session)
    labels = {
        time: [(list(picture.part(Box(*box))), person) for box, person in faces]
        for time, faces in films.labels(FILM).items()
    }
    return films.scorer().score(exported, labels), exported["films"][0]["complete"]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("forms", nargs="*", metavar="FORM", help=", ".join(FORMS))
    arguments, source = parser.parse_args(), films.film_path(FILM)
    clean = scored(source, WHOLE)[0]["cast"]
    print(f"{'form':20}{'cast':>7}{'change':>8}\n{'clean':20}{clean:7.3f}")
    failures = 0
    for name in arguments.forms or FORMS:
        figures, is_complete = scored(kept(name, FORMS[name], source), FORMS[name].picture)
        change = figures["cast"] - clean
        fault = "  reported as damaged" if not is_complete else "  too far" if abs(change) > MARGIN else ""
        failures += bool(fault)
        print(f"{name:20}{figures['cast']:7.3f}{change:+8.3f}{fault}", flush=True)
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
