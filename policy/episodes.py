"""Counts what happens in a vector of games, and scores a policy on them."""

from collections import Counter
from collections.abc import Callable
from contextlib import closing
from typing import Any, NamedTuple

import numpy as np
from gymnasium.spaces import Box, Discrete
from gymnasium.vector import VectorEnv
from numpy.typing import NDArray

from ..basics.errors import InputError
from .storage import Floats

type Mask = NDArray[np.bool_]


class Episode(NamedTuple):
    env: int
    total_reward: float
    score: float
    """The game's own, or the total reward if it reports none."""
    died: bool


def sizes_of(envs: VectorEnv[Any, Any, Any]) -> tuple[int, int]:
    """The numbers of inputs and of actions."""
    seen, actions = envs.single_observation_space, envs.single_action_space
    if not isinstance(seen, Box) or len(seen.shape) != 1:
        raise InputError(f"This env's observation is {seen}: choose one that gives a flat list of numbers.")
    if not isinstance(actions, Discrete) or actions.start:
        raise InputError(f"This env's actions are {actions}: choose one whose actions are Discrete, from 0.")
    return seen.shape[0], int(actions.n)


class Scorekeeper:
    def __init__(self, envs: int) -> None:
        self._totals = np.zeros(envs, np.float32)
        self._episodes: list[Episode] = []

    def note(self, rewards: Floats, dead: Mask, timed_out: Mask, info: dict[str, Any]) -> None:
        self._totals += rewards
        if "final_obs" in info:
            scores = info["final_info"].get("score", self._totals)
            for env in np.flatnonzero(dead | timed_out).tolist():
                self._episodes.append(Episode(env, float(self._totals[env]), float(scores[env]), bool(dead[env])))
                self._totals[env] = 0

    def take(self) -> list[Episode]:
        episodes, self._episodes = self._episodes, []
        return episodes


def greedy_scores(
    choose: Callable[[Floats], NDArray[np.int64]], envs: VectorEnv[Any, Any, Any], seed: int, games: int = 1
) -> list[float]:
    """The first games of each env, so that short games are not counted more often than long ones."""
    scorekeeper, counts, scores = Scorekeeper(envs.num_envs), Counter[int](), []
    with closing(envs):
        observations = envs.reset(seed=seed)[0]
        while len(scores) < envs.num_envs * games:
            observations, rewards, dead, timed_out, info = envs.step(choose(observations))
            scorekeeper.note(rewards, dead, timed_out, info)
            for episode in scorekeeper.take():
                counts[episode.env] += 1
                scores += [episode.score] * (counts[episode.env] <= games)
    return scores
