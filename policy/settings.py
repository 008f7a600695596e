"""Everything that decides a training run, apart from the game. Each field is an option of `train policy`."""

import math
from dataclasses import dataclass, field, fields, replace
from typing import Any

from ..basics.errors import InputError


def _setting(default: object, meaning: str, least: float = 0, most: float = math.inf) -> Any:  # noqa: ANN401
    return field(default=default, metadata={"meaning": meaning, "range": (least, most)})


@dataclass(frozen=True)
class Settings:
    """The defaults are those of the shipped Timberman policy."""

    hidden: tuple[int, ...] = _setting((32,), "The widths of the hidden layers, such as 64,64.", 1, 4096)
    shared: bool = _setting(False, "One network with two heads, in place of a separate actor and critic.")
    envs: int = _setting(32, "Games at once, for each worker.", 1, 2**16)
    rollout: int = _setting(8, "The n of the n-step returns.", 1, 2**16)
    discount: float = _setting(0.5, "The worth of a reward that is one step further off.", most=1)
    learning_rate: float = _setting(0.01, "Adam's.", most=1)
    anneal: bool = _setting(True, "Let the learning rate fall to 0 over the run.")
    entropy: float = _setting(0.02, "The weight of the bonus for undecided actions.", most=100)
    critic_weight: float = _setting(0.5, "The weight of the critic's loss.", most=100)
    normalise_advantages: bool = _setting(False, "Give each rollout's advantages mean 0 and deviation 1.")
    gradient_limit: float = _setting(math.inf, "The gradient is scaled down to this norm.")
    epsilon_step: float = _setting(
        0.0, "The chance of a random action falls from 1 by this an episode, to this.", most=1
    )
    length: int = _setting(400_000, "Steps or episodes in all.", 1)
    in_episodes: bool = _setting(False, "Whether the length counts episodes, not steps.")
    bootstrap_through_death: bool = _setting(False, "A fault of the paper's code, kept to show what it does.")
    seed: int = _setting(0, "The same seed gives the same weights.")

    def __post_init__(self) -> None:
        for each in fields(self):
            value, (least, most) = getattr(self, each.name), each.metadata["range"]
            if not all(least <= number <= most for number in (value if isinstance(value, tuple) else [value])):
                raise InputError(f"{each.name} cannot be {value}: give it from {least} to {most}.")


_PLAIN = Settings(anneal=False, entropy=0)

PAPER = replace(_PLAIN, envs=1, discount=0.9, critic_weight=1, epsilon_step=0.001, length=1000, in_episodes=True)
LIVE = replace(_PLAIN, envs=1, rollout=4, learning_rate=0.02, entropy=0.01, length=3000)
"""For Timberman on a screen or a device, where steps are dear."""

CONTROL = Settings(
    hidden=(64, 64),
    envs=16,
    rollout=16,
    discount=0.99,
    learning_rate=0.003,
    entropy=0.01,
    gradient_limit=1,
    length=500_000,
)
"""For envs that nobody here wrote."""

CAT = replace(CONTROL, envs=128, discount=0.97, entropy=0.003, normalise_advantages=True, length=8_000_000)
UNITY_CAT = replace(CAT, envs=1, rollout=128, learning_rate=0.005, length=40_000)
"""Each env is a whole Unity process."""

ORIGINAL_CAT = replace(
    _PLAIN,
    hidden=(256, 256),
    shared=True,
    envs=1,
    rollout=1,
    discount=0.8,
    learning_rate=2e-7,
    critic_weight=1,
    length=20_000,
    bootstrap_through_death=True,
)
"""Those of HungryCat's author."""
