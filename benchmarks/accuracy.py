"""How right the first cast list is, by ../shared/tools/score.py."""

from collections import Counter, defaultdict
from collections.abc import Callable
from dataclasses import replace
from unittest import mock

import numpy as np

from benchmarks import footage
from benchmarks.films import FILMS, MODELS, exported, labels, scanned, score, scorer
from benchmarks.parts import run_parts
from castviewer.api import Session
from castviewer.common.boxes import Box
from castviewer.people import auto
from castviewer.people.auto import weights
from castviewer.people.methods import METHODS
from castviewer.project.tracks import describe_face, read_descriptions
from castviewer.video.film import open_video
from castviewer.video.reader import Reader

Scores = dict[str, float]
_HEADER = (
    "| | " + " | ".join([*FILMS, "mean `cast`", "lowest `precision`", "`fixes`", "`people` ratio", "`stray`"]) + " |"
)
_VARIANTS = {"mirrored": footage.mirrored, "black and white": footage.black_and_white}
_CUES = {
    "without hair and clothes": {"colours": 0},
    "faces alone": {"colours": 0, "presence": 0},
    "without who is in the scene": {"presence": 0},
    "without single matches": {"match": 0},
}


def row(title: str, scores: list[Scores]) -> str:
    cells = [
        *(f"{each['cast']:.3f}" for each in scores),
        f"{np.mean([each['cast'] for each in scores]):.3f}",
        f"{min(each['precision'] for each in scores):.3f}",
        str(sum(each["fixes"] for each in scores)),
        f"{max(each['people'] / each['labelled_people'] for each in scores):.2f}",
        f"{max(each['stray'] for each in scores):.2f}",
    ]
    return f"| {title} | {' | '.join(cells)} |"


def after(change: Callable[[Session], None], models: str) -> list[Scores]:
    """Each film's score when it is grouped again after a change."""
    scores = []
    for film in FILMS:
        with scanned(film, models) as session:
            change(session)
            session.regroup()
            scores.append(score(session, film))
    return scores


def methods() -> None:
    print(_HEADER)
    for models in MODELS:
        for method in METHODS:
            print(row(f"`{method}`, {models}", after(lambda session, m=method: session.choose_method(m), models)))


def cues() -> None:
    print(_HEADER)
    for models, preset in zip(MODELS, (weights.MODEL_WEIGHTS, weights.BUILT_IN_WEIGHTS), strict=True):
        for title, zeroed in _CUES.items():
            if (without := replace(preset, **zeroed)) != preset:
                with mock.patch.object(auto, "AUTO", auto.Auto(without)):
                    print(row(f"{models}, {title}", after(lambda _: None, models)))


def variants() -> None:
    """The same films, changed in ways that should matter little. They show how much of a score is luck."""
    print(_HEADER)
    for models in MODELS:
        for title, make in _VARIANTS.items():
            print(row(f"{models}, {title}", [_score(make(film), models) for film in FILMS]), flush=True)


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


def scale() -> None:
    print(_HEADER)
    for shift, shrink in ((0.0, 1.0), (0.12, 0.88), (0.25, 0.75), (0.15, 0.7)):
        scores = after(lambda session, a=shift, b=shrink: squeeze_cosines(session, a, b), "models")
        print(row(f"{shift} + {shrink} × cosine", scores))


def _matches(session: Session, moments: footage.Labels) -> list[tuple[str, dict]]:
    return scorer().match(exported(session)["tracks"], moments)[0]


def confidence() -> None:
    """On the films and their variants. A track is wrong if its person holds another label more."""
    for models in MODELS:
        tracks = []
        for path, moments in (make(film) for film in FILMS for make in (footage.plain, *_VARIANTS.values())):
            with scanned(path, models) as session:
                pairs = _matches(session, moments)
                listed = [track for track in exported(session)["tracks"] if track["person"]]
            commonest = scorer().commonest
            label_of = commonest((track["id"], label) for label, track in pairs)
            holds = commonest((track["person"], label) for label, track in pairs)
            home = commonest((label, track["person"]) for label, track in pairs)
            for track in listed:
                if label := label_of.get(track["id"]):
                    tracks.append(
                        (track["confidence"], holds[track["person"]] != label, home[label] != track["person"])
                    )
        _, misplaced, split = np.array(sorted(tracks)).T
        for kind, wrong in (
            ("in another's group", misplaced),
            ("in another's group or split from their own", np.maximum(misplaced, split)),
        ):
            tenth, third = (wrong[: len(wrong) // part].sum() for part in (10, 3))
            print(f"{models}: {wrong.sum():.0f} of {len(wrong)} tracks are {kind}; the least confident tenth holds"
                  f" {tenth:.0f} of them, and the least confident third {third:.0f}")  # fmt: skip


def parts() -> None:
    """For each labelled person: their faces, the share found, and the share that is in their main group."""
    for models in MODELS:
        for film in FILMS:
            faces = Counter(who for moment in labels(film).values() for _, who in moment if who not in "?-")
            groups: dict[str, Counter[int]] = defaultdict(Counter)
            with scanned(film, models) as session:
                for label, track in _matches(session, labels(film)):
                    groups[label][track["person"]] += 1
            shares = (
                f"{who} {count}: {groups[who].total() / count:.2f} {max(groups[who].values(), default=0) / count:.2f}"
                for who, count in faces.most_common()
            )
            print(f"{film}, {models}:", "; ".join(shares))


def tones() -> None:
    """The forty people by the brightness of their faces, darkest ten first: the share found, precision and recall."""
    film = footage.forty_people()
    video, brightness = open_video(film.path), defaultdict(list)
    with Reader(video) as reader:
        for time, [(box, who)] in film.labels.items():
            brightness[who].append(reader.picture(video.frame_at(time)).grey(Box(*box).square(1, 0.5), 8, 8).mean())
    quarters = np.array_split(sorted(brightness, key=lambda who: np.mean(brightness[who])), 4)
    for models in MODELS:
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


def extremes(models: str = "models") -> None:
    print("| | `cast` | `precision` | `fixes` | people labelled | people listed |")
    for title, make in EXTREMES.items():
        result = _score(make(), models)
        figures = [result["fixes"], result["labelled_people"], result["listed"]]
        print(
            f"| {title} | {result['cast']:.3f} | {result['precision']:.3f} | {' | '.join(map(str, figures))} |",
            flush=True,
        )


PARTS = {part.__name__: part for part in (methods, cues, variants, scale, confidence, parts, tones, extremes)}
PARTS["extremes-built-in"] = lambda: extremes("none")

if __name__ == "__main__":
    run_parts(PARTS, __doc__)
