"""Writing files so that a crash leaves the old one or the new one, never half of either."""

import errno
import os
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

MAKERS_MARK = "Made by timbertap"
"""Near the start of each report, annotated video and animation, so that a later run may replace it."""

_MARK_WITHIN_BYTES = 4096
_NO_ROOM = errno.ENOSPC, errno.EDQUOT, errno.EFBIG


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yields a hidden file to write, which takes the place of `path` if nothing goes wrong."""
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{path.name}.{os.getpid()}-{threading.get_native_id()}.partial")
    try:
        with errors_naming(path, hidden=partial):
            yield partial
            partial.replace(path)
    finally:
        with suppress(OSError):  # It was renamed, or its name is one that the system refuses.
            partial.unlink()


@contextmanager
def errors_naming(path: Path, hidden: Path) -> Iterator[None]:
    """The user knows nothing of a `hidden` file or folder, and a full disk names no file at all."""
    try:
        yield
    except OSError as error:
        if str(error.filename).startswith(str(hidden)) or (error.errno in _NO_ROOM and not error.filename):
            raise OSError(error.errno, error.strerror, str(path)) from error
        raise


def write_atomically(path: Path, data: bytes) -> None:
    with replacing(path) as partial:
        partial.write_bytes(data)


def is_ours_to_replace(path: Path) -> bool:
    if not path.exists():
        return True
    with path.open("rb") as file:
        start = file.read(_MARK_WITHIN_BYTES)
    return not start or MAKERS_MARK.encode() in start
