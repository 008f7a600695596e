"""A Java program of ours that runs on the device for as long as its stream is open."""

import secrets
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from .link import Device, Stream, first_words, push, run

_LOG_KEPT = 4096


@contextmanager
def pushed(device: Device, jar: bytes, main_class: str) -> Iterator[str]:
    """Yields the command that starts it. A program that has started needs its file no more, so none is left behind."""
    path = f"/data/local/tmp/timbertap-{secrets.token_hex(4)}.jar"
    try:
        push(device, jar, path)
        # By `exec`, the hang-up that adbd sends when the stream closes reaches the program, and ends it.
        yield f"export CLASSPATH={path}; exec app_process / {main_class}"
    finally:
        run(device, "rm -f /data/local/tmp/timbertap-*.jar")  # Also one that a dropped link left.


class Log:
    """Keeps reading what a program prints, which would otherwise block it."""

    def __init__(self, program: Stream) -> None:
        self.text = ""
        self._thread = threading.Thread(target=self._read, args=(program,), name="adb-log", daemon=True)
        self._thread.start()

    @property
    def has_ended(self) -> bool:
        return not self._thread.is_alive()

    @property
    def last_words(self) -> str:
        return first_words(self.text[-200:].encode())

    def _read(self, program: Stream) -> None:
        with suppress(OSError):
            program.settimeout(None)
            while part := program.recv(_LOG_KEPT):
                self.text = self.text[-_LOG_KEPT:] + part.decode(errors="replace")
