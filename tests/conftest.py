import shutil
import signal
import subprocess
import sys
import tempfile
from pathlib import Path
from unittest import mock

import pytest
from adb_world import AdbWorld
from command import Command
from desktop import desktop
from hypothesis import settings
from needs import program, shared_path

from timbertap import weights
from timbertap.perception.detector import Detector
from timbertap.policy.actor import Actor

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")
# A shell starts background jobs deaf to Ctrl-C, and the commands that tests interrupt would inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)


# Windows gets the tests that need neither torch nor these, and some of its own.
LINUX_FIXTURES = {"display", "adb_world", "browser", "wheel", "unity_python"}
LINUX_FILES = "control/test_desktop.py", "perception/test_training.py", "policy/*", "test_layout.py", "test_privacy.py"
LINUX_FILES += "app/test_label_page.py", "app/test_report_page.py", "app/test_label_capture.py", "test_wine.py"
LINUX_FILES += ("bot/test_pacing.py",)  # Arithmetic alone, and long.
LONGEST_FILES = "test_android.py", "test_wine.py"
"""They start first, or one worker would be left with them at the end."""
collect_ignore_glob = LINUX_FILES if sys.platform == "win32" else ["control/test_win32.py"]


def pytest_collection_modifyitems(items):
    needy = [item for item in items if LINUX_FIXTURES & set(item.fixturenames) or item.get_closest_marker("torch")]
    for item in needy:
        item.add_marker(pytest.mark.slow)
    items.sort(key=lambda item: item.path.name not in LONGEST_FILES)
    if sys.platform == "win32":
        items[:] = [item for item in items if item not in needy and not item.get_closest_marker("linux")]


@pytest.fixture(autouse=True)
def private_home(tmp_path_factory, monkeypatch):
    """No test sees the user's display or scrcpy, or writes to their folders."""
    home = tmp_path_factory.mktemp("home")
    for name in ("XDG_CACHE_HOME", "XDG_STATE_HOME", "WIN_PD_OVERRIDE_LOCAL_APPDATA"):
        monkeypatch.setenv(name, str(home))
    for name in ("DISPLAY", "WAYLAND_DISPLAY", "XDG_SESSION_TYPE", "SCRCPY_SERVER_PATH"):
        monkeypatch.delenv(name, raising=False)
    return home


@pytest.fixture(scope="session", autouse=True)
def whole_recordings():
    """On the virtual clock a game outruns any disk, and which pictures were left out would be down to chance."""
    with mock.patch("timbertap.app.replay.recorder.MOST_WAITING_PICTURES", float("inf")):
        yield


@pytest.fixture(scope="session")
def detector():
    return Detector(weights.DETECTOR)


@pytest.fixture(scope="session")
def actor():
    return Actor.load(weights.POLICY)


@pytest.fixture(scope="session")
def frames():
    return shared_path("TIMBERTAP_FRAMES")


@pytest.fixture(scope="session")
def label_exports():
    return shared_path("TIMBERTAP_LABEL_EXPORTS")


@pytest.fixture(scope="session")
def label_cases(label_exports):
    return label_exports.with_name("label-cases")


@pytest.fixture(scope="session")
def unity_python():
    return shared_path("TIMBERTAP_UNITY_PYTHON")


@pytest.fixture(scope="session")
def wheel(tmp_path_factory):
    """Built from a copy, since a build leaves folders behind and packs what an earlier one left."""
    folder = tmp_path_factory.mktemp("wheel")
    leftovers = shutil.ignore_patterns(".*", "build", "dist", "runs", "*.egg-info", "__pycache__", "tests", "docs")
    shutil.copytree(Path(__file__).parent.parent, folder / "source", ignore=leftovers)
    build = [sys.executable, "-m", "build", "--wheel", "--no-isolation", "--outdir", folder, folder / "source"]
    subprocess.run(build, check=True, capture_output=True)
    return next(folder.glob("*.whl"))


@pytest.fixture
def timbertap():
    with Command() as command:
        yield command


@pytest.fixture
def display(private_home):
    for name in ("Xvfb", "openbox", "xdotool"):
        program(name)
    with desktop():
        yield


@pytest.fixture(scope="session")
def adb_world():
    program("adb")
    with tempfile.TemporaryDirectory() as folder:  # Short, as a socket's path must be.
        world = AdbWorld(shared_path("TIMBERTAP_WITH_ADBD"), Path(folder))
        yield world
        world.close()


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import sync_playwright

    offline = ["--disable-background-networking", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"]
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program("chromium"), args=offline)


@pytest.fixture
def page(browser):
    page, errors = browser.new_page(viewport={"width": 1400, "height": 900}), []
    page.on("pageerror", lambda error: errors.append(error))
    yield page
    page.close()
    assert not errors
