"""A two-hour film: growth, memory, size and regrouping."""

from benchmarks.speed import inputs
from benchmarks.speed.timing import SETTINGS, analyze, command, show
from castviewer.people.cache import erase_cache


def measure() -> None:
    project = inputs.LONG_PROJECT
    film, short = inputs.two_hours(), analyze(inputs.twelve_minutes())
    project.unlink(missing_ok=True)
    scan = command("analyze", film, "--project", project, "--models", SETTINGS["sface"])
    show("two hours", scan.seconds, "a tenth of it", short.seconds, 11)
    show("its memory, MB", scan.megabytes, "the limit", 700, 1)
    show("its project, MB", project.stat().st_size / 1e6, "the limit", 200, 1)
    erase_cache(project)
    for method, target in (("aidm", 1), ("cp", 1), ("auto", 0.1), ("aidm", 0.1), ("cp", 0.1), ("auto", None)):
        cost = command("analyze", "--project", project, "--method", method, "--models", SETTINGS["sface"])
        if target:
            show(
                f"regroup by `{method}`{', first use' * (target == 1)}", cost.seconds, "its scan", scan.seconds, target
            )
            show("its memory, MB", cost.megabytes, "the limit", 1000, 1)
