"""What the frozen app needs that PyInstaller cannot find by following import statements."""

from importlib.metadata import distribution
from importlib.util import find_spec
from pathlib import Path

ROOT = Path(__file__).parent.parent

BORROWED = {"qtawesome": ["fonts/phosphor*"]}
"""Files that castviewer reads from other packages' folders."""

NEVER_IMPORTED = ("qtawesome",)
"""Their code is left out, but for the `__init__.py` by which `find_spec` finds the folder."""

LEFT_OUT = (
    *NEVER_IMPORTED,
    *("dask", "distributed"),  # a cluster's workers and its client must share one Python installation
    *("IPython", "OpenGL", "pandas", "tkinter", "matplotlib.pyplot"),  # libraries' optional imports
    *("hypothesis", "mypy", "onnx", "pytest", "setuptools", "skimage"),
    *("PySide6.QtTest", "PySide6.QtUiTools"),
)


def own_modules() -> dict[str, Path]:
    """All of them, since workspaces, methods and export formats are imported by name."""
    files = sorted((ROOT / "castviewer").rglob("*.py"))
    return {".".join(file.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__"): file for file in files}


def hidden_imports() -> list[str]:
    return list(own_modules())


def kernel_modules() -> list[str]:
    """These go in as source files: numba names its cache after their paths."""
    return [name for name, file in own_modules().items() if b"@kernel" in file.read_bytes()]


def data_files() -> list[tuple[str, str]]:
    """Each file or folder, and the folder that it goes to."""
    metadata = next(file for file in distribution("castviewer").files or () if file.name == "METADATA")
    files = [
        (str(ROOT / "resources"), "castviewer/_resources"),
        (str(ROOT / "castviewer/export/templates"), "castviewer/export/templates"),
        (str(metadata.locate()), metadata.parent.name),
    ]
    for package, patterns in BORROWED.items():
        spec = find_spec(package)
        assert spec and spec.origin
        folder = Path(spec.origin).parent
        for pattern in [*patterns, "__init__.py"] if package in NEVER_IMPORTED else patterns:
            files.append((str(folder / pattern), str(Path(package, pattern).parent)))
    return files
