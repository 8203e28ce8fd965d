"""The licence notices of whatever a build took in."""

import re
import shutil
import subprocess
import sys
import sysconfig
from collections.abc import Iterable
from importlib.metadata import Distribution, distribution, distributions
from pathlib import Path

_HERE = Path(__file__).parent
_NOTICE = re.compile(r"licen[cs]e|copying|notice|authors", re.IGNORECASE)
_CODE = {".py", ".pyc", ".pyi"}


def write_notices(sources: Iterable[str], folder: Path) -> None:
    """Fill `folder`, given the path that each bundled file came from."""
    bundled = {Path(source) for source in sources}
    shutil.rmtree(folder, ignore_errors=True)
    shutil.copytree(_HERE / "licences", folder)
    libraries = {each.name: each for each in distributions() if bundled & {Path(f.locate()) for f in each.files or ()}}
    libraries |= {name: distribution(name) for name in ("castviewer", "pyinstaller")}  # the second gives the launcher
    lines = [_add_library(libraries[name], folder) for name in sorted(libraries, key=str.lower)]
    lines += [_add_python(folder), *_add_system_libraries(bundled, folder)]
    with (folder / "README.txt").open("a", encoding="utf-8") as summary:
        summary.writelines(f"{line}\n" for line in lines)


def _add_library(library: Distribution, folder: Path) -> str:
    for file in library.files or ():
        if _NOTICE.search(str(file)) and file.suffix not in _CODE and ".." not in file.parts:
            _copy(Path(file.locate()), folder / library.name / file)
    metadata = library.metadata
    classified = [line.split(" :: ")[-1] for line in metadata.get_all("Classifier", []) if line.startswith("License")]
    licence = metadata.get("License-Expression") or ", ".join(classified) or metadata.get("License") or "see its folder"
    return f"{library.name} {library.version}: {licence.splitlines()[0]}"


def _add_python(folder: Path) -> str:
    home = sys.base_prefix if sys.platform == "win32" else sysconfig.get_path("stdlib")
    _copy(Path(home, "LICENSE.txt"), folder / "Python/LICENSE.txt")
    return f"Python {sys.version.split()[0]}: PSF-2.0"


def _add_system_libraries(bundled: set[Path], folder: Path) -> list[str]:
    names = sorted(
        {path.resolve().name for path in bundled if path.is_relative_to("/lib") or path.match("/usr/lib/*/*.so*")}
    )
    if not names or not shutil.which("dpkg-query"):
        return [f"{name}: from the system that built this app, whose notice applies" for name in names]
    search = ["dpkg-query", "--search", *(f"*/{name}" for name in names)]
    owners = subprocess.run(search, capture_output=True, text=True, check=True).stdout.splitlines()
    packages = sorted({line.partition(":")[0] for line in owners if not line.startswith("diversion")})
    for package in packages:
        _copy(Path("/usr/share/doc", package, "copyright"), folder / "system" / f"{package}.txt")
    shutil.copytree("/usr/share/common-licenses", folder / "system/common-licenses")  # which those notices cite
    return [f"{package}: see system/{package}.txt" for package in packages]


def _copy(source: Path, target: Path) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    shutil.copyfile(source, target)
