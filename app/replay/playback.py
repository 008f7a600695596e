"""Stored frames as a rig, so that replay turns the same loop as live play."""

from dataclasses import replace

import numpy as np

from ...basics.frame import Area, Frame
from ...basics.tap import Tap
from ...bot.loop import Loop, Turn
from ...bot.pilot import Pilot
from ...control.rig import Rig
from ...perception.watcher import Sight

_NO_PICTURE = Frame(np.zeros((1, 1, 3), np.uint8))


class Playback:
    """Plays the clock, the source, the eyes and the tapper, from what each gave at the time. It taps nothing."""

    wanted_area = None

    def __init__(self, pilot: Pilot) -> None:
        self._loop = Loop(Rig(self, self, self), self, pilot)
        self._stored = Turn(0, None, None, None, None, 0)

    def again(self, stored: Turn) -> Turn:
        """That turn, with the tap that the pilot chooses now."""
        self._stored = stored
        return replace(stored, tap=self._loop.turn().tap)

    @property
    def busy(self) -> bool:
        return self._stored.held

    @property
    def game_area(self) -> Area | None:
        return self._stored.game_area

    def now(self) -> float:
        return self._stored.time_s

    def next_frame(self, area: Area | None, timeout_s: float) -> Frame | None:
        return _NO_PICTURE if self._stored.sight else None

    def look(self, frame: Frame) -> Sight:
        assert self._stored.sight
        return self._stored.sight

    def sleep(self, seconds: float) -> None:
        """Stored time does not wait."""

    def tap(self, tap: Tap) -> None:
        """The game is over and done with."""
