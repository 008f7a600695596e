"""Looks for the game on this screen and on Android devices, and chooses the best way to play it."""

import time
from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass, replace

from ...basics.errors import InputError, TimbertapError
from ...basics.frame import Frame, is_black
from ...control.android import discovery
from ...control.android.cameras import Screencap
from ...control.android.emulators import bluestacks_has_adb_off, check_adb_switch, other_display
from ...control.desktop.screen import screenshot
from ...perception.detector import Detector
from ...perception.finder import find_game
from ..terminal import messages
from .mirror import same_game
from .place import Place

LOOK_AGAIN_S = 2.0
COMPARISONS = 3
"""A window and a screenshot are taken at different times, so one that was taken in an animation may not match."""


@dataclass(frozen=True)
class _Device:
    name: str
    frame: Frame | None = None
    trouble: str = ""
    """Why it cannot be played, or may hide the game."""


def find_place(asked: Place, detector: Detector, seconds: float) -> Place:
    """Says what it chose and why. Waits for the game to show, where nothing else is wrong."""
    if asked.keys or asked.restart_key or asked.frames:
        return replace(asked, screen=not asked.frames, adb=bool(asked.frames))
    deadline_s, told = time.perf_counter() + seconds, False
    while not (choice := _choose(asked, detector)):
        if time.perf_counter() > deadline_s:
            raise TimbertapError("No game was found on this screen or on Android: `timbertap doctor` tells more.")
        if not told:
            messages.print("Waiting for the game: open it at the start of a round, in a window or on Android.")
        told = True
        time.sleep(LOOK_AGAIN_S)
    messages.print(choice[1])
    return choice[0]


def _choose(asked: Place, detector: Detector) -> tuple[Place, str] | None:
    try:
        window, no_screen = screenshot(asked.area, asked.window), ""
    except InputError as error:
        if asked.region or asked.window:
            raise
        window, no_screen = None, str(error).partition(":")[0]
    if window and find_game(detector, window).figure:
        return _with_window(asked, detector)
    if asked.region or asked.window:
        return None
    states = _states(asked, start_server=True)
    devices = list(_devices(states))
    showing = [each for each in devices if each.frame and find_game(detector, each.frame).figure]
    if len(showing) > 1:
        raise InputError(f"The game is on {' and '.join(each.name for each in showing)}: choose one with --device.")
    if showing:
        name = showing[0].name
        return replace(asked, adb=True, device=name), f"Playing {name} through ADB, as no window here shows the game."
    if trouble := next((each.trouble for each in devices if each.trouble), ""):
        raise InputError(trouble)
    # Another method may see what a screenshot cannot, and without a screen there is nowhere else to look.
    if len(devices) == 1 and (no_screen or devices[0].frame is None):
        return replace(asked, adb=True, device=devices[0].name), f"Playing {devices[0].name}, the only device."
    if not devices and (no_screen or states):
        raise InputError(f"{no_screen or 'No window shows the game'}. {discovery.why_none_is_ready(states)}")
    return None


def _with_window(asked: Place, detector: Detector) -> tuple[Place, str]:
    # An emulator needs no adb server, and whatever mirrors a phone has started one.
    states = _states(asked, start_server=False)
    reason = discovery.why_none_is_ready(states)
    for _ in range(COMPARISONS):
        for device in _devices(states):
            window = screenshot(asked.area, asked.window)
            if device.frame and same_game(detector, window, device.frame):
                words = f"Watching the window and tapping {device.name} through ADB, as both show the same game."
                return replace(asked, screen=True, adb=True, device=device.name), words
            reason = device.trouble or f"{device.name} does not show the same game."
    if asked.names_android:
        raise InputError(f"The game is in a window, but cannot be tapped through ADB. {reason}")
    reason = reason if states or bluestacks_has_adb_off() else "No Android device was found."
    return replace(asked, screen=True), f"Playing in the window, by mouse. {reason}"


def _states(asked: Place, start_server: bool) -> dict[str, str]:
    return {asked.device: discovery.READY} if asked.device else discovery.device_states(start_server)


def _devices(states: dict[str, str]) -> Iterator[_Device]:
    for name in discovery.ready_devices(states):
        try:
            with closing(discovery.find_device(name)) as device:
                check_adb_switch(device)
                hidden, pixels = other_display(device), Screencap(device).read()
            yield _Device(name, None if is_black(pixels) else Frame(pixels), hidden)
        except InputError as error:
            yield _Device(name, trouble=str(error))
        except TimbertapError, OSError:
            yield _Device(name)
