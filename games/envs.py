"""Gymnasium's two forms, single and vector, around one simulation of many games at once."""

from collections.abc import Callable
from typing import Any, Protocol

import gymnasium
import numpy as np
from gymnasium.spaces import Box, Discrete
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space
from numpy.typing import NDArray

type Floats = NDArray[np.float32]
type Integers = NDArray[np.int64]
type Mask = NDArray[np.bool_]


class Simulation(Protocol):
    scores: Integers

    @property
    def observation_space(self) -> Box: ...

    def restart(self, which: Mask, rng: np.random.Generator) -> None: ...

    def step(self, actions: Integers, rng: np.random.Generator) -> tuple[Floats, Mask]:
        """Rewards, and who died."""
        ...

    def observe(self) -> Floats: ...


class VectorGame(VectorEnv[Any, Any, Any]):
    """A game that ends restarts in the same step. Reaching `score_cap` is a time limit, not a death."""

    def __init__(self, simulation: Callable[..., Simulation], num_envs: int, score_cap: int, **options: object) -> None:
        self.simulation, self.num_envs, self._score_cap = simulation(num_envs, **options), num_envs, score_cap
        self.metadata = {"autoreset_mode": AutoresetMode.SAME_STEP}
        self.single_observation_space, self.single_action_space = self.simulation.observation_space, Discrete(2)
        self.observation_space = batch_space(self.single_observation_space, num_envs)
        self.action_space = batch_space(self.single_action_space, num_envs)

    def reset(self, *, seed: int | None = None, options: dict[str, Any] | None = None) -> tuple[Floats, dict[str, Any]]:
        super().reset(seed=seed)
        self.simulation.restart(np.ones(self.num_envs, bool), self.np_random)
        return self.simulation.observe(), {}

    def step(self, actions: Integers) -> tuple[Floats, Floats, Mask, Mask, dict[str, Any]]:
        simulation, info = self.simulation, {}
        rewards, dead = simulation.step(actions, self.np_random)
        capped = simulation.scores >= self._score_cap
        ended = dead | capped
        if np.count_nonzero(ended):
            info = {"final_obs": simulation.observe(), "_final_obs": ended}
            info |= {"final_info": {"score": simulation.scores.copy(), "_score": ended}, "_final_info": ended}
            simulation.restart(ended, self.np_random)
        return simulation.observe(), rewards, dead, capped, info


class SingleGame(gymnasium.Env[Any, Any]):
    def __init__(self, simulation: Callable[..., Simulation], score_cap: int, **options: object) -> None:
        self.simulation, self._score_cap = simulation(1, **options), score_cap
        self.observation_space, self.action_space = self.simulation.observation_space, Discrete(2)

    def reset(self, *, seed: int | None = None, options: dict[str, Any] | None = None) -> tuple[Floats, dict[str, Any]]:
        super().reset(seed=seed)
        self.simulation.restart(np.ones(1, bool), self.np_random)
        return self.simulation.observe()[0], {}

    def step(self, action: int) -> tuple[Floats, float, bool, bool, dict[str, Any]]:
        rewards, dead = self.simulation.step(np.array([action]), self.np_random)
        score = int(self.simulation.scores[0])
        return (
            self.simulation.observe()[0],
            float(rewards[0]),
            bool(dead[0]),
            score >= self._score_cap,
            {"score": score},
        )


def register(name: str, simulation: Callable[..., Simulation], score_cap: int) -> None:
    gymnasium.register(
        name,
        entry_point=f"{__name__}:SingleGame",
        vector_entry_point=f"{__name__}:VectorGame",
        kwargs={"simulation": simulation, "score_cap": score_cap},
    )
