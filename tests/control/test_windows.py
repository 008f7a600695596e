"""Choosing among a desktop's windows, on made-up ones."""

import importlib
import sys
from types import SimpleNamespace

import pytest

from timbertap.basics.errors import InputError
from timbertap.basics.frame import Area
from timbertap.control.desktop.windows import area_of_window

PLAYER = "BlueStacks App Player", Area(100, 50, 560, 1000)


def test_an_overlay_is_no_second_match_for_a_title():
    windows = SimpleNamespace(titled=lambda: [("BlueStacks Keymap Overlay", Area(100, 82, 528, 968)), PLAYER])
    assert area_of_window(windows, "BlueStacks") == PLAYER[1]
    windows = SimpleNamespace(titled=lambda: [("BlueStacks App Player 1", Area(700, 50, 560, 1000)), PLAYER])
    with pytest.raises(InputError, match="Several windows"):
        area_of_window(windows, "BlueStacks")


def test_on_macos_a_clear_sheet_is_measured_against_its_own_display(monkeypatch):
    """Against our own reading of Quartz's documentation: no macOS has run this."""
    displays = {1: (0, 0, 3840, 2160), 2: (3840, 0, 1440, 900)}
    front_to_back = [(7, 20, displays[2]), (8, 0, (4000, 50, 450, 800))]

    def bounds(number):
        x, y, width, height = displays[number]
        return SimpleNamespace(origin=SimpleNamespace(x=x, y=y), size=SimpleNamespace(width=width, height=height))

    quartz = SimpleNamespace(
        CGGetActiveDisplayList=lambda most, *_: (0, tuple(displays), len(displays)),
        CGDisplayBounds=bounds,
        CGWindowLevelForKey=lambda _: 1000,
        CGWindowListCopyWindowInfo=lambda *_: [
            {"kCGWindowNumber": number, "kCGWindowLayer": layer, "kCGWindowAlpha": 1}
            | {"kCGWindowBounds": dict(zip(("X", "Y", "Width", "Height"), place, strict=True))}
            for number, layer, place in front_to_back
        ],
        **dict.fromkeys(("kCGCursorWindowLevelKey", "kCGWindowListOptionOnScreenOnly", "kCGNullWindowID")),
    )
    monkeypatch.setitem(sys.modules, "Quartz", quartz)
    assert importlib.import_module("timbertap.control.desktop.quartz").QuartzWindows().at((4200, 400)) == {8}
