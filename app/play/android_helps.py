"""Two aids to play on Android that need to know what the picture shows."""

import time
from collections.abc import Callable
from dataclasses import replace

from ...basics.frame import Area
from ...basics.tap import Tap
from ...bot.loop import Guard, Turn
from ...control.android.android import Android
from ...perception.detector import Detector
from ...perception.finder import find_game
from ...perception.reading import Screen
from ...perception.survey import game_area

WRONG_DEVICE = "The window may also show another device than the one that is tapped: choose it by --device."
LOOK_AGAIN_S = 1.0
MOST_BACK_PRESSES = 3


class Mirror:
    """Carries taps from a window to the device that it shows, by finding the same tree in both."""

    def __init__(self, android: Android, detector: Detector, window_guard: Guard) -> None:
        self._android, self._detector, self._window_guard = android, detector, window_guard
        self._areas: tuple[Area, Area] | None = None
        self._looked_s = float("-inf")

    @property
    def busy(self) -> bool:
        return self._android.busy

    def obstacle(self, in_window: Area | None) -> str:
        if obstacle := self._window_guard(in_window) or self._android.obstacle(in_window):
            return obstacle
        if in_window is None or (self._areas and self._areas[0] == in_window):
            return ""
        if time.perf_counter() - self._looked_s > LOOK_AGAIN_S:
            frame = self._android.screenshot()
            reading = find_game(self._detector, frame) if frame else None
            found = reading and reading.figure and reading.trunk
            self._areas, self._looked_s = (in_window, game_area(found, 0)) if found else None, time.perf_counter()
        return "the device's own screen does not show it"

    def tap(self, tap: Tap) -> None:
        if self._areas:
            (x, y), (window, device) = tap.point, self._areas
            scale = device.width / window.width
            point = device.left + (x - window.left) * scale, device.bottom + (y - window.bottom) * scale
            self._android.tap(replace(tap, point=point))


class BackKey:
    """Presses Back when something has stood between two rounds for too long."""

    def __init__(self, after_s: float, press: Callable[[], None]) -> None:
        self._after_s, self._press = after_s, press
        self._since_s: float | None = None
        self._presses = 0

    def __call__(self, turn: Turn) -> None:
        if turn.sight is None:
            return
        if turn.sight.reading.screen is Screen.PLAY or turn.sight.reading.play_button:
            self._since_s, self._presses = turn.time_s, 0
        elif turn.obstructed:  # The game may be well, behind a cover or a dropped link.
            self._since_s = None
        elif (
            self._since_s is not None
            and self._presses < MOST_BACK_PRESSES
            and turn.time_s - self._since_s > self._after_s
        ):
            self._press()
            self._since_s, self._presses = turn.time_s, self._presses + 1
