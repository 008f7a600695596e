# pyright: reportMissingImports=false
"""Windows, clicks and keys on Microsoft Windows, through pywin32."""

import ctypes
from collections.abc import Callable
from contextlib import suppress

import pywintypes
import win32api
import win32con
import win32gui
import win32process
from mss.windows import gdi

from ...basics.frame import Area, Point
from .presser import Pixel, Presser
from .windows import INSIDE, STOP_KEY, Stacking

_DWMWA_CLOAKED = 14
_KEY_IS_DOWN = 0x8000
_VIRTUAL_DESK, _DESK_STEPS = 0x4000, 2**16
_EXTENDED_KEYS = {*range(win32con.VK_PRIOR, win32con.VK_DOWN + 1), win32con.VK_INSERT, win32con.VK_DELETE}
_EXTENDED_KEYS |= {win32con.VK_RCONTROL, win32con.VK_RMENU, win32con.VK_DIVIDE}
"""They share scan codes with other keys: without the flag, the left arrow is the number pad's 4."""

gdi.CAPTUREBLT = 0  # With it, every capture makes the pointer flicker.


class Win32Windows:
    def at(self, *points: Point) -> set[int]:
        children = (win32gui.WindowFromPoint((round(x), round(y))) for x, y in points)
        return {child and win32gui.GetAncestor(child, win32con.GA_ROOT) for child in children}

    def stacking_at(self, point: Point) -> Stacking | None:
        (window,), in_front = self.at(point), []
        for other in _front_to_back():
            with suppress(pywintypes.error):  # It closed meanwhile.
                if other == window:
                    return Stacking(window, _area_of(window), in_front)
                if _is_shown(other):
                    in_front.append(_area_of(other))
        return None

    def has_keyboard(self, window: int) -> bool:
        focused = win32gui.GetForegroundWindow()
        with suppress(pywintypes.error):  # One of them closed meanwhile.
            return focused == window or _is_overlay(window, focused) or _is_overlay(focused, window)
        return False

    def titled(self) -> list[tuple[str, Area]]:
        found = []
        for window in filter(_is_shown, _front_to_back()):
            with suppress(pywintypes.error):  # It closed meanwhile.
                found.append((win32gui.GetWindowText(window), _area_of(window)))
        return found

    def watch_stop_key(self) -> Callable[[], bool]:
        code = getattr(win32con, f"VK_{STOP_KEY}")
        return lambda: bool(win32api.GetAsyncKeyState(code) & _KEY_IS_DOWN)

    def lacking_permissions(self) -> list[str]:
        return []

    def close(self) -> None:
        """Nothing is held."""


class Win32Presser(Presser):
    """pyautogui's clicks have no position, so some land where the last one did. Its keys have no scan code."""

    def button(self, pixel: Pixel, down: bool) -> None:
        left, top, width, height = map(
            win32api.GetSystemMetrics,
            (
                win32con.SM_XVIRTUALSCREEN,
                win32con.SM_YVIRTUALSCREEN,
                win32con.SM_CXVIRTUALSCREEN,
                win32con.SM_CYVIRTUALSCREEN,
            ),
        )
        x, y = int((pixel[0] - left + 0.5) * _DESK_STEPS / width), int((pixel[1] - top + 0.5) * _DESK_STEPS / height)
        flags = win32con.MOUSEEVENTF_MOVE | win32con.MOUSEEVENTF_ABSOLUTE | _VIRTUAL_DESK
        win32api.mouse_event(flags | (win32con.MOUSEEVENTF_LEFTDOWN if down else win32con.MOUSEEVENTF_LEFTUP), x, y)

    def key(self, name: str, down: bool) -> None:
        # A letter's code is the same on every layout. pyautogui asks the layout, and a Cyrillic one has no `a`.
        is_plain = len(name) == 1 and name.isascii() and name.isalnum()
        code = ord(name.upper()) if is_plain else self._gui.platformModule.keyboardMapping[name] & 0xFF
        flags = win32con.KEYEVENTF_EXTENDEDKEY * (code in _EXTENDED_KEYS) | win32con.KEYEVENTF_KEYUP * (not down)
        win32api.keybd_event(code, win32api.MapVirtualKey(code, 0) & 0xFF, flags)


def _front_to_back() -> list[int]:
    windows: list[int] = []
    win32gui.EnumWindows(lambda window, _: windows.append(window) or True, None)
    return windows


def _area_of(window: int) -> Area:
    left, top, right, bottom = win32gui.GetWindowRect(window)
    return Area(left, top, right - left, bottom - top)


def _is_overlay(window: int, host: int) -> bool:
    """It has no title bar, lies within the host, and belongs to it, as BlueStacks' keymap overlay does."""
    has_title_bar = win32gui.GetWindowLong(window, win32con.GWL_STYLE) & win32con.WS_CAPTION == win32con.WS_CAPTION
    same_program = len({win32process.GetWindowThreadProcessId(each)[1] for each in (window, host)}) == 1
    belongs = same_program or win32gui.GetWindow(window, win32con.GW_OWNER) == host
    area = _area_of(window)
    return belongs and not has_title_bar and area.intersection(_area_of(host)).size >= INSIDE * area.size


def _is_shown(window: int) -> bool:
    """A window on another virtual desktop, or of a suspended app, is visible but cloaked."""
    if not win32gui.IsWindowVisible(window) or win32gui.IsIconic(window):
        return False
    cloaked = ctypes.c_int()
    ask = ctypes.windll.dwmapi.DwmGetWindowAttribute  # pyright: ignore[reportAttributeAccessIssue]
    ask(ctypes.c_void_p(window), _DWMWA_CLOAKED, ctypes.byref(cloaked), ctypes.sizeof(cloaked))
    return not cloaked.value
