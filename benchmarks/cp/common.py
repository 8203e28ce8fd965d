"""Where the data lies and where the plots go."""

import numpy as np
from matplotlib.figure import Figure

from benchmarks.films import BUILD, ROOT, SHARED


def stills(name: str) -> tuple[np.ndarray, np.ndarray]:
    """The images and labels of a public set."""
    with np.load(SHARED / "stills" / f"{name}.npz") as data:
        return data["images"], data["labels"]


def save(figure: Figure, name: str) -> None:
    path = BUILD / "cp" / f"{name}.png"
    path.parent.mkdir(parents=True, exist_ok=True)
    figure.savefig(path, dpi=120, bbox_inches="tight")
    print(f"Plot: {path.relative_to(ROOT)}")


def plot_curves(curves: dict[str, dict[int, float]], name: str, **labels: str) -> None:
    """Save a line per method; `labels` are the axes' title, xlabel and ylabel."""
    figure = Figure(figsize=(6, 4))
    axes = figure.add_subplot(**labels)
    for method, curve in curves.items():
        axes.plot(list(curve), list(curve.values()), marker="o", label=method)
    axes.xaxis.get_major_locator().set_params(integer=True)
    axes.grid(alpha=0.3)
    axes.legend()
    save(figure, name)
