"""The one loop: newest frame, sight, tap. Demo, live play, live training and replay all run it."""

import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Protocol

from ..basics.errors import TimbertapError
from ..basics.frame import Area, Frame
from ..basics.tap import Tap
from ..control.rig import Rig
from ..perception.panels import Panels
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
    """No tap was considered: the tapper was busy, the guard forbade it, or the run ended on this sight."""
    obstructed: bool = False
    """The guard forbade taps, so the sight is not of the game."""


type Observer = Callable[[Turn], None]


class Loop:
    def __init__(self, rig: Rig, eyes: Eyes, pilot: Pilot) -> None:
        self._rig, self._eyes, self._pilot = rig, eyes, pilot
        self._panels = Panels()
        self._held = self._is_blind = False

    def run(
        self,
        is_done: Callable[[], bool],
        observers: Sequence[Observer] = (),
        has_remedy: Callable[[], bool] = lambda: False,
    ) -> None:
        """Raises when taps have no effect, unless an observer `has_remedy` for that."""
        while not is_done():
            turn = self.turn(is_done)
            for observer in observers:
                observer(turn)
            if not turn.held and self._pilot.taps_are_in_vain(turn.time_s) and not has_remedy():
                raise TimbertapError(self._rig.no_effect)

    def turn(self, is_done: Callable[[], bool] = lambda: False) -> Turn:
        rig, clock, eyes, pilot = self._rig, self._rig.clock, self._eyes, self._pilot
        until_tap_s = BUSY_WAIT_S if self._held else pilot.pacer.due_s - clock.now()
        frame = rig.source.next_frame(eyes.wanted_area, until_tap_s if until_tap_s > 0 else LONGEST_WAIT_S)
        started_s = time.perf_counter()
        sight = self._look(frame) if frame else None
        if obstacle := rig.guard(eyes.game_area):
            sight = Sight(Reading(Screen.OTHER, [], obstacle), clock.now(), changed=True)
        if sight:
            pilot.see(sight)
            self._is_blind = bool(obstacle)
        now_s = clock.now()
        self._held = rig.tapper.busy or is_done()
        held = self._held or self._is_blind
        tap = None if held else pilot.act(now_s)
        if tap:
            rig.tapper.tap(tap)
        work_s = time.perf_counter() - started_s
        return Turn(now_s, frame, sight, eyes.game_area, tap, work_s, held, bool(obstacle))

    def _look(self, frame: Frame) -> Sight:
        frame = replace(frame, time_s=self._rig.clock.now())
        for area in self._pilot.left_alone(frame.time_s):
            frame = frame.blanked(area)
        return self._panels.added_to(self._eyes.look(frame), frame, self._eyes.game_area)
