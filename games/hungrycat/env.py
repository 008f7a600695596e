"""HungryCat for a learner: four numbers in, 0 (nothing) or 1 (jump) out.

With no options it is its author's set-up: a decision every tick; the cat's height, the newest pipe's x and
origin, and the cat's speed, all raw; 1 for each step survived and -10 for dying.
"""

import numpy as np
from gymnasium.spaces import Box

from ..envs import Floats, Integers, Mask, register
from . import rules

HUNGRYCAT = "timbertap/HungryCat-v0"
SCORE_CAP = 1000
TICKS_PER_DECISION = 5
SMALL_REWARDS = 0.03, -1.0
"""For a decision survived, and for dying."""

SENSES = {"ticks_per_decision": TICKS_PER_DECISION, "next_pipe": True, "scaled": True, "small_rewards": True}
"""The options with which A2C learns."""


def relative(seen: Floats) -> Floats:
    """The author's four numbers, scaled to about 1, with the pipe's gap measured from the cat."""
    return seen @ _SCALES + _SHIFTS


_SCALES = np.array([[1 / 8, 0, -1 / 3, 0], [0, 1 / 4, 0, 0], [0, 0, 1 / 3, 0], [0, 0, 0, 1 / 7]], np.float32)
_SHIFTS = np.array([0, -rules.CAT_X / 4 - 0.5, -rules.GAP_BELOW_ORIGIN / 3, 0], np.float32)


class Cats(rules.Flight):
    observation_space = Box(-40, 40, (4,), np.float32)

    def __init__(
        self,
        count: int,
        ticks_per_decision: int = 1,
        next_pipe: bool = False,
        scaled: bool = False,
        small_rewards: bool = False,
    ) -> None:
        """`next_pipe` shows the pipe to be passed, not the newest."""
        super().__init__(count)
        self.ticks_per_decision, self._next_pipe, self._scaled = ticks_per_decision, next_pipe, scaled
        self._rewards = np.array(SMALL_REWARDS if small_rewards else (1, -10), np.float32)

    def step(self, actions: Integers, rng: np.random.Generator) -> tuple[Floats, Mask]:
        dead = self.fly(actions, self.ticks_per_decision, rng)
        return self._rewards[dead.view(np.uint8)], dead

    def observe(self) -> Floats:
        pipe = self.scores if self._next_pipe else self.ticks // rules.TICKS_PER_PIPE
        seen = np.array([self.y, rules.pipe_x(pipe, self.ticks), self.origin(pipe), self.speed], np.float32).T
        return relative(seen) if self._scaled else seen


register(HUNGRYCAT, Cats, SCORE_CAP)
