"""The one loop: newest frame, sight, tap. Demo, live play and live training all run it."""

import ctypes
import sys
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Protocol

from ..basics.errors import TimbertapError
from ..basics.frame import Area, Frame
from ..basics.tap import Tap
from ..perception.reading import Reading, Screen
from ..perception.watcher import Sight, Watcher
from .pilot import Pilot

LONGEST_WAIT_S, BUSY_WAIT_S = 0.05, 0.002


class Clock(Protocol):
    def now(self) -> float: ...

    def sleep(self, seconds: float, /) -> None: ...


class RealClock:
    now = staticmethod(time.perf_counter)
    sleep = staticmethod(time.sleep)

    def __init__(self) -> None:
        # By default a thread keeps the interpreter for 5 ms, a third of a frame. Under 1 ms, Windows would spin.
        sys.setswitchinterval(0.001 if sys.platform == "win32" else 0.0005)
        if sys.platform == "win32":  # Where a timed wait would otherwise last a multiple of 16 ms.
            ctypes.windll.winmm.timeBeginPeriod(1)


class VirtualClock:
    """Time passes only in sleep, and at once."""

    def __init__(self) -> None:
        self._now_s = 0.0

    def now(self) -> float:
        return self._now_s

    def sleep(self, seconds: float) -> None:
        self._now_s += seconds


class Source(Protocol):
    def next_frame(self, area: Area | None, timeout_s: float) -> Frame | None:
        """The newest frame not yet given out. It may hold more than `area`, and holds everything for None."""
        ...


class Tapper(Protocol):
    @property
    def busy(self) -> bool:
        """The last tap is still under way. Another would wait behind it, and grow stale."""
        ...

    def tap(self, tap: Tap) -> None:
        """Returns at once."""
        ...


Guard = Callable[[Area | None], str]
"""Given the game's area, says what forbids tapping now, or nothing."""


@dataclass(frozen=True)
class Turn:
    """One turn of the loop. A turn that only taps has no frame."""

    time_s: float
    frame: Frame | None
    sight: Sight | None
    game_area: Area | None
    tap: Tap | None
    work_s: float
    held: bool = False
    """No tap was considered: the tapper was busy, or the run ended on this sight."""
    obstructed: bool = False
    """The guard forbade taps, so the sight is not of the game."""


Observer = Callable[[Turn], None]


@dataclass(frozen=True)
class Rig:
    """What connects the bot to one game."""

    clock: Clock
    source: Source
    tapper: Tapper
    no_effect: str = "Taps have no effect."
    """What to tell the user in that case."""
    guard: Guard = lambda _: ""
    observer: Observer = lambda _: None


def run(
    rig: Rig, watcher: Watcher, pilot: Pilot, is_done: Callable[[], bool], observers: Sequence[Observer] = ()
) -> None:
    clock = rig.clock
    held = False
    while not is_done():
        until_tap_s = BUSY_WAIT_S if held else pilot.pacer.due_s - clock.now()
        frame = rig.source.next_frame(watcher.wanted_area, until_tap_s if until_tap_s > 0 else LONGEST_WAIT_S)
        started_s = time.perf_counter()
        sight = watcher.look(replace(frame, time_s=clock.now())) if frame else None
        if obstacle := rig.guard(watcher.game_area):
            sight = Sight(Reading(Screen.OTHER, [], obstacle), clock.now(), changed=True)
        if sight:
            pilot.see(sight)
        now_s = clock.now()
        held = rig.tapper.busy or is_done()
        if not held and pilot.taps_are_in_vain(now_s):
            raise TimbertapError(rig.no_effect)
        tap = None if held else pilot.act(now_s)
        if tap:
            rig.tapper.tap(tap)
        turn = Turn(now_s, frame, sight, watcher.game_area, tap, time.perf_counter() - started_s, held, bool(obstacle))
        for observer in (rig.observer, *observers):
            observer(turn)
