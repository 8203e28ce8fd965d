"""Table 1 and figure 3: purity of CP, PA and KPA from K to 2K clusters."""

from collections.abc import Sequence

import numpy as np

from benchmarks import films
from benchmarks.cp.common import plot_curves, stills
from castviewer.methods.cp import METHODS, describe_track, track_distances
from castviewer.methods.scores import maximum_purity, purity
from castviewer.methods.spectral import clusterings, spectral_clusters
from castviewer.people.evidence import Evidence
from castviewer.people.objects import SAME_OBJECT
from castviewer.people.profiles import CP


def report(name: str, tracks: Sequence[np.ndarray], labels: np.ndarray) -> None:
    """Print the table's row for tracks of grey crops with a label each, and plot purity against count."""
    entities = len(np.unique(labels))
    counts = range(entities, min(2 * entities, len(tracks)) + 1)
    print(f"\n{name}: {len(tracks)} tracks of {entities} entities")
    print("method  maximum purity  with a constant b  purity at the count chosen")
    curves = {}
    for method in METHODS:
        distances = track_distances([describe_track(track, method) for track in tracks], method)
        found = clusterings(distances, counts)
        curves[method.upper()] = {count: purity(labels, clusters) for count, clusters in found.items()}
        chosen = spectral_clusters(distances)
        cells = [
            maximum_purity(labels, found),
            maximum_purity(labels, clusterings(distances, counts, b=np.median(distances) / 20)),
            (purity(labels, chosen), chosen.max() + 1),
        ]
        print(f"{method:8}" + "       ".join(f"{value:.3f} ({count:2})" for value, count in cells))
    plot_curves(curves, f"purity-{name}", title=name, xlabel="clusters", ylabel="purity")


def labelled_films() -> None:
    """The scan's own tracks with their stored crops. A track's entity is the commonest label that it covers."""
    for film in films.FILMS:
        with films.scanned(film) as session:
            cast, scorer = session.cast, films.scorer()
            every = [track | {"person": 1} for track in films.exported(session)["tracks"]]  # also those set aside
            labels = scorer.commonest((t["id"], label) for label, t in scorer.match(every, films.labels(film))[0])
            evidence = Evidence(session.project, cast, [cast.track(id) for id in sorted(labels)])
            tracks = [np.array([CP.grey(evidence, face) for face in track.faces]) for track in evidence.tracks]
        report(film, tracks, np.array([labels[track.id] for track in evidence.tracks]))
    print("The paper, on its own sitcom: cp 0.906, pa 0.889, kpa 0.908")


def same_object() -> None:
    """COIL-20: four arcs of each object's views stand for four drawn tracks of it."""
    images, labels = stills("coil20_32x32")
    starts = (72 * np.arange(20)[:, None] + [0, 12, 24, 48]).ravel()
    distances = track_distances([describe_track(images[start : start + 16 : 2]) for start in starts])
    first, second = np.triu_indices(len(starts), 1)
    joined, same = distances[first, second] < SAME_OBJECT, labels[starts][first] == labels[starts][second]
    print(f"\nCOIL-20: the share of pairs of tracks nearer than {SAME_OBJECT}")
    print(f"one object {joined[same].mean():.3f}, two objects {joined[~same].mean():.3f}")


def objects() -> None:
    """ETH-80: each object's 41 views are a track, and its category is the entity."""
    images, labels = stills("eth80_32x32")
    report("ETH-80", np.split(images, 80), labels[::41])
    print("The paper, on its own object videos: cp 0.696, pa 0.646, kpa 0.650")
