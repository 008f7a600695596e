"""Timberman's rules, with no drawing.

A woodcutter stands left or right of a tree. A tap moves him to that side and chops the lowest log, and
the tree drops one row. He dies if a branch on his side is in the row that he chops or in the one that
drops onto him, or when the timer runs out. The score is the number of chops.

Branches are never in adjacent rows, take either side equally, and leave the three lowest rows empty at
the start. The timer starts half full and runs from the first tap. It drains faster with each level.
"""

import itertools
from collections import deque
from collections.abc import Callable
from random import Random

import numpy as np
from numpy.typing import NDArray

from ...basics.ending import Ending
from ...basics.side import ROWS, Side, State

BRANCH_ODDS = 0.82
"""Of a branch above an empty row. The next branch is then 2 rows up 82% of the time, and 3 rows up 15%."""

EMPTY_AT_START = 3
CHOPS_PER_LEVEL = 20
REFILL_PER_CHOP = 0.025
FIRST_DRAIN_PER_S, DRAIN_STEP_PER_S = 0.097, 0.005


def next_row[Rows: (int, NDArray[np.int64])](
    below: Rows, luck: float | NDArray[np.float64], odds: float = BRANCH_ODDS
) -> Rows:
    """The row above `below`, for one tree or many, from numbers drawn evenly from 0 to 1."""
    side = 2 * (luck < odds / 2) - 1
    return (below == 0) * (luck < odds) * side  # pyright: ignore[reportReturnType]


def is_fatal[Rows: (int, NDArray[np.int64])](row5: Rows, row6: Rows, side: Rows) -> bool | NDArray[np.bool_]:
    return (row5 == side) | (row6 == side)


def reachable_states() -> list[State]:
    states = itertools.product((-1, 0, 1), repeat=ROWS)
    return [state for state in states if not any(upper and lower for upper, lower in itertools.pairwise(state))]


def fatal_choices(choose: Callable[[State], Side]) -> list[State]:
    """The reachable states in which a policy would die."""
    return [state for state in reachable_states() if is_fatal(state[-2], state[-1], int(choose(state)))]


class Round:
    KNOWN_ROWS = 8

    def __init__(self, rng: Random, drain: float = 1.0) -> None:
        """`drain` is the timer's speed against the real game's. At 0 only a branch ends the round."""
        self._rng, self._drain = rng, drain
        self.rows = deque([0] * EMPTY_AT_START, maxlen=self.KNOWN_ROWS)
        """From the ground up."""
        while len(self.rows) < self.KNOWN_ROWS:
            self._grow()
        self.player = Side.LEFT
        self.score = 0
        self.timer = 0.5
        self.played_s = 0.0
        self.end: Ending | None = None

    @property
    def level(self) -> int:
        return 1 + self.score // CHOPS_PER_LEVEL

    @property
    def state(self) -> State:
        return tuple(self.rows[height] for height in reversed(range(ROWS)))

    def chop(self, side: Side) -> int | None:
        """Return the row that was cut, or None if he walked into a branch and cut nothing."""
        self.player, cut = side, self.rows[0]
        if is_fatal(self.rows[1], cut, int(side)):
            self.end = Ending.BRANCH
        if cut == side:
            return None
        self._grow()
        self.score += 1
        self.timer = min(1.0, self.timer + REFILL_PER_CHOP)
        return cut

    def wait(self, seconds: float) -> None:
        if self.end or not self.score:
            return
        self.played_s += seconds
        self.timer -= seconds * self._drain * (FIRST_DRAIN_PER_S + DRAIN_STEP_PER_S * (self.level - 1))
        if self.timer <= 0:
            self.timer, self.end = 0.0, Ending.TIMER

    def _grow(self) -> None:
        self.rows.append(next_row(self.rows[-1], self._rng.random()))
