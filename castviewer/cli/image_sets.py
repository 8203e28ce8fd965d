"""The command that clusters a researcher's own images."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from castviewer.cli.options import Models
from castviewer.cli.terminal import watched_job
from castviewer.errors import CastviewerError
from castviewer.people.methods import METHODS

app = typer.Typer()


@app.command()
def cluster(
    folder: Annotated[Path, typer.Argument(metavar="FOLDER", help="Images, or a subfolder for each set of images.")],
    method: Annotated[str, typer.Option(metavar="|".join(METHODS), help="How to compare and group them.")] = "cp",
    clusters: Annotated[int | None, typer.Option(min=1, metavar="K", help="How many. By default, chosen.")] = None,
    labels: Annotated[Path | None, typer.Option(help="A CSV file with the columns item and label.")] = None,
    detect: Annotated[bool, typer.Option("--detect", help="Use each image's central face, not all of it.")] = False,
    models: Models = None,
    output: Annotated[Path | None, typer.Option(help="Write each item's cluster to this CSV file.")] = None,
) -> None:
    """Cluster your own images or image sets.

    With --labels this prints purity, NMI and B-cubed; with neither that nor --output, each item's cluster.
    """
    from castviewer.api import cluster_images
    from castviewer.export.csv_table import table
    from castviewer.export.saving import plain_errors, require_free_file, save_file

    if output:
        if labels and output.resolve() == labels.resolve():
            raise CastviewerError(f"{labels.name} holds the labels: give --output another name.")
        require_free_file(output, ".csv", ())
    with watched_job() as job:
        result = cluster_images(folder, method, clusters, labels, detect, models, job)
    header = ("item", "cluster", "confidence")
    rows = [(item, number, round(result.confidence[item], 3)) for item, number in result.clusters.items()]
    if not (output or labels):
        sys.stdout.buffer.write(table(header, rows, "utf-8"))
        return
    print(f"{len(rows)} items in {max(result.clusters.values())} clusters")
    if scores := result.scores:
        precision, recall, f = scores.b_cubed
        print(f"labelled  {scores.items}\npurity    {scores.purity:.3f}\nNMI       {scores.nmi:.3f}")
        print(f"B-cubed   precision {precision:.3f}, recall {recall:.3f}, F {f:.3f}")
    if output:
        with plain_errors(output):
            save_file(output, table(header, rows))
