"""What `doctor` finds: shown as it goes, and kept in one text file that is safe to send to a stranger."""

import platform
import re
from collections.abc import Iterator
from contextlib import suppress
from importlib import metadata
from pathlib import Path

from ...basics.files import write_atomically
from ..terminal import results

_PATH = re.compile(r"(?:\b[A-Za-z]:[\\/]|\\\\|(?<![\w/:])/(?=\w))[^\n]*[\\/]")
"""From a root to the line's last slash, since a folder's name may hold spaces."""

_TITLES = re.compile(r"(?<=Several windows match ).*(?=: give)")
_EMULATOR = re.compile(r"emulator-\d+|127\.0\.0\.1:\d+")


class Findings:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._lines = [platform.platform(), f"Python {platform.python_version()}", ", ".join(_versions()), ""]
        self._serials: dict[str, str] = {}

    def say(self, line: str) -> None:
        results.print(line)
        self._lines.append(line)

    def hide_serial(self, name: str, alias: str) -> None:
        """A phone's serial or address tells whose it is. An emulator's port tells only which emulator."""
        if not _EMULATOR.fullmatch(name):
            self._serials[name] = alias

    def save(self) -> Path:
        text = _TITLES.sub("the title", _PATH.sub("", "\n".join(self._lines)))
        for name, alias in self._serials.items():
            text = text.replace(name, alias)
        write_atomically(path := self.folder / "doctor.txt", f"{text}\n".encode())
        return path


def _versions() -> Iterator[str]:
    required = (
        re.split(r"[^\w.-]", line)[0] for line in metadata.requires("timbertap") or () if "extra ==" not in line
    )
    for name in ("timbertap", *required):
        with suppress(metadata.PackageNotFoundError):  # It is for another system.
            yield f"{name} {metadata.version(name)}"
