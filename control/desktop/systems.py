"""Chooses the back ends for the system that this is."""

import os
import sys
from pathlib import Path

from ...basics.errors import InputError
from .presser import Presser
from .windows import Windows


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


def open_presser() -> Presser:
    if sys.platform == "win32":
        from .win32 import Win32Presser

        return Win32Presser()
    if sys.platform == "darwin":
        return Presser()
    from .x11 import X11Presser

    return X11Presser()
