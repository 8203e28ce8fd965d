"""How right the first cast list is, by ../shared/tools/score.py.

    python -m benchmarks.accuracy [PART...] --long FOLDER

Run benchmarks.fitting first: a film is scored with weights that were fitted without it.
"""

import argparse
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence

import numpy as np

from benchmarks import footage, labelled
from benchmarks.films import FILMS, exported, scanned, scorer
from benchmarks.labelled import Library
from castviewer.api import Session
from castviewer.common.boxes import Box
from castviewer.people.auto import AUTO
from castviewer.people.evidence import Evidence
from castviewer.people.methods import METHODS, repeatable
from castviewer.project.records import Track
from castviewer.project.tracks import describe_face, read_descriptions
from castviewer.video.film import open_video
from castviewer.video.reader import Reader

Scores = dict[str, float]
USUAL_MODELS = ("sface", "none")
_VARIANTS = {"mirrored": footage.mirrored, "black and white": footage.black_and_white}
_CLIPS = 10  # from each film


def score(session: Session, film: str) -> Scores:
    return scorer().score(exported(session), labelled.labels(film))


def print_row(title: str, scores: Sequence[Scores]) -> None:
    cells = (f"{each['cast']:.3f} ({each['precision']:.3f}, {each['fixes']}, {each['listed']})" for each in scores)
    print(f"| {title} | {' | '.join(cells)} | {max(each['stray'] for each in scores):.2f} |", flush=True)


def _print_header(films: Sequence[str]) -> None:
    print(f"| `cast` (precision, fixes, listed) | {' | '.join(films)} | most `stray` |")


def _scores(library: Library, models: str, films: Sequence[str], change: Callable[[Session], object]) -> list[Scores]:
    scores = []
    for film in films:
        with library.held_out(film, models) as session:
            change(session)
            scores.append(score(session, film))
    return scores


def films(library: Library) -> None:
    _print_header(library.films)
    for models in (*USUAL_MODELS, "models"):
        print_row(models, _scores(library, models, library.films, lambda _: None))


def soft(library: Library) -> None:
    _print_header(library.soft_prints)
    for models in USUAL_MODELS:
        print_row(models, _scores(library, models, library.soft_prints, lambda _: None))


def methods(library: Library) -> None:
    _print_header(FILMS)
    for method in METHODS:
        scores = _scores(library, "sface", FILMS, lambda each, name=method: (each.choose_method(name), each.regroup()))
        print_row(f"`{method}`", scores)


def variants(_: Library) -> None:
    """The short films, changed in ways that should matter little. They show how much of a score is luck."""
    _print_header(FILMS)
    for models in USUAL_MODELS:
        for title, make in _VARIANTS.items():
            scores = []
            for film in FILMS:
                with labelled.without(film):
                    scores.append(_score(make(film), models))
            print_row(f"{models}, {title}", scores)


def _score(film: footage.Footage, models: str) -> Scores:
    with scanned(film.path, models) as session:
        return scorer().score(exported(session), film.labels)


def squeeze_cosines(session: Session, shift: float, shrink: float) -> None:
    """Make the cosine of any two faces `shift + shrink * cosine`, as another embedder might have it."""
    database = session.project.database
    faces = [face.id for track in session.cast.tracks.values() for face in track.faces]
    random = np.random.default_rng(0)
    with session.project.changing():
        for face, vector in read_descriptions(database, "embedding", faces).items():
            own = random.normal(size=1024)  # nearly at right angles to every other face's
            own *= np.sqrt(max(1 - shift - shrink, 0)) / np.linalg.norm(own)
            describe_face(database, face, "embedding", np.hstack([np.sqrt(shrink) * vector, np.sqrt(shift), own]))
        session.project.store_scanned({}, session.cast.films, is_final=False)


def scale(library: Library) -> None:
    _print_header(FILMS)
    for shift, shrink in ((0.12, 0.88), (0.25, 0.75), (0.15, 0.7)):
        scores = _scores(
            library, "sface", FILMS, lambda each, a=shift, b=shrink: (squeeze_cosines(each, a, b), each.regroup())
        )
        print_row(f"{shift} + {shrink} × cosine", scores)


def _excerpts(tracks: Sequence[Track], faces: np.ndarray) -> Iterator[tuple[str, np.ndarray]]:
    starts, is_labelled = np.array([track.start for track in tracks]), faces.any(axis=1)
    for seconds in (10, 60):
        for start in np.quantile(starts[is_labelled], np.arange(_CLIPS) / _CLIPS, method="lower"):
            yield f"{seconds} seconds", (start <= starts) & (starts < start + seconds)
    for person in np.argsort(-faces.sum(axis=0))[:3]:
        yield "one person", faces[:, person] > 0


def excerpts(library: Library) -> None:
    """Some of a film's tracks, grouped as if they were all that there is: the mean of found times f, and precision."""
    for models in USUAL_MODELS:
        figures = defaultdict(list)
        for film in library.films:
            with library.held_out(film, models) as session, repeatable():
                tracks = list(session.cast.tracks.values())
                faces = labelled.faces_by_track(session, labelled.labels(film))[0]
                for title, kept in _excerpts(tracks, faces):
                    evidence = Evidence(session.project, session.cast, [tracks[row] for row in np.flatnonzero(kept)])
                    figures[title].append(_of_groups(AUTO.group(evidence, None, lambda _: None).labels, faces[kept]))
        for title, each in figures.items():
            print(f"{models}, {len(each)} of {title}:", *np.mean(each, axis=0).round(3))


def _of_groups(labels: np.ndarray, faces: np.ndarray) -> tuple[float, float]:
    held = np.array([faces[labels == label].sum(axis=0) for label in range(labels.max() + 1)])
    if not held.any():
        return 0, 1
    precision, recall = ((held**2 / np.maximum(held.sum(axis, keepdims=True), 1)).sum() / held.sum() for axis in (1, 0))
    return held.sum() / faces.sum() * 2 * precision * recall / (precision + recall), precision


def confidence(library: Library) -> None:
    """A track is wrong if its person holds another label more."""
    commonest = scorer().commonest
    for models in USUAL_MODELS:
        tracks = []
        for film in library.films:
            with library.held_out(film, models) as session:
                pairs = scorer().match(exported(session)["tracks"], labelled.labels(film))[0]
            label_of = commonest((track["id"], label) for label, track in pairs)
            holds = commonest((track["person"], label) for label, track in pairs)
            by_id = {track["id"]: track for _, track in pairs}
            tracks += [(track["confidence"], holds[track["person"]] != label_of[id]) for id, track in by_id.items()]
        sureness, is_wrong = np.array(tracks).T
        print(f"{models}: {is_wrong.sum():.0f} of {len(tracks)} tracks are wrong;"
              f" {is_wrong[sureness < 0.5].sum():.0f} of the {np.sum(sureness < 0.5)} doubtful ones")  # fmt: skip


def parts(library: Library) -> None:
    """For each labelled person: their faces, the share found, and the share that is in their main group."""
    for models in USUAL_MODELS:
        for film in library.films:
            moments = labelled.labels(film)
            faces = Counter(who for moment in moments.values() for _, who in moment if who not in "?-")
            groups: dict[str, Counter[int]] = defaultdict(Counter)
            with library.held_out(film, models) as session:
                for label, track in scorer().match(exported(session)["tracks"], moments)[0]:
                    groups[label][track["person"]] += 1
            shares = (
                f"{who} {count}: {groups[who].total() / count:.2f} {max(groups[who].values(), default=0) / count:.2f}"
                for who, count in faces.most_common()
            )
            print(f"{film}, {models}:", "; ".join(shares))


def tones(_: Library) -> None:
    """The forty people by the brightness of their faces, darkest ten first: the share found, precision and recall."""
    film = footage.forty_people()
    video, brightness = open_video(film.path), defaultdict(list)
    with Reader(video) as reader:
        for time, [(box, who)] in film.labels.items():
            brightness[who].append(reader.picture(video.frame_at(time)).grey(Box(*box).square(1, 0.5), 8, 8).mean())
    quarters = np.array_split(sorted(brightness, key=lambda who: np.mean(brightness[who])), 4)
    for models in USUAL_MODELS:
        with scanned(film.path, models) as session:
            cast = exported(session)
        moments = ({time: faces for time, faces in film.labels.items() if faces[0][1] in people} for people in quarters)
        scores = [scorer().score(cast, each) for each in moments]
        for figure in ("found", "precision", "recall"):
            print(f"{models}, {figure}:", *(f"{each[figure]:.2f}" for each in scores))


EXTREMES: dict[str, Callable[[], footage.Footage]] = {
    "one person alone": lambda: footage.shots_where("alone", "drama", lambda all_: all(m == ["A"] for m in all_)),
    "nobody shares a frame": lambda: footage.shots_where("apart", "drama", lambda all_: all(len(m) == 1 for m in all_)),
    "ten seconds": lambda: footage.excerpts("ten-seconds", "sitcom-a", [(55, 65)]),
    "a face fills the frame": footage.face_filling_the_frame,
    "flat, low contrast": lambda: footage.regraded("flat", "sitcom-a", "eq=contrast=0.4:saturation=0.4:brightness=0.1"),
    "forty people": footage.forty_people,
    "the four films joined": footage.joined,
    "an uncut hour": footage.hour_long_interview,
}


def extremes(_: Library) -> None:
    """Films that are scanned afresh. They have the weights that users get, which saw all but the forty people."""
    _print_header(list(EXTREMES))
    for models in USUAL_MODELS:
        print_row(models, [_score(make(), models) for make in EXTREMES.values()])


PARTS = {
    part.__name__: part
    for part in (films, soft, excerpts, confidence, parts, scale, methods, variants, tones, extremes)
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"{', '.join(PARTS)}; all by default")
    Library.add_arguments(parser)
    arguments = parser.parse_args()
    if unknown := set(arguments.parts) - set(PARTS):
        parser.error(f"no part is called {', '.join(unknown)}")
    for name in arguments.parts or PARTS:
        print(f"\n## {name}", flush=True)
        PARTS[name](Library(arguments.long, arguments.scans))


if __name__ == "__main__":
    main()
