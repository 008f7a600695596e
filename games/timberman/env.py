"""Timberman for a learner: untimed, the six values in, 0 (left) or 1 (right) out.

The rewards are the paper's: -1 for dying, 0.5 for surviving, and 0.5 more for surviving a branch in row 5
or 6. They pay both sides alike until a branch is close, so `shaping` adds a reward for standing opposite the
nearest branch. A policy that moves early can keep more taps in flight.

`crowding` is the chance of a branch right above another, as other games have them. Where that leaves opposite
branches in rows 5 and 6, only row 5 kills.
"""

import numpy as np
from gymnasium.spaces import Box

from ...basics.side import ROWS, State
from ..envs import Floats, Integers, Mask, register
from .rules import BRANCH_ODDS, EMPTY_AT_START, is_fatal, next_row

TIMBERMAN = "timbertap/Timberman-v0"
PAPER_SCORE_CAP = 175
SHAPING = 0.25
CROWDING = 0.35
"""Of the trees on which the shipped policy is trained."""

SIMILAR_BRANCH_ODDS = 0.4
"""T-A2C's other game: the next branch is 2 rows up 40% of the time, not 82%."""

OBSERVATIONS = Box(-1, 1, (ROWS,), np.float32)

# A tree is a number in base 3, top row first, so that a step is a few lookups.
_TOP = 3 ** (ROWS - 1)
_STATES = np.arange(3**ROWS)[:, None] // 3 ** np.arange(ROWS)[::-1] % 3 - 1
_BARE = 3**ROWS // 2


def reward(state: State, side: int, shaping: float = SHAPING) -> float:
    state = (*state[:-1], 0) if state[-2] == -state[-1] else state
    if is_fatal(state[-2], state[-1], side):
        return -1.0
    nearest = next((row for row in reversed(state) if row), 0)
    return 0.5 + 0.5 * any(state[-2:]) + shaping * (side == -nearest)


class Trees:
    observation_space = OBSERVATIONS

    def __init__(
        self, count: int, shaping: float = SHAPING, branch_odds: float = BRANCH_ODDS, crowding: float = 0.0
    ) -> None:
        self._trees, self.scores = np.full(count, _BARE), np.zeros(count, np.int64)
        self._observations = _STATES.astype(np.float32)
        self._rewards = np.array([[reward(s, side, shaping) for side in (-1, 1)] for s in _STATES.tolist()], np.float32)
        # For each tree, what it becomes with luck in each band between these.
        self._bands = np.unique([crowding / 2, crowding, branch_odds / 2, branch_odds])
        lucks = np.convolve([0, *self._bands, 1], [0.5, 0.5], "valid")
        tops = np.where(_STATES[:, :1] == 0, next_row(0, lucks, branch_odds), next_row(0, lucks, crowding))
        self._chopped = np.arange(3**ROWS)[:, None] // 3 + (tops + 1) * _TOP

    def restart(self, which: Mask, rng: np.random.Generator) -> None:
        trees = np.full(np.count_nonzero(which), _BARE)
        for _ in range(ROWS - EMPTY_AT_START):
            trees = self._grown(trees, rng)
        self._trees[which], self.scores[which] = trees, 0

    def step(self, actions: Integers, rng: np.random.Generator) -> tuple[Floats, Mask]:
        rewards = self._rewards[self._trees, actions]
        dead = rewards < 0
        self._trees = self._grown(self._trees, rng)
        self.scores += ~dead
        return rewards, dead

    def observe(self) -> Floats:
        return self._observations.take(self._trees, axis=0)

    def _grown(self, trees: Integers, rng: np.random.Generator) -> Integers:
        return self._chopped[trees, self._bands.searchsorted(rng.random(len(trees)))]


register(TIMBERMAN, Trees, PAPER_SCORE_CAP)
