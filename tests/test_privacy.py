"""Each command, with an empty home and no network, contacts nobody and leaves only what the docs name.

strace sees the system calls, so native libraries and child processes count too.
"""

import os
import re
import subprocess
import tempfile
from pathlib import Path

import pytest
from command import PROGRAM
from needs import program

SAMPLES = Path(__file__).with_name("samples")
DOCUMENTED = re.compile(r"\.cache/(timbertap|matplotlib)/|\.local/state/timbertap/|\.android/adb|tmp/adb\.\d+\.log")
ADDRESS = re.compile(r'sin6?_port=htons\((\d+)\).*?"([\da-f.:]+)"')
DNS = "53"

COMMANDS = {
    "play": f"""
        $T demo --seconds 1 --record run
        $T replay run {SAMPLES}/dataset-1 --report a.html --video a.mp4
        $T game --size 360x640 & game=$!
        xdotool search --sync --onlyvisible --pid $game
        $T play --seconds 1
        kill $game
        $T doctor --screen --region 0,0,50,50 || test $? = 1
    """,
    "android": "$T doctor --adb || test $? = 1",
    "label": f"""
        $T label add {SAMPLES}/dataset-1/images --into frames
        $T label check frames
        $T label export {SAMPLES}/dataset-1 --format yolo --out exported
        $T label import exported --into imported
        timeout -s INT 3 $T label serve frames || test $? = 124
    """,
    "train": """
        $T train detector --out detector --steps 1
        $T train policy --game hungrycat --algo a3c --steps 5000 --out cat
        $T cat --policy cat/policy.safetensors --seconds 0.2 --animation cat.gif
    """,
}


@pytest.fixture
def home():
    """With a short path, since multiprocessing puts a socket under it, and a socket's path ends at 108 bytes."""
    with tempfile.TemporaryDirectory() as folder:
        yield Path(folder)


@pytest.mark.parametrize("name", COMMANDS)
def test_a_command_keeps_to_itself(display, home, tmp_path, name):
    work, trace = tmp_path / "work", tmp_path / "trace"
    (home / "tmp").mkdir()
    work.mkdir()
    # Nothing else, since libraries keep quiet where they see signs of CI or pytest.
    environment = {name: os.environ[name] for name in ("PATH", "DISPLAY", "PYTHONPATH") if name in os.environ}
    environment |= {
        "HOME": home,
        "TMPDIR": home / "tmp",
        "T": PROGRAM,
        "BROWSER": "true",
        "SDL_FRAMEBUFFER_ACCELERATION": "0",
    }
    watching = [program("strace"), "-f", "--seccomp-bpf", "-o", trace, "-e", "trace=connect,sendto,sendmsg,sendmmsg"]
    # If the test is cut short, strace is killed, and all the rest must go with it.
    isolated = [
        "setpriv",
        "--pdeathsig",
        "KILL",
        "unshare",
        "--map-root-user",
        "--net",
        "--pid",
        "--fork",
        "--kill-child",
    ]
    script = ["sh", "-ec", f"ip link set lo up\n{COMMANDS[name]}"]
    done = subprocess.run([*watching, *isolated, *script], cwd=work, env=environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    contacted = set(ADDRESS.findall(trace.read_text()))
    # Looking for emulators, and for X11 by TCP, stays on this computer.
    assert {(port, host) for port, host in contacted if port == DNS or host not in ("127.0.0.1", "::1")} == set()
    assert bool(contacted) == (name in ("play", "android"))
    left = [path.relative_to(home).as_posix() for path in home.rglob("*") if path.is_file()]
    assert [path for path in left if not DOCUMENTED.match(path)] == []
