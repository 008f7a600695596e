"""Runs the tests that need neither torch nor X11 with a Windows Python, on an installed wheel, under Wine."""

import os
import re
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest
from needs import shared_path

ROOT = Path(__file__).parent.parent
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
WINDOWS_TOOLS = ["pytest", "pytest-timeout", "pytest-xdist", "hypothesis"]
WINDOWS_TOOLS += [name for name in PROJECT["optional-dependencies"]["train"] if not name.startswith(("torch", "ultra"))]


@pytest.mark.slow
@pytest.mark.timeout(700)
def test_under_wine(wheel, tmp_path):
    with_windows = shared_path("TIMBERTAP_WITH_WINDOWS")
    cache = Path(os.environ.get("TIMBERTAP_WINDOWS_CACHE") or tmp_path / "windows")
    subprocess.run([with_windows, cache, wheel, "true"], check=True, capture_output=True)
    platform = "--python-platform", "windows", "--python-version", "3.12", "--target", cache / "venv/Lib/site-packages"
    subprocess.run([cache / "uv/bin/uv", "-q", "pip", "install", *platform, *WINDOWS_TOOLS], check=True)
    # A copy, so that the wheel is what gets imported.
    for name in ("tests", "docs"):
        shutil.copytree(ROOT / name, tmp_path / name)
    shutil.copy(ROOT / "pyproject.toml", tmp_path)
    environment = {name: value for name, value in os.environ.items() if not name.startswith(("PYTEST", "PYTHON"))}
    command = [with_windows, cache, wheel, "wine", "python", "-m", "pytest", "-n0", "-q", "--tb=short", "--durations=8"]
    done = subprocess.run(
        command, cwd=tmp_path, env=environment, stdin=subprocess.DEVNULL, capture_output=True, text=True
    )
    sys.stdout.write(done.stdout + done.stderr)
    assert done.returncode == 0
    assert int(re.search(r"(\d+) passed", done.stdout)[1]) > 100
