"""The built-in game as a frame source and a tapper, behind a link with delay and loss."""

from collections import deque
from random import Random

from ...basics.frame import Area, Frame, Pixels
from ...basics.tap import Tap
from ...control.rig import Clock
from ...games.timberman.machine import TICK_S, Machine, Snapshot
from ...games.timberman.renderer import DEFAULT_SIZE, Renderer


class Bench:
    """The game keeps to its own 60 Hz, however long the bot takes: ticks that fell due are made up."""

    busy = False

    def __init__(
        self,
        machine: Machine,
        clock: Clock,
        delay_s: float = 0.0,
        lost_share: float = 0.0,
        seed: int = 0,
        size: tuple[int, int] = DEFAULT_SIZE,
    ) -> None:
        self._machine, self._clock, self._size = machine, clock, size
        self._one_way_s, self._lost_share, self._rng = delay_s / 2, lost_share, Random(seed)
        self._renderer = Renderer()
        self._taps: deque[tuple[float, Tap]] = deque()
        self._snapshots: deque[tuple[float, Snapshot]] = deque()
        self._drawn: tuple[Snapshot, Pixels] | None = None
        self._tick_s = clock.now()

    def tap(self, tap: Tap) -> None:
        if self._rng.random() >= self._lost_share:
            self._taps.append((self._clock.now() + self._one_way_s, tap))

    def next_frame(self, area: Area | None, timeout_s: float) -> Frame | None:
        deadline_s = self._clock.now() + timeout_s
        if not self._snapshots:
            self._wait_until(min(deadline_s, self._tick_s))
        if self._snapshots:
            # A device draws while the last picture is on its way, so drawing adds nothing to the delay.
            arrival_s, coming = self._snapshots[0]
            if self._clock.now() < arrival_s <= deadline_s:
                self._picture_of(coming)
            self._wait_until(min(deadline_s, arrival_s))
        newest = None
        while self._snapshots and self._snapshots[0][0] <= self._clock.now() + 1e-9:
            newest = self._snapshots.popleft()[1]
        return Frame(self._picture_of(newest)) if newest else None

    def wait(self, seconds: float) -> None:
        """Lets the game run, and looks at none of it."""
        self._wait_until(self._clock.now() + seconds)

    def _picture_of(self, snapshot: Snapshot) -> Pixels:
        if self._drawn is None or self._drawn[0] is not snapshot:
            self._drawn = snapshot, self._renderer.pixels(snapshot, self._size)
        return self._drawn[1]

    def _wait_until(self, time_s: float) -> None:
        self._clock.sleep(max(0.0, time_s - self._clock.now()))
        self._catch_up(self._clock.now() + 1e-9)

    def _catch_up(self, now_s: float) -> None:
        while self._tick_s <= now_s:
            while self._taps and self._taps[0][0] <= self._tick_s:
                x, y = self._taps.popleft()[1].point
                self._machine.tap(x / self._size[0], y / self._size[1])
            self._snapshots.append((self._tick_s + self._one_way_s, self._machine.tick()))
            self._tick_s += TICK_S
