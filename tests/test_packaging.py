"""What an install or the frozen app carries stays in step with the code."""

import ast
import re
import runpy
import sys
import tomllib
from importlib.metadata import packages_distributions
from pathlib import Path
from types import SimpleNamespace

import pytest

ROOT = Path(__file__).parent.parent


@pytest.fixture(scope="module")
def contents():
    return SimpleNamespace(**runpy.run_path(ROOT / "packaging/contents.py"))


@pytest.fixture(scope="module")
def nodes(contents):
    return [node for file in contents.own_modules().values() for node in ast.walk(ast.parse(file.read_bytes()))]


@pytest.fixture(scope="module")
def imported(nodes):
    modules = {alias.name for node in nodes if isinstance(node, ast.Import) for alias in node.names}
    modules |= {node.module for node in nodes if isinstance(node, ast.ImportFrom)}
    return {module.partition(".")[0] for module in modules} - sys.stdlib_module_names - {"castviewer"}


def library_name(requirement):
    return re.match(r"[\w-]+", requirement)[0].lower().replace("_", "-")


def test_the_declared_libraries_are_the_ones_in_use(contents, imported):
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    declared = set(map(library_name, project["dependencies"] + project["optional-dependencies"]["cluster"]))
    owners = packages_distributions()
    used = imported - {"shiboken6"} | set(contents.BORROWED)  # PySide6 pins its own shiboken6
    providers = {module: set(map(library_name, owners[module])) & declared for module in used}
    assert [module for module, libraries in providers.items() if not libraries] == []
    assert set().union(*providers.values()) == declared


def test_the_app_leaves_out_no_import_but_dask(contents, imported):
    assert imported & set(contents.LEFT_OUT) == {"distributed"}


def test_the_app_carries_the_files_read_from_other_packages(contents, nodes):
    calls = [node for node in nodes if isinstance(node, ast.Call) and getattr(node.func, "id", "") == "find_spec"]
    assert {call.args[0].value for call in calls if isinstance(call.args[0], ast.Constant)} <= set(contents.BORROWED)
    for source, _ in contents.data_files():
        assert list(Path(source).parent.glob(Path(source).name)), source
