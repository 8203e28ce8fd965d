"""The command for the priors of affine invariant clustering."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from castviewer.cli.options import ProjectFile
from castviewer.cli.terminal import watched_job
from castviewer.errors import CastviewerError

if TYPE_CHECKING:
    from castviewer.api import Session

app = typer.Typer()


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
    """Show, switch, import or export the priors of the method aidm."""
    from castviewer.api import Session

    if learn and reset:
        raise CastviewerError("Choose --learn or --reset, not both.")
    asked = {"deformation": deformation, "speed": speed, "shot": shot, "robust": robust, "exemplars": exemplars}
    with Session(project) as session:
        before = session.priors.switches, session.cast.history.head
        with session.project.changing():  # all of it or, after an error, none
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
        if session.method == "aidm" and (session.priors.switches, session.cast.history.head) != before:
            with watched_job() as job:
                session.regroup(job)
        _describe(session)


def _describe(session: Session) -> None:
    from castviewer.methods.aidm import PARAMETER_NAMES

    state = session.priors
    for name, value in state.switches._asdict().items():
        print(f"{name:18}{('off', 'on')[value] if isinstance(value, bool) else value}")
    print(f"{'landmarks':18}{state.learn().labelled} faces")
    print(f"{'prior':18}{'applied' if state.applied else 'default'}, fitted to {state.in_use.faces} faces; its spread:")
    for name, spread in zip(PARAMETER_NAMES, state.in_use.spread, strict=True):
        print(f"  {name:18}{spread:.3f}")
    if session.method != "aidm":
        print(f"These have no effect on the project's method, {session.method}: analyze it with --method aidm.")
