import itertools
from dataclasses import replace

import numpy as np
import pytest
import torch
from gymnasium import make_vec
from threadpoolctl import threadpool_info, threadpool_limits

from timbertap.games.timberman.env import TIMBERMAN
from timbertap.games.timberman.rules import fatal_choices, reachable_states
from timbertap.policy.a2c import Rollout, Worker, losses, n_step_returns
from timbertap.policy.actor import forward
from timbertap.policy.network import Network
from timbertap.policy.settings import Settings


def rollout(rewards, ended=(0, 0, 0), end_values=(0, 0, 0), last_value=8):
    def column(values, kind=np.float32):
        return np.array(values, kind)[:, None]

    observations = np.ones((3, 1, 6), np.float32)
    actions = column([0, 1, 0], np.int64)
    return Rollout(
        observations, actions, column(rewards), column(ended, bool), column(end_values), np.float32([last_value])
    )


@pytest.mark.parametrize(
    ("case", "returns"),
    [
        (rollout([1, 2, 4]), [1 + 0.5 * 6, 2 + 0.5 * 8, 4 + 0.5 * 8]),
        (rollout([1, -1, 4], ended=(0, 1, 0)), [1 + 0.5 * -1, -1, 8]),
        (rollout([1, 2, -1], ended=(0, 0, 1)), [1 + 0.5 * 1.5, 2 + 0.5 * -1, -1]),
        (rollout([1, 2, 4], ended=(0, 1, 0), end_values=(0, 10, 0)), [1 + 0.5 * 7, 2 + 0.5 * 10, 8]),
    ],
    ids=["plain", "death", "death at the end", "time limit"],
)
def test_returns_by_hand(case, returns):
    assert n_step_returns(case, 0.5).ravel().tolist() == returns


def test_a_worker_bootstraps_at_a_time_limit_and_not_through_death():
    worker = Worker(lambda count: make_vec(TIMBERMAN, count, score_cap=4), Settings(envs=64))
    played = worker.play(epsilon=0)
    died = played.rewards < 0
    capped = played.ended & ~died
    assert (died.any(), capped.any(), played.ended[died].all()) == (True, True, True)
    assert not played.end_values[~capped].any()
    assert np.count_nonzero(played.end_values[capped]) > 0.8 * capped.sum()


def test_a_worker_keeps_numpy_to_one_thread():
    with threadpool_limits(2, "blas"):
        Worker(lambda count: make_vec(TIMBERMAN, count), Settings())
        assert {pool["num_threads"] for pool in threadpool_info() if pool["user_api"] == "blas"} == {1}


def test_the_target_is_detached_and_the_actors_loss_leaves_the_critic_alone():
    settings, case = Settings(discount=0.5, entropy=0), rollout([1, 2, 4])
    network = Network(6, 2, settings)
    actor_loss, critic_loss = losses(network, case, settings)
    actor_loss.backward()
    assert not any(tensor.grad.any() for name, tensor in network._tensors.items() if name.startswith("critic"))
    critic_loss.backward()
    value = forward(network.critic, case.observations[0]).item()
    assert network._tensors["critic.1.bias"].grad.item() == pytest.approx(2 * (value - 6), rel=1e-5)


@pytest.mark.parametrize("shared", [False, True])
def test_numpy_and_torch_agree(shared):
    network, seen = Network(4, 3, replace(Settings(), hidden=(8, 8), shared=shared)), np.float32([[1, -2, 0.5, 3]])
    logits, values = network(torch.from_numpy(seen))
    assert forward(network.actor, seen) == pytest.approx(logits.detach().numpy(), abs=1e-6)
    assert forward(network.critic, seen)[0] == pytest.approx(values.detach().numpy(), abs=1e-6)


def test_the_shipped_policy_has_no_fatal_choice_and_moves_early(actor):
    assert fatal_choices(actor.choose) == []
    assert len(reachable_states()) == 85
    survivable = [state for state in itertools.product((-1, 0, 1), repeat=6) if state[-1] * state[-2] >= 0]
    assert len(survivable) == 567
    for state in filter(any, survivable):
        assert actor.choose(state) == -next(row for row in reversed(state) if row)
