"""Table 1 and figure 3: purity of CP, PA and KPA from K to 2K clusters."""

from collections.abc import Sequence

import numpy as np

from benchmarks.cp.common import plot_curves, stills
from castviewer.methods.cp import METHODS, describe_track, track_distances
from castviewer.methods.scores import maximum_purity, purity
from castviewer.methods.spectral import clusterings, spectral_clusters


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


def objects() -> None:
    """ETH-80: each object's 41 views are a track, and its category is the entity."""
    images, labels = stills("eth80_32x32")
    report("ETH-80", np.split(images, 80), labels[::41])
    print("The paper, on its own object videos: cp 0.696, pa 0.646, kpa 0.650")
