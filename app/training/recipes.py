"""For each game and preset: the env, and the settings that go with it."""

import importlib
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import gymnasium
from gymnasium.vector import AutoresetMode, SyncVectorEnv, VectorEnv

from ...basics.errors import InputError
from ...games.hungrycat.env import HUNGRYCAT, SENSES
from ...games.timberman.env import CROWDING, SIMILAR_BRANCH_ODDS, TIMBERMAN
from ...games.unity.env import UNITY
from ...policy.settings import CAT, ORIGINAL_CAT, PAPER, UNITY_CAT, Settings
from .choices import GameName, Preset

FOREIGN_STEP_LIMIT = 10_000
"""For an env that sets none, so that a good policy's game still ends."""


@dataclass(frozen=True)
class Envs:
    """Makes a vector of envs. Plain data, so that it can go into a checkpoint or to a worker."""

    name: str
    options: dict[str, Any] = field(default_factory=dict)

    @property
    def is_built_in(self) -> bool:
        return self.name in (TIMBERMAN, HUNGRYCAT)

    def __call__(self, count: int) -> VectorEnv[Any, Any, Any]:
        if self.is_built_in:
            return gymnasium.make_vec(self.name, count, **self.options)
        return SyncVectorEnv([self.make_one] * count, copy=False, autoreset_mode=AutoresetMode.SAME_STEP)

    def make_one(self) -> gymnasium.Env[Any, Any]:
        module, _, name = self.name.rpartition(":")
        try:
            if module:
                importlib.import_module(module)
            limit = gymnasium.spec(name).max_episode_steps or FOREIGN_STEP_LIMIT
            return gymnasium.make(name, limit, disable_env_checker=True, **self.options)
        except (gymnasium.error.Error, ImportError, TypeError) as error:
            remedy = "check --env and --env-option; an env from another package is given as MODULE:ID"
            raise InputError(
                f"Cannot make {self.name} ({str(error).splitlines()[0].rstrip('.')}): {remedy}."
            ) from error


@dataclass(frozen=True)
class Recipe:
    envs: Envs
    settings: Settings


RECIPES = {
    (GameName.TIMBERMAN, Preset.DEFAULT): Recipe(Envs(TIMBERMAN, {"crowding": CROWDING}), Settings()),
    (GameName.TIMBERMAN, Preset.PAPER): Recipe(Envs(TIMBERMAN, {"shaping": 0.0}), PAPER),
    (GameName.HUNGRYCAT, Preset.DEFAULT): Recipe(Envs(HUNGRYCAT, SENSES), CAT),
    (GameName.HUNGRYCAT, Preset.ORIGINAL): Recipe(Envs(HUNGRYCAT), ORIGINAL_CAT),
}


def recipe_for(game: GameName, preset: Preset) -> Recipe:
    if (game, preset) not in RECIPES:
        raise InputError(f"{game} has no {preset} preset: paper is for timberman, and original for hungrycat.")
    return RECIPES[game, preset]


def unity_recipe(preset: Preset, build: Path, python: Path | None, time_scale: float) -> Recipe:
    if python is None:
        raise InputError("--unity needs --unity-python: give it a Python 3.10.12 that has mlagents-envs 1.1.0.")
    settings = recipe_for(GameName.HUNGRYCAT, preset).settings
    options = {
        "build": str(build.absolute()),
        "python": str(python),
        "time_scale": time_scale,
        "cat": preset is Preset.DEFAULT,
    }
    return Recipe(Envs(UNITY, options), UNITY_CAT if preset is Preset.DEFAULT else settings)


def similar(envs: Envs) -> Envs:
    """T-A2C's first game."""
    if envs.name != TIMBERMAN:
        raise InputError("Only Timberman has a similar game to pre-train in: give t-a2c a policy by --from.")
    return Envs(TIMBERMAN, envs.options | {"branch_odds": SIMILAR_BRANCH_ODDS})
