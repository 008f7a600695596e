"""Advantage actor-critic with n-step returns: play a few steps, work out returns, follow the gradient.

All three of the paper's learners are this file. A2C is one `Worker` feeding one `Learner`. T-A2C gives the
learner other starting weights, and A3C gives it several workers, which do not wait for each other.
"""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np
import torch
from gymnasium.vector import VectorEnv
from numpy.typing import NDArray
from threadpoolctl import threadpool_limits
from torch.optim.adam import adam

from .actor import forward
from .episodes import Episode, Scorekeeper, sizes_of
from .network import Network
from .settings import Settings
from .storage import Floats

type MakeEnvs = Callable[[int], VectorEnv[Any, Any, Any]]
"""Given how many. An env that ends must restart in the same step."""

_ADAM: dict[str, Any] = {"beta1": 0.9, "beta2": 0.999, "eps": 1e-5, "weight_decay": 0}
_ADAM |= {"fused": True, "amsgrad": False, "maximize": False}


class Rollout(NamedTuple):
    """Steps down, envs across."""

    observations: Floats
    actions: NDArray[np.int64]
    rewards: Floats
    ended: NDArray[np.bool_]
    end_values: Floats
    """Where an episode ended: 0 at a death, and the critic's value of the last state at a time limit."""
    last_values: Floats


def n_step_returns(rollout: Rollout, discount: float) -> Floats:
    returns = (rollout.rewards + discount * rollout.end_values).astype(np.float32)
    carried = discount * ~rollout.ended
    following = rollout.last_values
    for step in reversed(range(len(returns))):
        returns[step] += carried[step] * following
        following = returns[step]
    return returns


def losses(network: Network, rollout: Rollout, settings: Settings) -> tuple[torch.Tensor, torch.Tensor]:
    """The actor's and the critic's. Returns come from numpy, so no gradient flows into the target."""
    returns = torch.from_numpy(n_step_returns(rollout, settings.discount).ravel())
    logits, values = network(torch.from_numpy(rollout.observations.reshape(len(returns), -1)))
    advantages = returns - values.detach()
    if settings.normalise_advantages and len(advantages) > 1:
        advantages = (advantages - advantages.mean()) / (advantages.std() + 1e-6)
    log_chances = logits.log_softmax(1)
    actor_loss = -log_chances.gather(1, torch.from_numpy(rollout.actions.reshape(-1, 1))).view(-1).dot(advantages)
    if settings.entropy:
        actor_loss = actor_loss + settings.entropy * (log_chances.exp() * log_chances).sum()
    return actor_loss / len(returns), torch.nn.functional.mse_loss(values, returns)


class Report(NamedTuple):
    """What a worker hands in after one rollout."""

    gradient: Floats
    steps: int
    actor_loss: float
    critic_loss: float
    episodes: list[Episode]


class Worker:
    """Plays its own games with the weights that it is given."""

    def __init__(self, make_envs: MakeEnvs, settings: Settings, stream: int = 0) -> None:
        """Workers with the same seed and different streams see different games."""
        # On networks this small, threads cost more than they save, and many times more on a busy computer.
        torch.set_num_threads(1)
        threadpool_limits(1, "blas")
        self._envs, self._settings = make_envs(settings.envs), settings
        self.sizes = sizes_of(self._envs)
        self._network = Network(*self.sizes, settings)
        self._rng = np.random.default_rng([settings.seed, stream])
        self._observations = self._envs.reset(seed=int(self._rng.integers(2**31)))[0]
        self._scorekeeper = Scorekeeper(settings.envs)

    def work(self, weights: Floats, epsilon: float) -> Report:
        network = self._network
        network.weights.numpy()[:] = weights
        rollout = self.play(epsilon)
        actor_loss, critic_loss = losses(network, rollout, self._settings)
        network.gradient.zero_()
        actor_loss.add(critic_loss, alpha=self._settings.critic_weight).backward()
        episodes = self._scorekeeper.take()
        return Report(network.gradient.numpy(), rollout.rewards.size, actor_loss.item(), critic_loss.item(), episodes)

    def play(self, epsilon: float) -> Rollout:
        settings, network, (inputs, choices) = self._settings, self._network, self.sizes
        shape = settings.rollout, settings.envs
        observations, actions = np.empty((*shape, inputs), np.float32), np.empty(shape, np.int64)
        rewards, ended, end_values = np.empty(shape, np.float32), np.zeros(shape, bool), np.zeros(shape, np.float32)
        # The largest of logits plus Gumbel noise is a sample of the softmax. Far more noise is a random action.
        noise = self._rng.gumbel(size=(*shape, choices))
        if epsilon:
            noise[self._rng.random(shape) < epsilon] *= 1e9
        steps = 0
        while steps < settings.rollout:
            observations[steps] = self._observations
            actions[steps] = (forward(network.actor, observations[steps]) + noise[steps]).argmax(1)
            self._observations, rewards[steps], dead, timed_out, info = self._envs.step(actions[steps])
            self._scorekeeper.note(rewards[steps], dead, timed_out, info)
            if "final_obs" in info:
                ended[steps] = dead | timed_out
                goes_on = ended[steps] if settings.bootstrap_through_death else timed_out & ~dead
                if goes_on.any():
                    end_values[steps, goes_on] = self._values(np.stack(info["final_obs"][goes_on]))
            steps += 1
            if settings.envs == 1 and ended[steps - 1, 0]:
                break  # As in the paper. It also keeps an update from waiting on a live game's restart.
        columns = observations, actions, rewards, ended, end_values
        return Rollout(*(column[:steps] for column in columns), self._values(self._observations))  # pyright: ignore

    def close(self) -> None:
        self._envs.close()

    def _values(self, observations: Floats) -> Floats:
        return forward(self._network.critic, observations.astype(np.float32))[:, 0]


@dataclass
class Learner:
    """The one global network, and its optimiser."""

    network: Network
    settings: Settings
    steps: int = 0
    episodes: int = 0
    optimiser: dict[str, torch.Tensor] = field(init=False)
    """Adam's state."""

    def __post_init__(self) -> None:
        averages = {name: torch.zeros_like(self.network.weights) for name in ("exp_avg", "exp_avg_sq")}
        self.optimiser = averages | {"step": torch.zeros(())}

    @property
    def done(self) -> int:
        """Of the settings' length."""
        return self.episodes if self.settings.in_episodes else self.steps

    @property
    def epsilon(self) -> float:
        step = self.settings.epsilon_step
        return max(step, 1 - step * self.episodes) if step else 0.0

    def update(self, report: Report) -> None:
        settings, state = self.settings, self.optimiser
        norm = float(report.gradient @ report.gradient) ** 0.5
        self.network.gradient.numpy()[:] = report.gradient * min(1, settings.gradient_limit / (norm + 1e-9))
        rate = settings.learning_rate * (1 - settings.anneal * self.done / settings.length)
        tensors = [self.network.weights], [self.network.gradient], [state["exp_avg"]], [state["exp_avg_sq"]]
        # The function, since torch's Adam class takes four seconds to import its compiler.
        adam(*tensors, [], [state["step"]], lr=rate, **_ADAM)
        self.steps += report.steps
        self.episodes += len(report.episodes)
