"""The public functions and classes of methods/ have numpydoc that matches their signatures."""

import inspect
import pkgutil
import re
from importlib import import_module

import numpy as np
import pytest

from castviewer import methods

# `kernels` is the package's own plumbing, and holds nothing of the papers.
MODULES = [name for _, name, _ in pkgutil.walk_packages(methods.__path__, "castviewer.methods.")]
MODULES = [name for name in MODULES if not re.search(r"\._|\.kernels$", name)]


def public(namespace):
    """What the module defines or, for a package, exports; with each class's own members."""
    for name, value in vars(namespace).items():
        for inner in ("py_func", "fget", "func", "__func__"):  # of a kernel, a property or a class method
            value = getattr(value, inner, value)
        if name.startswith("_") or not (inspect.isfunction(value) or inspect.isclass(value)):
            continue
        if value.__module__.startswith(namespace.__name__ if inspect.ismodule(namespace) else namespace.__module__):
            yield value
            if inspect.isclass(value):
                yield from public(value)


PUBLIC = {f"{each.__module__}.{each.__qualname__}": each for name in MODULES for each in public(import_module(name))}


def section(docstring, title):
    """The section's entries, without their descriptions."""
    found = re.search(rf"^{title}\n-+\n(.*?)(\n\n|\Z)", docstring, re.MULTILINE | re.DOTALL)
    return re.findall(r"^\S.*", found[1], re.MULTILINE) if found else []


def test_the_exports_of_private_modules_are_checked_too():
    assert {"aidm._warps.warp_image", "aidm.solver.align_pairs", "aidm.distances.FaceDistances.scale"} <= {
        name.removeprefix("castviewer.methods.") for name in PUBLIC
    }


@pytest.mark.parametrize("name", PUBLIC)
def test_parameters_and_array_shapes_are_documented(name):
    """A record's fields are described where they are declared."""
    value = PUBLIC[name]
    assert value.__doc__ and not value.__doc__.startswith(f"{value.__name__}(")  # which a record has by default
    docstring = inspect.cleandoc(value.__doc__)
    if inspect.isclass(value):
        if "def __init__" not in inspect.getsource(value):
            return
        value = value.__init__
    signature = inspect.signature(value)
    parameters = set(signature.parameters) - {"self", "cls"}
    entries = section(docstring, "Parameters")
    assert {each for entry in entries for each in entry.partition(" : ")[0].split(", ")} == parameters
    assert all("shape" in entry for entry in entries if re.search("array_like|ndarray", entry))
    if parameters and signature.return_annotation is np.ndarray:
        assert "shape" in "".join(section(docstring, "Returns"))
