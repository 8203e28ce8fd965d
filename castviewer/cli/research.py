"""The commands for the papers' methods: clustering a researcher's own images, and the priors."""

import sys
from pathlib import Path
from typing import Annotated

import typer

import castviewer
from castviewer.api import METHODS, Session, plain_errors, require_free_file, save_file, table
from castviewer.cli.terminal import ProjectFile, watched_job
from castviewer.cli.window import Models
from castviewer.errors import CastviewerError

_WITH_PRIORS = ("aidm", "aidm-paper")

app = typer.Typer()


@app.command()
def cluster(
    folder: Annotated[Path, typer.Argument(metavar="FOLDER", help="Images, or a subfolder for each set of images.")],
    method: Annotated[str, typer.Option(metavar="NAME", help=f"One of {', '.join(METHODS)}.")] = "cp-paper",
    clusters: Annotated[int | None, typer.Option(min=1, metavar="K", help="How many. By default, chosen.")] = None,
    labels: Annotated[Path | None, typer.Option(help="A CSV file with the columns item and label.")] = None,
    detect: Annotated[bool, typer.Option("--detect", help="Use each image's central face, not all of it.")] = False,
    models: Models = None,
    output: Annotated[Path | None, typer.Option(help="Write each item's cluster to this CSV file.")] = None,
) -> None:
    """Cluster your own images or image sets.

    With --labels this prints purity, NMI and B-cubed; with neither that nor --output, each item's cluster.
    """
    if output:
        if labels and output.resolve() == labels.resolve():
            raise CastviewerError(f"{labels.name} holds the labels: give --output another name.")
        require_free_file(output, ".csv", ())
    with watched_job() as job:
        result = castviewer.cluster_images(folder, method, clusters, labels, detect, models, job)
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


@app.command()
def priors(
    project: ProjectFile,
    deformation: Annotated[bool | None, typer.Option(help="Unlikely warps cost extra.")] = None,
    speed: Annotated[bool | None, typer.Option(help="Faces do not jump across the picture.")] = None,
    shot: Annotated[bool | None, typer.Option(help="A cut usually turns to somebody else.")] = None,
    robust: Annotated[bool | None, typer.Option(help="An occlusion counts less.")] = None,
    exemplars: Annotated[int | None, typer.Option(metavar="N", help="How many faces pruning keeps.")] = None,
    load: Annotated[Path | None, typer.Option("--import", help="Apply a file's prior, or add its landmarks.")] = None,
    learn: Annotated[bool, typer.Option("--learn", help="Apply the prior that the landmarks teach.")] = False,
    reset: Annotated[bool, typer.Option("--reset", help="Go back to the detector's default prior.")] = False,
    export_prior: Annotated[Path | None, typer.Option(help="Write the prior in use, as .json or .csv.")] = None,
    export_landmarks: Annotated[Path | None, typer.Option(help="Write the landmarks, as .json or .csv.")] = None,
) -> None:
    """Show, switch, import or export the priors of the method aidm-paper. aidm has the deformation prior alone."""
    if learn and reset:
        raise CastviewerError("Choose --learn or --reset, not both.")
    asked = {"deformation": deformation, "speed": speed, "shot": shot, "robust": robust, "exemplars": exemplars}
    with Session(project) as session:
        before = session.priors.switches, session.cast.history.head
        with session.changing():  # all of it or, after an error, none
            if changes := {name: value for name, value in asked.items() if value is not None}:
                session.priors.switch(**changes)
            imported = load and session.prior_files.load(load)
            if learn:
                session.priors.apply()
            if reset:
                session.priors.reset()
            if export_landmarks:
                session.prior_files.save_landmarks(export_landmarks)
            if export_prior:
                session.prior_files.save_prior(export_prior)
        if imported:
            print(imported)
        if session.method in _WITH_PRIORS and (session.priors.switches, session.cast.history.head) != before:
            with watched_job() as job:
                session.regroup(job)
        _describe(session)


def _describe(session: Session) -> None:
    from castviewer.methods.aidm import PARAMETER_NAMES  # loads numba

    state = session.priors
    for name, value in state.switches._asdict().items():
        if isinstance(value, bool):
            value = "on" if value else "off"
        print(f"{name:18}{value}")
    print(f"{'landmarks':18}{state.learn().labelled} faces")
    print(f"{'prior':18}{'applied' if state.applied else 'default'}, fitted to {state.in_use.faces} faces; its spread:")
    for name, spread in zip(PARAMETER_NAMES, state.in_use.spread, strict=True):
        print(f"  {name:18}{spread:.3f}")
    if session.method not in _WITH_PRIORS:
        print(f"These have no effect on the project's method, {session.method}: analyze it with --method aidm-paper.")
