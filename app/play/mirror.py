"""A window that shows an Android device: frames from the one, taps to the other."""

import time
from dataclasses import replace

import cv2

from ...basics.frame import Area, Frame
from ...basics.tap import Tap
from ...control.android.android import Android
from ...control.rig import Guard, Source
from ...perception.detector import Detector
from ...perception.finder import find_game
from ...perception.lens import Lens
from ...perception.survey import game_area

WRONG_DEVICE = "The window may also show another device than the one that is tapped: choose it by --device."
LOOK_AGAIN_S = 1.0

COMPARED_SIZE, SLACK_PIXELS = (56, 78), 3
"""Both pictures of the game are brought to this size. The two finds of the trunk may differ by the slack."""

LEAST_CORRELATION = 0.85
"""One game scores over 0.95 against itself a moment later, and under 0.7 against another theme."""


def same_game(detector: Detector, window: Frame, device: Frame) -> tuple[Area, Area] | None:
    """The game's area in each, if they have the same art, the same branches and the player on the same side."""
    ours, theirs = find_game(detector, window), find_game(detector, device)
    if not (ours.trunk and ours.figure and theirs.trunk and theirs.figure):
        return None
    # Row 1 lies under the HUD, where two readings of one tree may differ.
    if len({(each.screen, each.player, each.state and each.state[1:]) for each in (ours, theirs)}) > 1:
        return None
    areas = game_area(ours.trunk, ours.trunk.bottom), game_area(theirs.trunk, theirs.trunk.bottom)
    one, other = (
        Lens.fitting(area, COMPARED_SIZE).view(frame) for area, frame in zip(areas, (window, device), strict=True)
    )
    inner = other[SLACK_PIXELS:-SLACK_PIXELS, SLACK_PIXELS:-SLACK_PIXELS]
    return areas if cv2.matchTemplate(one, inner, cv2.TM_CCOEFF_NORMED).max() > LEAST_CORRELATION else None


class Mirror:
    """Taps nothing until it has found the same game in both, and looks again whenever the window moves."""

    def __init__(self, window: Source, window_guard: Guard, android: Android, detector: Detector) -> None:
        self._window, self._window_guard, self._android, self._detector = window, window_guard, android, detector
        self._frame: Frame | None = None
        self._areas: tuple[Area, Area] | None = None
        self._matched: tuple[int, int, int] | None = None
        self._looked_s = float("-inf")

    @property
    def busy(self) -> bool:
        return self._android.busy

    def next_frame(self, area: Area | None, timeout_s: float) -> Frame | None:
        frame = self._window.next_frame(area, timeout_s)
        self._frame = frame or self._frame
        return frame

    def obstacle(self, in_window: Area | None) -> str:
        if obstacle := self._window_guard(in_window) or self._android.obstacle(in_window):
            return obstacle
        if in_window is None or in_window.footing == self._matched:
            return ""
        if self._frame and time.perf_counter() - self._looked_s > LOOK_AGAIN_S:
            screenshot = self._android.screenshot()
            self._areas = same_game(self._detector, self._frame, screenshot) if screenshot else None
            self._matched, self._looked_s = in_window.footing if self._areas else None, time.perf_counter()
        return "the device's own screen does not show it"

    def tap(self, tap: Tap) -> None:
        if self._areas:
            (x, y), (window, device) = tap.point, self._areas
            scale = device.width / window.width
            point = device.left + (x - window.left) * scale, device.bottom + (y - window.bottom) * scale
            self._android.tap(tap if tap.is_named else replace(tap, point=point))
