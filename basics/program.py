"""Names the program that made a recording, so that another version's decisions can be told from damage."""

import hashlib
from functools import cache
from importlib.metadata import version
from pathlib import Path

DECIDING_CODE = "bot/*.py", "perception/*.py", "perception/tracking/*.py", "policy/actor.py"


@cache
def program() -> str:
    """The release, and a digest of the code that turns sights into taps, which also changes between releases."""
    root = Path(__file__).parents[1]
    files = (file for pattern in DECIDING_CODE for file in sorted(root.glob(pattern), key=str))
    digest = hashlib.sha256("".join(file.read_text("utf-8") for file in files).encode())
    return f"{version('timbertap')}+{digest.hexdigest()[:8]}"
