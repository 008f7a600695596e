"""Where timbertap keeps its own files."""

from contextlib import suppress
from pathlib import Path

import platformdirs

_NAME = "timbertap"


def cache_folder() -> Path:
    """Safe to delete."""
    _migrate()
    return platformdirs.user_cache_path(_NAME, appauthor=False)


def state_folder() -> Path:
    _migrate()
    return platformdirs.user_state_path(_NAME, appauthor=False)


def _migrate() -> None:
    """On Windows, release 0.1.0 kept both in `timbertap\\timbertap`. What cannot be moved stays there."""
    old, new = platformdirs.user_state_path(_NAME), platformdirs.user_state_path(_NAME, appauthor=False)
    if old != new and old.is_dir():
        with suppress(OSError):
            for entry in old.iterdir():
                if not (new / entry.name).exists():
                    entry.rename(new / entry.name)
            old.rmdir()
