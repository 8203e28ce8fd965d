"""The command line of a benchmark that has several parts."""

import argparse
from collections.abc import Callable, Mapping


def run_parts(parts: Mapping[str, Callable[[], object]], description: str | None) -> None:
    """Run those named on the command line, or all."""
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"{', '.join(parts)}; all by default")
    chosen = parser.parse_args().parts or list(parts)
    if unknown := set(chosen) - set(parts):
        parser.error(f"no part is called {', '.join(unknown)}; choose from {', '.join(parts)}")
    for name in chosen:
        print(f"\n## {name}", flush=True)
        parts[name]()
