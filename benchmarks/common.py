"""What the benchmarks share. Importing it puts the tests' stand-ins within reach."""

import json
import os
import subprocess
import sys
import time
from pathlib import Path
from typing import Any, NamedTuple

ROOT = Path(__file__).parent.parent
PICTURES = ROOT / "docs" / "pictures"
PROGRAM = Path(sys.executable).with_name("timbertap")
sys.path.append(str(ROOT / "tests" / "rigs"))
os.environ["PYGAME_HIDE_SUPPORT_PROMPT"] = "1"


class Timed(NamedTuple):
    seconds: float
    peak_mb: float
    out: str

    @property
    def last_line(self) -> dict[str, Any]:
        return json.loads(self.out.splitlines()[-1])


def timbertap(*arguments: object) -> Timed:
    # Through a small parent, since a child's peak memory starts at that of the process that forked it.
    parent = "import resource as r, subprocess as s, sys; s.run(sys.argv[1:], check=True); print(r.getrusage(-1)[2])"
    started_s = time.perf_counter()
    done = subprocess.run(
        [sys.executable, "-Sc", parent, PROGRAM, *map(str, arguments)], capture_output=True, text=True
    )
    if done.returncode:
        sys.exit(done.stderr)
    *lines, peak_kb = done.stdout.splitlines()
    return Timed(time.perf_counter() - started_s, int(peak_kb) / 1024, "\n".join(lines))


def row(*cells: object) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def heading(*cells: object) -> None:
    print()
    row(*cells)
    print("|---" * len(cells) + "|")


def choose_parts(parts: dict[str, Any]) -> None:
    """Run those named on the command line, or all."""
    for name in sys.argv[1:] or parts:
        parts[name]()
