"""Runs the tests that need neither torch nor X11 with a Windows Python, on an installed wheel, under Wine."""

import os
import re
import shutil
import subprocess
import tomllib
from pathlib import Path

import pytest
from needs import shared_path

ROOT = Path(__file__).parent.parent
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
PYTHON = (ROOT / ".python-version").read_text().strip()
WINDOWS_TOOLS = ["pytest", "pytest-timeout", "pytest-xdist", "hypothesis"]
WINDOWS_TOOLS += [name for name in PROJECT["optional-dependencies"]["train"] if not name.startswith(("torch", "ultra"))]


@pytest.mark.slow
@pytest.mark.timeout(700)
def test_under_wine(wheel, tmp_path):
    cache = Path(os.environ.get("TIMBERTAP_WINDOWS_CACHE") or tmp_path / "windows")
    environment = {
        name: value for name, value in os.environ.items() if not name.startswith(("PYTEST", "PYTHON", "XDG"))
    }

    def run(*command):
        pipes = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
        done = subprocess.run(command, cwd=tmp_path, env=environment, text=True, **pipes)
        print(done.stdout)
        assert done.returncode == 0
        return done.stdout

    shared_path("TIMBERTAP_WITH_WINDOWS")
    with_windows = ROOT / "tests/rigs/with-windows", cache, wheel
    run(*with_windows, "wine", "python", "-V")
    platform = "--python-platform", "windows", "--python-version", PYTHON, "--target", cache / "venv/Lib/site-packages"
    run(cache / "uv/bin/uv", "-q", "pip", "install", *platform, *WINDOWS_TOOLS)
    # A copy, so that the wheel is what gets imported.
    for name in ("tests", "docs"):
        shutil.copytree(ROOT / name, tmp_path / name)
    shutil.copy(ROOT / "pyproject.toml", tmp_path)
    said = run(*with_windows, "wine", "python", "-m", "pytest", "-n0", "-q", "--tb=short", "--durations=8")
    assert int(re.search(r"(\d+) passed", said)[1]) > 100
