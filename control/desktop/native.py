# pyright: reportMissingImports=false
"""Windows on Microsoft Windows and on macOS.

PyWinCtl finds a window by its title. Its other calls take too long to precede every tap, so those go
straight to the system, through the bindings that PyWinCtl brings.
"""

import sys
import threading
from collections.abc import Callable
from typing import Any

import pywinctl
from pynput import keyboard

from ...basics.frame import Area, Point
from .windows import STOP_KEY

if sys.platform == "win32":
    import win32con
    import win32gui

    def _window_at(point: Point) -> int:
        return win32gui.GetAncestor(win32gui.WindowFromPoint((round(point[0]), round(point[1]))), win32con.GA_ROOT)

    _focused = win32gui.GetForegroundWindow
else:
    import Quartz

    def _front_to_back() -> list[Any]:
        shown = Quartz.CGWindowListCopyWindowInfo(Quartz.kCGWindowListOptionOnScreenOnly, Quartz.kCGNullWindowID)
        return [window for window in shown if window["kCGWindowLayer"] == 0]

    def _window_at(point: Point) -> int:
        for window in _front_to_back():
            box = window["kCGWindowBounds"]
            if 0 <= point[0] - box["X"] < box["Width"] and 0 <= point[1] - box["Y"] < box["Height"]:
                return window["kCGWindowNumber"]
        return 0

    def _focused() -> int:
        return next((window["kCGWindowNumber"] for window in _front_to_back()), 0)


class NativeWindows:
    def __init__(self) -> None:
        self._listener: Any = None

    def at(self, point: Point) -> int:
        return _window_at(point)

    def focused(self) -> int:
        return _focused()

    def titled(self) -> list[tuple[str, Area]]:
        shown = [window for window in pywinctl.getAllWindows() if window.title and not window.isMinimized]
        return [(window.title, Area(*window.box)) for window in shown]

    def watch_stop_key(self) -> Callable[[], bool]:
        pressed, stop_key = threading.Event(), keyboard.Key[STOP_KEY.lower()]
        self._listener = keyboard.Listener(on_press=lambda key: pressed.set() if key == stop_key else None)
        self._listener.start()
        return pressed.is_set

    def close(self) -> None:
        if self._listener:
            self._listener.stop()
