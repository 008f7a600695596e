# pyright: reportMissingImports=false
"""Windows on Microsoft Windows, through pywin32."""

import ctypes
from collections.abc import Callable
from contextlib import suppress

import pywintypes
import win32api
import win32con
import win32gui
from mss.windows import gdi

from ...basics.frame import Area, Point
from .windows import STOP_KEY

_DWMWA_CLOAKED = 14
_KEY_IS_DOWN = 0x8000

gdi.CAPTUREBLT = 0  # With it, every capture makes the pointer flicker.


class Win32Windows:
    def at(self, *points: Point) -> set[int]:
        children = (win32gui.WindowFromPoint((round(x), round(y))) for x, y in points)
        return {child and win32gui.GetAncestor(child, win32con.GA_ROOT) for child in children}

    def focused(self) -> int:
        return win32gui.GetForegroundWindow()

    def titled(self) -> list[tuple[str, Area]]:
        windows: list[int] = []
        win32gui.EnumWindows(lambda window, _: windows.append(window) or True, None)
        found = []
        for window in filter(_is_shown, windows):
            with suppress(pywintypes.error):  # It closed meanwhile.
                left, top, right, bottom = win32gui.GetWindowRect(window)
                found.append((win32gui.GetWindowText(window), Area(left, top, right - left, bottom - top)))
        return found

    def watch_stop_key(self) -> Callable[[], bool]:
        code = getattr(win32con, f"VK_{STOP_KEY}")
        return lambda: bool(win32api.GetAsyncKeyState(code) & _KEY_IS_DOWN)

    def lacking_permissions(self) -> list[str]:
        return []

    def close(self) -> None:
        """Nothing is held."""


def _is_shown(window: int) -> bool:
    """A window on another virtual desktop, or of a suspended app, is visible but cloaked."""
    cloaked = ctypes.c_int()
    ask = ctypes.windll.dwmapi.DwmGetWindowAttribute  # pyright: ignore[reportAttributeAccessIssue]
    ask(ctypes.c_void_p(window), _DWMWA_CLOAKED, ctypes.byref(cloaked), ctypes.sizeof(cloaked))
    return bool(win32gui.IsWindowVisible(window)) and not win32gui.IsIconic(window) and not cloaked.value
