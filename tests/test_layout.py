import ast
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
MAY_IMPORT = {
    "basics": set(),
    "weights": set(),
    "perception": {"basics"},
    "control": {"basics"},
    "policy": {"basics"},
    "games": {"basics"},
    "datasets": {"basics", "games", "perception"},
    "bot": {"basics", "perception"},
    "app": {"basics", "bot", "weights", "perception", "control", "policy", "games", "datasets"},
}


@pytest.mark.parametrize("package", MAY_IMPORT)
def test_a_package_imports_only_what_it_may(package):
    imported = set()
    for path in (ROOT / package).rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text())):
            if isinstance(node, ast.ImportFrom) and node.level == len(path.relative_to(ROOT).parts):
                imported |= {node.module.split(".")[0]} if node.module else {alias.name for alias in node.names}
    assert imported <= MAY_IMPORT[package]
    assert imported or not MAY_IMPORT[package]


def test_the_wheel_lists_every_folder_and_every_kind_of_data():
    setup = tomllib.loads((ROOT / "pyproject.toml").read_text())["tool"]["setuptools"]
    files = [path for package in MAY_IMPORT for path in (ROOT / package).rglob("*.*") if path.suffix != ".pyc"]
    for path in files:
        package = ".".join(("timbertap", *path.relative_to(ROOT).parent.parts))
        assert package in setup["packages"]
        assert path.suffix == ".py" or f"*{path.suffix}" in setup["package-data"][package], path


def test_play_needs_nothing_from_the_train_extra():
    modules = "timbertap.app.cli, timbertap.app.play.demo, timbertap.app.play.doctor, timbertap.app.replay.outputs"
    script = f"import sys, {modules}; print(*sys.modules)"
    loaded = set(subprocess.check_output([sys.executable, "-c", script], text=True).split())
    assert "onnxruntime" in loaded
    assert not loaded & {"torch", "ultralytics", "gymnasium", "supervision", "flask", "matplotlib"}
