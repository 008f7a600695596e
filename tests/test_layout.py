import ast
import subprocess
import sys
import tomllib
from graphlib import TopologicalSorter
from importlib.util import resolve_name
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
MAY_IMPORT = {
    "basics": (),
    "weights": (),
    "perception": ("basics", "weights"),
    "control": ("basics",),
    "policy": ("basics",),
    "games": ("basics",),
    "datasets": ("basics", "games", "perception"),
    "bot": ("basics", "perception", "control.rig"),
    "app": ("basics", "bot", "weights", "perception", "control", "policy", "games", "datasets"),
}
BOTS_LIBRARIES = {"collections", "dataclasses", "enum", "itertools", "math", "numpy", "statistics", "time", "typing"}
"""None reaches a device, a file or the terminal."""


def imports_of(source, module):
    """Full names, however they were written and wherever in the file."""
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            origin = resolve_name("." * node.level + (node.module or ""), module.rpartition(".")[0])
            yield from (f"{origin}.{alias.name}" for alias in node.names)


def modules_of(package):
    for path in (ROOT / package).rglob("*.py"):
        module = ".".join(("timbertap", *path.relative_to(ROOT).with_suffix("").parts))
        yield module, set(imports_of(path.read_text(), module))


def forbidden(package, names):
    allowed = tuple(f"timbertap.{each}." for each in (package, *MAY_IMPORT[package]))
    return {name for name in names if name.startswith("timbertap") and not f"{name}.".startswith(allowed)}


@pytest.mark.parametrize("package", MAY_IMPORT)
def test_a_package_imports_only_what_it_may(package):
    assert forbidden(package, set().union(*dict(modules_of(package)).values())) == set()


@pytest.mark.parametrize(
    "line",
    ["import timbertap.app", "from timbertap.app import cli", "from timbertap import app", "from ..app import cli"],
)
def test_every_way_to_write_an_import_is_seen(line):
    assert forbidden("basics", imports_of(line, "timbertap.basics.files"))


def test_the_bot_knows_no_device_file_or_terminal():
    names = set().union(*dict(modules_of("bot")).values())
    assert {name.partition(".")[0] for name in names} <= BOTS_LIBRARIES | {"timbertap"}
    assert not [name for name in names if name.startswith(("timbertap.basics.files", "timbertap.basics.folders"))]


def test_no_imports_go_in_a_circle():
    modules = dict(each for package in MAY_IMPORT for each in modules_of(package))
    needs = {
        module: {name if name in modules else name.rpartition(".")[0] for name in names}
        for module, names in modules.items()
    }
    assert len(list(TopologicalSorter(needs).static_order())) > len(modules)


def test_the_wheel_lists_every_folder_and_every_kind_of_data():
    setup = tomllib.loads((ROOT / "pyproject.toml").read_text())["tool"]["setuptools"]
    files = [path for package in MAY_IMPORT for path in (ROOT / package).rglob("*.*") if path.suffix != ".pyc"]
    for path in files:
        package = ".".join(("timbertap", *path.relative_to(ROOT).parent.parts))
        assert package in setup["packages"]
        assert path.suffix == ".py" or f"*{path.suffix}" in setup["package-data"][package], path


@pytest.mark.slow
def test_play_needs_nothing_from_the_train_extra():
    modules = "timbertap.app.cli, timbertap.app.play.demo, timbertap.app.play.doctor, timbertap.app.replay.outputs"
    script = f"import sys, {modules}; print(*sys.modules)"
    loaded = set(subprocess.check_output([sys.executable, "-c", script], text=True).split())
    assert "onnxruntime" in loaded
    assert not loaded & {"torch", "ultralytics", "gymnasium", "supervision", "flask", "matplotlib"}
