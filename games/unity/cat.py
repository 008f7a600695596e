"""Gives HungryCat's own build the senses with which the built-in cat learns."""

from collections import deque
from typing import Any

import gymnasium
import numpy as np

from ..envs import Floats
from ..hungrycat import rules
from ..hungrycat.env import SMALL_REWARDS, TICKS_PER_DECISION, relative


class CatSenses(gymnasium.Wrapper[Any, Any, Any, Any]):
    """The build shows only the newest pipe, so older ones are remembered by their distance behind it."""

    def reset(self, *, seed: int | None = None, options: dict[str, Any] | None = None) -> tuple[Floats, dict[str, Any]]:
        seen = self.env.reset(seed=seed)[0]
        self._pipes, self._newest_x, self._score = deque([seen[1:3].copy()]), seen[1], 0
        return relative(seen), {}

    def step(self, action: int) -> tuple[Floats, float, bool, bool, dict[str, Any]]:
        seen, dead, timed_out = self._tick(action)
        for _ in range(TICKS_PER_DECISION - 1):
            if not (dead or timed_out):
                seen, dead, timed_out = self._tick(0)
        seen[1:3] = self._pipes[0]
        return relative(seen), SMALL_REWARDS[dead], dead, timed_out, {"score": self._score}

    def _tick(self, action: int) -> tuple[Floats, bool, bool]:
        seen, _, dead, timed_out, _ = self.env.step(action)
        self._follow_pipes(seen[1], seen[2])
        return seen, dead, timed_out

    def _follow_pipes(self, x: float, origin: float) -> None:
        is_new = x > self._newest_x
        for pipe in self._pipes:
            pipe[0] -= rules.PIPE_SPEED * rules.TICK_S if is_new else self._newest_x - x
        if is_new:
            self._pipes.append(np.array([x, origin], np.float32))
        if len(self._pipes) > 1 and self._pipes[0][0] < rules.PASSED_X:
            self._pipes.popleft()
            self._score += 1
        self._newest_x = x
