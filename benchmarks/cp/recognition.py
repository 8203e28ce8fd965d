"""Figures 5 and 6: recognition of clean and badly cropped faces, and its growth with the training set."""

from typing import NamedTuple

import cv2
import numpy as np
from matplotlib.figure import Figure

from benchmarks.cp.common import plot_curves, save, stills
from castviewer.methods.cp import GeodesicRecogniser, ProfileRecogniser, Recogniser, SparseRecogniser


class Dataset(NamedTuple):
    name: str
    file: str
    people: int
    each: int
    """Faces of a person to train on, and as many again to test."""
    target: float
    """For CP on bad crops."""


YALE_B = Dataset("Yale B", "yaleb_96x84", 28, 10, 0.80)
ORL = Dataset("ORL", "orl_112x92", 40, 5, 0.95)
SPLITS = 10
SPARSE_SIZES = (6, 8, 12, 22)


def crop_badly(image: np.ndarray, random: np.random.Generator) -> np.ndarray:
    """Shift and scale by up to 10%, and rotate by up to 6 degrees."""
    height, width = image.shape
    warp = cv2.getRotationMatrix2D((width / 2, height / 2), random.uniform(-6, 6), random.uniform(0.9, 1.1))
    warp[:, 2] += random.uniform(-0.1, 0.1, 2) * (width, height)
    return cv2.warpAffine(image, warp, (width, height), borderMode=cv2.BORDER_REPLICATE)


def split(dataset: Dataset, seed: int, badly: bool) -> list[np.ndarray]:
    """Random faces to train on and others to test, each of shape (people, faces, height, width)."""
    images, labels = stills(dataset.file)
    random = np.random.default_rng(seed)
    faces = np.array([random.permutation(images[labels == p])[: 2 * dataset.each] for p in range(dataset.people)])
    if badly:
        faces = np.array([[crop_badly(face, random) for face in person] for person in faces])
    return np.split(faces, 2, axis=1)


def accuracy(recogniser: Recogniser, train: np.ndarray, test: np.ndarray) -> float:
    people = np.arange(len(train))
    recogniser.fit(np.concatenate(train), people.repeat(train.shape[1]))
    return float(np.mean(recogniser.predict(np.concatenate(test)) == people.repeat(test.shape[1])))


def compare(train: np.ndarray, test: np.ndarray) -> dict[str, float]:
    """As in the paper, sparse representation is given the dimension that does best on the test."""
    return {
        "CP": accuracy(ProfileRecogniser(), train, test),
        "sparse": max(accuracy(SparseRecogniser(size), train, test) for size in SPARSE_SIZES),
        "geodesic": accuracy(GeodesicRecogniser(), train, test),
    }


def table() -> None:
    """The geodesic baseline is slow, so the methods meet on one split, and CP alone is repeated."""
    print(f"\nRecognition accuracy on the first split, then CP's mean and deviation over {SPLITS}")
    rows = {}
    for dataset in (YALE_B, ORL):
        for badly in (False, True):
            name = f"{dataset.name}, {'badly cropped' if badly else 'clean'}"
            rows[name] = compare(*split(dataset, 0, badly))
            repeats = [accuracy(ProfileRecogniser(), *split(dataset, seed, badly)) for seed in range(SPLITS)]
            verdict = f"target {dataset.target:.2f} {'met' if np.mean(repeats) >= dataset.target else 'MISSED'}"
            spread = f"| {np.mean(repeats):.3f} ± {np.std(repeats, ddof=1):.3f}"
            print(f"{name:22}", _cells(rows[name]), spread, verdict if badly else "")
    figure = Figure(figsize=(8, 4))
    axes = figure.add_subplot(ylabel="accuracy", xticks=range(len(rows)), xticklabels=list(rows))
    for place, method in enumerate(rows[name]):
        heights = [row[method] for row in rows.values()]
        axes.bar(np.arange(len(rows)) + (place - 1) / 4, heights, 1 / 4, label=method)
    figure.legend(loc="upper center", ncols=3)
    save(figure, "recognition")


def training_size() -> None:
    for dataset, sizes in ((YALE_B, (1, 2, 4, 7, 10)), (ORL, (1, 2, 3, 5))):
        title = f"{dataset.name}, badly cropped"
        print(f"\n{title}: accuracy by training faces a person")
        train, test = split(dataset, 0, badly=True)
        rows = {size: compare(train[:, :size], test) for size in sizes}
        for size, row in rows.items():
            print(f"{size:2}", _cells(row))
        curves = {method: {size: rows[size][method] for size in sizes} for method in rows[1]}
        plot_curves(
            curves, f"training-{dataset.file}", title=title, xlabel="training faces a person", ylabel="accuracy"
        )


def _cells(row: dict[str, float]) -> str:
    return "  ".join(f"{method} {value:.3f}" for method, value in row.items())
