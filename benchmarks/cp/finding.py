"""Finding a person: one sitcom's frames are the photos for the other, and LFW's faces are strangers to both."""

from collections.abc import Iterator

import numpy as np

from benchmarks import films
from castviewer.api import Session
from castviewer.common.boxes import Box
from castviewer.faces import crops
from castviewer.faces.photos import photo_faces, pictures_in, subfolders
from castviewer.people.evidence import Evidence
from castviewer.people.photo_matching import LEAST_MATCH, match_scores
from castviewer.project.models import project_models
from castviewer.video.film import open_video
from castviewer.video.reader import Reader

_PHOTOS = 100


def _frames(film: str, session: Session, people: set[str]) -> Iterator[tuple[str, np.ndarray]]:
    """Labelled faces that the project's detector also sees, as it must see a photo's."""
    detector = project_models(session.project).detector
    faces = [(t, Box(*box), who) for t, own in sorted(films.labels(film).items()) for box, who in own if who in people]
    with Reader(open_video(films.film_path(film))) as reader:
        for moment, box, who in faces[:: -(-len(faces) // _PHOTOS)]:
            picture = reader.picture(reader.video.frame_at(moment))
            if found := detector.near(picture, box):
                yield who, crops.cut(picture, found.box)


def _strangers(session: Session) -> Iterator[np.ndarray]:
    models = project_models(session.project)
    for folder in subfolders(films.SHARED / "stills" / "lfw"):
        yield from (face.crop for face in photo_faces(pictures_in(folder)[0], models))


def main() -> None:
    print("\nFinding a person from one photo\ncast      models  photos  ranked first  and a match  strangers  refused")
    for models in films.MODELS:
        for film, other in (("sitcom-a", "sitcom-b"), ("sitcom-b", "sitcom-a")):
            with films.scanned(film, models) as session:
                cast, scorer = session.cast, films.scorer()
                pairs = scorer.match(films.exported(session)["tracks"], films.labels(film))[0]
                labels = scorer.commonest((track["person"], label) for label, track in pairs)
                truth, photos = zip(*_frames(other, session, set(labels.values())), strict=True)
                queries = [[crop] for crop in (*photos, *_strangers(session))]
                evidence = Evidence(session.project, cast, list(cast.tracks.values()))
                table = match_scores(queries, evidence, project_models(session.project), lambda _: None)
            best, matched = table.argmax(axis=1), table.max(axis=1) >= LEAST_MATCH
            right = np.array([labels.get(cast.people[at].id) == who for at, who in zip(best, truth, strict=False)])
            count = len(right)
            print(
                f"{film:10}{models:8}{count:<8}{right.mean():<14.2f}{(right & matched[:count]).mean():<13.2f}"
                f"{len(table) - count:<11}{1 - matched[count:].mean():.2f}"
            )
