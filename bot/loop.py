"""The one loop: newest frame, sight, tap. Demo, live play, live training and replay all run it."""

import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Protocol

from ..basics.errors import TimbertapError
from ..basics.frame import Area, Frame
from ..basics.tap import Tap
from ..control.rig import Rig
from ..perception.reading import Reading, Screen
from ..perception.watcher import Sight
from .pilot import Pilot

LONGEST_WAIT_S = 0.05
"""For a frame. The loop turns this often even without one, so that it can stop or say why it waits."""

BUSY_WAIT_S = 0.002
"""For a frame while the tapper is busy, so that the next tap follows its release closely."""


class Eyes(Protocol):
    """A `Watcher`, or a recording's stored sights."""

    @property
    def wanted_area(self) -> Area | None: ...

    @property
    def game_area(self) -> Area | None: ...

    def look(self, frame: Frame) -> Sight: ...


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


type Observer = Callable[[Turn], None]


class Loop:
    def __init__(self, rig: Rig, eyes: Eyes, pilot: Pilot) -> None:
        self._rig, self._eyes, self._pilot = rig, eyes, pilot
        self._held = False

    def run(self, is_done: Callable[[], bool], observers: Sequence[Observer] = ()) -> None:
        while not is_done():
            turn = self.turn(is_done)
            for observer in observers:
                observer(turn)
            if not turn.held and self._pilot.taps_are_in_vain(turn.time_s):
                raise TimbertapError(self._rig.no_effect)

    def turn(self, is_done: Callable[[], bool] = lambda: False) -> Turn:
        rig, clock, eyes, pilot = self._rig, self._rig.clock, self._eyes, self._pilot
        until_tap_s = BUSY_WAIT_S if self._held else pilot.pacer.due_s - clock.now()
        frame = rig.source.next_frame(eyes.wanted_area, until_tap_s if until_tap_s > 0 else LONGEST_WAIT_S)
        started_s = time.perf_counter()
        sight = eyes.look(replace(frame, time_s=clock.now())) if frame else None
        if obstacle := rig.guard(eyes.game_area):
            sight = Sight(Reading(Screen.OTHER, [], obstacle), clock.now(), changed=True)
        if sight:
            pilot.see(sight)
        now_s = clock.now()
        self._held = rig.tapper.busy or is_done()
        tap = None if self._held else pilot.act(now_s)
        if tap:
            rig.tapper.tap(tap)
        work_s = time.perf_counter() - started_s
        return Turn(now_s, frame, sight, eyes.game_area, tap, work_s, self._held, bool(obstacle))
