# pyright: reportMissingImports=false
"""Windows on macOS, through Quartz."""

from collections.abc import Callable
from typing import NamedTuple

import Quartz

from ...basics.frame import Area, Point
from .windows import STOP_KEY, Stacking

_KEY_CODES = {"F8": 0x64}
_MOST_DISPLAYS = 16
_SHEET_SHARE = 0.8
"""Of a display. A floating window that covers more is one of the system's clear sheets."""


class _Window(NamedTuple):
    number: int
    layer: int
    title: str
    area: Area


class QuartzWindows:
    def at(self, *points: Point) -> set[int]:
        windows = _front_to_back()
        return {next((window.number for window in windows if window.area.contains(point)), 0) for point in points}

    def stacking_at(self, point: Point) -> Stacking | None:
        windows = _front_to_back()
        for index, window in enumerate(windows):
            if window.area.contains(point):
                return Stacking(window.number, window.area, [each.area for each in windows[:index]])
        return None

    def has_keyboard(self, window: int) -> bool:
        return window == next((each.number for each in _front_to_back() if each.layer == 0), 0)

    def titled(self) -> list[tuple[str, Area]]:
        return [(window.title, window.area) for window in _front_to_back()]

    def watch_stop_key(self) -> Callable[[], bool]:
        return lambda: Quartz.CGEventSourceKeyState(Quartz.kCGEventSourceStateHIDSystemState, _KEY_CODES[STOP_KEY])

    def lacking_permissions(self) -> list[str]:
        granted = {
            "Screen Recording": Quartz.CGPreflightScreenCaptureAccess(),  # Without it, captures show the wallpaper.
            "Accessibility": Quartz.CGPreflightPostEventAccess(),
            "Input Monitoring": Quartz.CGPreflightListenEventAccess(),
        }
        return [name for name, is_granted in granted.items() if not is_granted]

    def close(self) -> None:
        """Nothing is held."""


def _front_to_back() -> list[_Window]:
    """Floating ones too, but not the pointer, nor the clear sheets that the Dock and others lay over a screen."""
    bounds = map(Quartz.CGDisplayBounds, Quartz.CGGetActiveDisplayList(_MOST_DISPLAYS, None, None)[1])
    displays = [Area(*map(round, (each.origin.x, each.origin.y, each.size.width, each.size.height))) for each in bounds]
    pointer_layer = Quartz.CGWindowLevelForKey(Quartz.kCGCursorWindowLevelKey)
    windows = []
    for entry in Quartz.CGWindowListCopyWindowInfo(Quartz.kCGWindowListOptionOnScreenOnly, Quartz.kCGNullWindowID):
        area = Area(*(round(entry["kCGWindowBounds"][key]) for key in ("X", "Y", "Width", "Height")))
        layer = entry["kCGWindowLayer"]
        is_sheet = layer > 0 and any(area.intersection(each).size > _SHEET_SHARE * each.size for each in displays)
        if 0 <= layer < pointer_layer and entry["kCGWindowAlpha"] and not is_sheet:
            title = entry.get("kCGWindowName") or entry.get("kCGWindowOwnerName", "")
            windows.append(_Window(entry["kCGWindowNumber"], layer, title, area))
    return windows
