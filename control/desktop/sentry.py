"""Watches for the stop key, and for other windows over the game."""

import itertools
import threading
from contextlib import closing

from ...basics.errors import Stopped
from ...basics.frame import Area
from .systems import open_windows
from .windows import STOP_KEY, Windows

KEY_PERIOD_S, TURNS_PER_SWEEP = 0.02, 4
COVERED = "another window covers part of the game"

_PROBES = list(itertools.product((0.08, 0.5, 0.92), (0.1, 0.3, 0.5, 0.7, 0.88)))
"""Shares of the game's area."""


class Sentry:
    def __init__(self) -> None:
        windows = open_windows()
        self._stop_key_pressed = windows.watch_stop_key()
        self._area: Area | None = None
        self._obstacle = ""
        self._error: Exception | None = None
        self.game_window: int | None = None
        """Known only while nothing covers it."""
        self._closed = threading.Event()
        self._thread = threading.Thread(target=self._watch, args=(windows,), name="sentry", daemon=True)
        self._thread.start()

    def obstacle(self, game_area: Area | None) -> str:
        if self._error:
            raise self._error
        self._area = game_area
        return self._obstacle

    def close(self) -> None:
        self._closed.set()
        self._thread.join(2)

    def _watch(self, windows: Windows) -> None:
        last: set[int] = set()
        try:
            with closing(windows):
                for turn in itertools.count(1):
                    if self._closed.wait(KEY_PERIOD_S):
                        return
                    if self._stop_key_pressed():
                        raise Stopped(f"{STOP_KEY} was pressed")
                    if turn % TURNS_PER_SWEEP == 0 and (area := self._area):
                        seen = windows.at(
                            *((area.left + x * area.width, area.top + y * area.height) for x, y in _PROBES)
                        )
                        # A window that has just come may be a cover that the pictures have yet to show.
                        clear = len(seen) == 1 and seen == (last or seen)
                        self.game_window, self._obstacle = (min(seen), "") if clear else (None, COVERED)
                        last = seen
        except Exception as error:
            self._error = error
