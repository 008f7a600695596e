"""The game as a device runs it: rounds one after another, at 60 frames and at most 60 taps a second."""

from collections import deque
from collections.abc import Collection
from dataclasses import dataclass
from random import Random

from ...basics.side import Side
from .quirks import Quirk
from .rules import CHOPS_PER_LEVEL, Round

TICK_S = 1 / 60
FALL_S = 0.1
FLIGHT_S = 0.45
BUTTONS_READY_S = 1.0
"""From death until the play button has slid into place."""

PLAY_BUTTON = (0.31, 0.85, 0.38, 0.12)
"""Left, top, width and height as shares of the screen."""


@dataclass(frozen=True)
class Chop:
    time_s: float
    side: Side
    row: int


@dataclass(frozen=True)
class Snapshot:
    """All that one frame shows."""

    time_s: float
    look: int
    """Seeds the theme and the character."""
    rows: tuple[int, ...]
    player: Side
    score: int
    best: int
    timer: float
    level: int
    level_age_s: float
    chops: tuple[Chop, ...]
    """Those whose logs are still in the air, oldest first."""
    dead_s: float | None
    lift: float
    """Rows that the tree has yet to fall."""
    is_title: bool = False


class Machine:
    def __init__(self, seed: int, drain: float = 1.0, quirks: Collection[Quirk] = (), title: bool = False) -> None:
        self._quirks, self.is_title = quirks, title
        self._held: Snapshot | None = None
        self._rng, self._drain = Random(seed), drain
        self._taps: deque[tuple[float, float]] = deque()
        self._chops: deque[Chop] = deque()
        self._level_s = self._died_s = self._time_s = 0.0
        self._look, self._best = seed, 0
        self.round = Round(self._rng, drain)
        self.finished: list[Round] = []

    def tap(self, x: float, y: float) -> None:
        """Touch the screen at shares of its width and height. Touches wait their turn, one a frame."""
        self._taps.append((x, y))

    def reopen(self) -> None:
        """As when its app is started anew: the round is lost, and the title screen shows."""
        self._taps.clear()
        self._start_round()
        self.is_title = True

    def tick(self) -> Snapshot:
        self._time_s += TICK_S
        if held := self._held:
            self._held = None
            return held
        snapshot = self._advance(2 * TICK_S if Quirk.HALF_RATE in self._quirks else TICK_S)
        self._held = snapshot if Quirk.HALF_RATE in self._quirks else None
        return snapshot

    def _start_round(self) -> None:
        self.round, self._look = Round(self._rng, self._drain), self._look + 1

    def _lift(self) -> float:
        power = 2 if Quirk.EASES in self._quirks else 1
        return sum(max(0.0, 1 - (self._time_s - chop.time_s) / FALL_S) ** power for chop in self._chops)

    def _advance(self, seconds: float) -> Snapshot:
        was_over, is_falling = self.round.end is not None, self._lift() > 1e-6
        if is_falling and Quirk.IGNORES_TAPS in self._quirks:
            self._taps.clear()
        if self._taps and not (is_falling and Quirk.QUEUES_TAPS in self._quirks):
            self._take(*self._taps.popleft())
        self.round.wait(seconds)
        if self.round.end and not was_over:
            self._died_s, self._best = self._time_s, max(self._best, self.round.score)
            self.finished.append(self.round)
        while self._chops and self._time_s - self._chops[0].time_s > FLIGHT_S:
            self._chops.popleft()
        return Snapshot(
            time_s=self._time_s,
            look=self._look,
            rows=tuple(self.round.rows),
            player=self.round.player,
            score=self.round.score,
            best=self._best,
            timer=self.round.timer,
            level=self.round.level,
            level_age_s=self._time_s - self._level_s,
            chops=tuple(self._chops),
            dead_s=self._time_s - self._died_s if self.round.end else None,
            lift=self._lift(),
            is_title=self.is_title,
        )

    def _take(self, x: float, y: float) -> None:
        left, top, width, height = PLAY_BUTTON
        is_on_button = 0 <= x - left <= width and 0 <= y - top <= height
        if self.is_title:
            self.is_title = not is_on_button
            return
        if self.round.end:
            if is_on_button and self._time_s - self._died_s >= BUTTONS_READY_S:
                self._start_round()
            return
        side = Side.of(x - 0.5)
        if (cut := self.round.chop(side)) is not None:
            self._chops.append(Chop(self._time_s, side, cut))
            if self.round.score % CHOPS_PER_LEVEL == 0:
                self._level_s = self._time_s
