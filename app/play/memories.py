"""Keeps the bot's memories between runs, for each way of reaching a game. The files are safe to delete."""

import hashlib
import json
from contextlib import suppress
from pathlib import Path

from ...basics.files import write_atomically
from ...basics.folders import cache_folder
from ...bot.memory import Memory, memories_of

GAMES_KEPT = 20


def load_memories(rig_name: str) -> list[Memory]:
    with suppress(OSError, ValueError, TypeError):
        return memories_of(json.loads(_path(rig_name).read_bytes()))
    return []


def save_memories(rig_name: str, memories: list[Memory]) -> None:
    with suppress(OSError):  # A cache is not worth a failure.
        write_atomically(_path(rig_name), json.dumps(memories[:GAMES_KEPT]).encode())


def _path(rig_name: str) -> Path:
    return cache_folder() / "timing-1" / f"{hashlib.sha256(rig_name.encode()).hexdigest()[:12]}.json"
