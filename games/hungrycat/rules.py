"""HungryCat's rules, for many cats at once, in Unity's units.

A cat falls under gravity, and a jump sets its speed upwards. Chimneys come from the right, each with a gap.
The floor, the ceiling and the chimneys kill. The score is the number of chimneys passed.
"""

from typing import Any, cast

import numpy as np
from numpy.typing import NDArray

# Read from the game's build.
TICK_S = 0.02
GRAVITY = 9.81 * 1.3
JUMP_SPEED = 7.0
CAT_X = -2.64
CAT_WIDTH, CAT_HEIGHT = 2.30, 1.235
CAT_OFFSET_X, CAT_OFFSET_Y = 0.11, -0.085
FLOOR, CEILING = -7.21, 10.66
TICKS_PER_PIPE = 150
PIPE_ORIGINS = (-1.7, 7.2)
PIPE_SPEED = 3.0  # Uncertain.

# Assumed: the build does not give them.
GAP, PIPE_WIDTH = 4.5, 2.0
ENTRY_X = 8.0
GAP_BELOW_ORIGIN = 1.5

_RADIUS = CAT_HEIGHT / 2
_REACH = (CAT_WIDTH - CAT_HEIGHT + PIPE_WIDTH) / 2
"""From the capsule's centre to a pipe's centre, when its straight part first meets the pipe."""

PASSED_X = CAT_X + CAT_OFFSET_X - _REACH - _RADIUS
_TICKS_TO_PASS = (ENTRY_X - PASSED_X) / (PIPE_SPEED * TICK_S)
_PIPES_KEPT = 4


def pipe_x(number: NDArray[np.int64], ticks: NDArray[np.int64]) -> NDArray[np.floating]:
    return ENTRY_X - (ticks - number * TICKS_PER_PIPE) * (PIPE_SPEED * TICK_S)


class Flight:
    def __init__(self, count: int) -> None:
        self.y, self.speed = np.zeros(count), np.zeros(count)
        self.ticks, self.scores = np.zeros(count, np.int64), np.zeros(count, np.int64)
        self._cats = np.arange(count)
        self._origins = np.zeros((count, _PIPES_KEPT))

    def origin(self, number: NDArray[np.int64]) -> NDArray[np.float64]:
        """The height of each cat's pipe of that number: the last one passed, the next, or the two after."""
        return self._origins[self._cats, number % _PIPES_KEPT]

    def restart(self, which: NDArray[np.bool_], rng: np.random.Generator) -> None:
        self.y[which] = self.speed[which] = self.ticks[which] = self.scores[which] = 0
        self._origins[which] = rng.uniform(*PIPE_ORIGINS, (np.count_nonzero(which), _PIPES_KEPT))

    def fly(self, jumps: NDArray[np.int64], ticks: int, rng: np.random.Generator) -> NDArray[np.bool_]:
        """Jump or not, then coast for some ticks. Returns who hit something in any of them."""
        # Typed as arrays, these long sums take pyright many minutes.
        each = cast(Any, np.arange(1, ticks + 1)[:, None])
        speed = cast(Any, np.where(jumps, JUMP_SPEED, self.speed))
        # Unity adds gravity to the speed first, then the speed to the position.
        y = speed * (each * TICK_S) + self.y - each * (GRAVITY * TICK_S**2) * (each + 1) / 2
        middle = y + CAT_OFFSET_Y
        beside = abs(cast(Any, pipe_x(self.scores, each + self.ticks)) - (CAT_X + CAT_OFFSET_X)) - _REACH
        inside = GAP / 2 - abs(middle - (self.origin(self.scores) - GAP_BELOW_ORIGIN))
        hit = cast(Any, np.hypot(np.maximum(beside, 0), np.maximum(inside, 0))) < _RADIUS
        dead = (hit | (middle < FLOOR + _RADIUS) | (middle > CEILING - _RADIUS)).any(axis=0)
        self.y, self.speed = y[-1], speed - GRAVITY * TICK_S * ticks
        self.ticks += ticks
        passed = ~dead & (self.ticks - self.scores * TICKS_PER_PIPE > _TICKS_TO_PASS)
        if count := np.count_nonzero(passed):
            self.scores += passed
            self._origins[passed, (self.scores[passed] + 2) % _PIPES_KEPT] = rng.uniform(*PIPE_ORIGINS, count)
        return np.asarray(dead)
