"""Everything that decides a training run, apart from the game."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Settings:
    hidden: tuple[int, ...] = (32,)
    shared: bool = False
    """One network with two heads, in place of a separate actor and critic."""
    envs: int = 16
    """For each worker."""
    rollout: int = 8
    """The n of the n-step returns."""
    discount: float = 0.9
    learning_rate: float = 0.01
    anneal: bool = False
    """Let the learning rate fall to 0 over the run."""
    entropy: float = 0.0
    critic_weight: float = 0.5
    normalise_advantages: bool = False
    gradient_limit: float = float("inf")
    epsilon_step: float = 0.0
    """If set, the chance of a random action starts at 1 and falls by this each episode, to this."""
    length: int = 200_000
    in_episodes: bool = False
    """Whether `length` counts episodes, not steps."""
    bootstrap_through_death: bool = False
    """A fault, kept to show what it does."""
    seed: int = 0
