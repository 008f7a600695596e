from pathlib import Path

import gymnasium
import numpy as np
import pytest
from blind_game import ScriptedPolicy
from command import in_process
from gymnasium.utils.env_checker import check_env

from timbertap.games.hungrycat.env import HUNGRYCAT, SENSES
from timbertap.games.timberman.env import TIMBERMAN, reward
from timbertap.games.unity.cat import CatSenses
from timbertap.policy.storage import load_policy


@pytest.mark.parametrize(("name", "options"), [(TIMBERMAN, {}), (HUNGRYCAT, {}), (HUNGRYCAT, SENSES)])
def test_check_env(name, options):
    env = gymnasium.make(name, **options)
    check_env(env.unwrapped, skip_render_check=True)
    assert env.reset(seed=0)[0] in env.observation_space


def test_the_papers_rewards():
    near, far = (0, 0, 0, 0, -1, 0), (0, 0, -1, 0, 0, 0)
    assert [reward(near, -1, 0), reward(near, 1, 0), reward(far, -1, 0), reward(far, 1, 0)] == [-1, 1, 0.5, 0.5]
    assert reward(far, 1) > reward(far, -1)


def test_each_step_drops_the_tree_by_a_row():
    env = gymnasium.make(TIMBERMAN)
    state, capped = env.reset(seed=0)[0], False
    while not capped:
        following, _, dead, capped, info = env.step(int(ScriptedPolicy().choose(state.astype(int).tolist()) > 0))
        assert (dead, following[1:].tolist()) == (False, state[:-1].tolist())
        state = following
    assert info["score"] == 175


def ticks_survived(choose):
    env, ticks = gymnasium.make(HUNGRYCAT), 1
    env.reset(seed=0)
    while not env.step(choose())[2]:
        ticks += 1
    return ticks


def test_the_cat_dies_when_its_authors_logs_say():
    rng = np.random.default_rng(0)
    assert ticks_survived(lambda: 0) == 51
    assert 77 <= np.median([ticks_survived(lambda: rng.integers(2)) for _ in range(30)]) <= 83


def test_the_builds_raw_numbers_become_the_built_in_senses():
    raw, built_in = CatSenses(gymnasium.make(HUNGRYCAT)), gymnasium.make(HUNGRYCAT, **SENSES)
    seen, expected, dead = raw.reset(seed=3)[0], built_in.reset(seed=3)[0], False
    while not dead:
        assert seen == pytest.approx(expected, abs=1e-3)
        jump = int(expected[2] > 0.25)
        (seen, *_, counted), (expected, _, dead, _, info) = raw.step(jump), built_in.step(jump)
        dead |= info["score"] == 4
    assert counted["score"] == info["score"] > 0


@pytest.fixture
def train_on_unity(unity_python, tmp_path):
    build = tmp_path / "cat.x86_64"
    build.write_text(f'#!/bin/sh\nexec "{unity_python}" "{Path(__file__).parents[1]}/rigs/unity_standin.py" "$@"\n')
    build.chmod(0o755)
    command = "train", "policy", "--out", tmp_path / "out", "--unity", build, "--unity-python", unity_python
    return lambda *options: in_process(*command, *options)


def test_a_unity_build_trains_and_a_crash_leaves_the_checkpoint_whole(train_on_unity, tmp_path, monkeypatch):
    train_on_unity("--steps", 200).succeeded()
    before = load_policy(tmp_path / "out/policy.safetensors").record
    monkeypatch.setenv("CRASH_AT_TICK", "1500")
    train_on_unity("--steps", 10_000, "--resume").refused("Unity build", "--resume", code=1)
    after = load_policy(tmp_path / "out/policy.safetensors").record
    assert 0 < before["episodes"] < after["episodes"]


def test_a_missing_build_or_a_wrong_python_gets_one_line(train_on_unity):
    train_on_unity("--unity", "absent.exe").refused("no Unity build", "absent.exe")
    train_on_unity("--unity-python", "/usr/bin/python3").refused("cannot run mlagents-envs")
