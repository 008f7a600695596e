"""What the bot needs to know about the desktop's windows, and the choice of a back end for it."""

import os
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Protocol

from ...basics.errors import InputError
from ...basics.frame import Area, Point

STOP_KEY = "F8"


class Windows(Protocol):
    """Windows are top-level ones, known by number. Each thread needs an object of its own."""

    def at(self, *points: Point) -> set[int]: ...

    def focused(self) -> int: ...

    def titled(self) -> list[tuple[str, Area]]: ...

    def watch_stop_key(self) -> Callable[[], bool]:
        """Returns a function that says whether it is pressed. Ask it several times in one press."""
        ...

    def lacking_permissions(self) -> list[str]: ...

    def close(self) -> None: ...


def open_windows() -> Windows:
    if sys.platform == "win32":
        from .win32 import Win32Windows

        return Win32Windows()
    if sys.platform == "darwin":
        from .quartz import QuartzWindows

        return QuartzWindows()
    if os.environ.get("WAYLAND_DISPLAY") or os.environ.get("XDG_SESSION_TYPE") == "wayland":
        raise InputError("Wayland lets no program see or tap other windows: log in to an X11 session, or use --adb.")
    if not os.environ.get("DISPLAY"):
        raise InputError("There is no display: run this on a desktop, set DISPLAY, or use --adb.")
    # Xlib refuses to connect without this file, even to a server that asks for nothing.
    if not Path(os.environ.get("XAUTHORITY") or "~/.Xauthority").expanduser().exists():
        os.environ["XAUTHORITY"] = os.devnull
    from .x11 import X11Windows

    return X11Windows()


def area_of_window(windows: Windows, title: str) -> Area | None:
    """The window with that very title, or else the one that has it as part of its own."""
    titled = windows.titled()
    # A terminal's title often quotes the command line, and so the title that is looked for.
    partial = [entry for entry in titled if title.casefold() in entry[0].casefold() and "--window" not in entry[0]]
    matches = [entry for entry in partial if entry[0].casefold() == title.casefold()] or partial
    if len(matches) > 1:
        names = ", ".join(repr(name) for name, _ in matches)
        raise InputError(f"Several windows match {title!r} ({names}): give more of the title, or use --region.")
    return matches[0][1] if matches else None
