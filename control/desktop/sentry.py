"""Watches for the stop key, and for other windows over the game."""

import itertools
import threading
import time
from contextlib import closing

from ...basics.errors import Stopped
from ...basics.frame import Area
from .systems import open_windows
from .windows import STOP_KEY, Stacking, Windows

KEY_PERIOD_S, TURNS_PER_SWEEP = 0.02, 2
COVERED = "another window covers part of the game"

OVERHANG = 0.1
"""The share of the game's area, on each side, that may lie beyond its window: that area is only an estimate."""

STALE_S = 0.4
"""A sweep that is older than this vouches for nothing. The recorder drops pictures for longer before an obstacle."""


class Sentry:
    def __init__(self) -> None:
        windows = open_windows()
        self._stop_key_pressed = windows.watch_stop_key()
        self._area: Area | None = None
        self._swept_s = time.perf_counter()
        self._is_covered = False
        self._covered_sweeps = self._told_sweeps = 0
        self._error: Exception | None = None
        self.game_window: int | None = None
        """Known only while nothing covers it."""
        self._closed = threading.Event()
        self._thread = threading.Thread(target=self._watch, args=(windows,), name="sentry", daemon=True)
        self._thread.start()

    def obstacle(self, game_area: Area | None) -> str:
        if self._error:
            raise self._error
        # A cover that has come and gone since the last call may be in that time's pictures.
        told, self._told_sweeps, self._area = self._told_sweeps, self._covered_sweeps, game_area
        if self._is_covered or told != self._told_sweeps:
            return COVERED
        return "the windows are being checked" if time.perf_counter() - self._swept_s > STALE_S else ""

    def close(self) -> None:
        self._closed.set()
        self._thread.join(2)

    def _watch(self, windows: Windows) -> None:
        last: int | None = None
        try:
            with closing(windows):
                for turn in itertools.count(1):
                    if self._closed.wait(KEY_PERIOD_S):
                        return
                    if self._stop_key_pressed():
                        raise Stopped(f"{STOP_KEY} was pressed")
                    if turn % TURNS_PER_SWEEP:
                        continue
                    started_s = time.perf_counter()
                    if area := self._area:
                        stacking = windows.stacking_at((area.left + area.width / 2, area.top + area.height / 2))
                        window = stacking and stacking.window
                        # A window that has just come may be a cover that the pictures have yet to show.
                        self._is_covered = not (stacking and shows_alone(stacking, area) and last in (None, window))
                        self._covered_sweeps += self._is_covered
                        self.game_window, last = None if self._is_covered else window, window or 0
                    self._swept_s = started_s
        except Exception as error:
            self._error = error


def shows_alone(stacking: Stacking, area: Area) -> bool:
    """The window holds the area, and nothing in front of it has a pixel there."""
    across, down = round(OVERHANG * area.width), round(OVERHANG * area.height)
    inner = Area(area.left + across, area.top + down, area.width - 2 * across, area.height - 2 * down)
    # One that lies over all of the area and yet lets clicks through is a clear sheet, as graphics drivers put up.
    parts = (each.intersection(area) for each in stacking.in_front)
    return stacking.area.intersection(inner) == inner and not any(part.size and part != area for part in parts)
