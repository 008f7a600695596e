import os
import subprocess
import sys
from contextlib import closing
from dataclasses import replace
from functools import partial

import numpy as np
import pytest
from command import Command, in_process, wait_for
from phone import two_phones
from PIL import Image

from timbertap.app.training.choices import GameName, Preset
from timbertap.app.training.recipes import RECIPES
from timbertap.games.timberman.rules import fatal_choices
from timbertap.policy.a2c import Learner, Worker
from timbertap.policy.actor import Actor
from timbertap.policy.crews import Processes
from timbertap.policy.network import Network
from timbertap.policy.settings import Settings
from timbertap.policy.storage import load_policy
from timbertap.policy.training import settings_of, train

pytestmark = pytest.mark.torch


def train_policy(out, *options):
    return in_process("train", "policy", "--out", out, "--json", *options)


@pytest.mark.parametrize("algo", ["a2c", "t-a2c", "a3c"])
def test_each_method_learns(tmp_path, algo):
    assert train_policy(tmp_path, "--algo", algo, "--steps", 100_000).succeeded().lines[-1]["mean_score"] == 175
    assert fatal_choices(Actor.load(tmp_path / "policy.safetensors").choose) == []
    assert (tmp_path / "curves.png").exists()
    assert list((tmp_path / "tensorboard").glob("events.*"))


def test_the_seed_decides_the_weights(tmp_path):
    for name, seed in (("a", 1), ("b", 1), ("c", 2)):
        train_policy(tmp_path / name, "--seed", seed, "--steps", 5000).succeeded()
    first, same, other = ((tmp_path / name / "policy.safetensors").read_bytes() for name in "abc")
    assert first == same != other


def test_any_setting_can_be_given_and_is_checked(tmp_path):
    given = "--learning-rate", 0.02, "--hidden", "16,8", "--no-anneal", "--length", 3, "--in-episodes", "--envs", 2
    train_policy(tmp_path / "a", *given).succeeded()
    wanted = Settings(learning_rate=0.02, hidden=(16, 8), anneal=False, length=3, in_episodes=True, envs=2)
    assert settings_of(load_policy(tmp_path / "a/policy.safetensors")) == wanted
    train_policy(tmp_path / "b", "--discount", 2).refused("discount", "from 0 to 1")
    train_policy(tmp_path / "b", "--learning-rate", "nan").refused("learning_rate")
    train_policy(tmp_path / "b", "--hidden", "wide").refused("64,64")


def test_a3c_learns_live_on_two_devices(adb_world, private_home, monkeypatch, tmp_path):
    """The command of docs/learners.md."""
    monkeypatch.setenv("HOME", str(private_home))
    with two_phones(adb_world) as phones, Command(adb_world.enter) as command:
        devices = "--device", "emulator-5554", "--device", "emulator-5556"
        trained = command("train", "policy", "--adb", "--algo", "a3c", *devices, "--out", tmp_path, "--steps", 24)
        assert "worker was lost" not in trained.succeeded().err
        assert all(phone.touches and not phone.strays for phone in phones)
    assert load_policy(tmp_path / "policy.safetensors").record["steps"] >= 24


def test_a_run_is_resumed_and_never_overwritten(tmp_path):
    train_policy(tmp_path, "--steps", 2560).succeeded()
    train_policy(tmp_path).refused("--resume")
    train_policy(tmp_path, "--resume", "--steps", 5120).succeeded()
    saved = load_policy(tmp_path / "policy.safetensors")
    assert (saved.record["steps"], saved.arrays["adam.step"]) == (5120, 20)


def lose_a_worker_and_finish(make_crew, kill):
    recipe, losses = RECIPES[GameName.TIMBERMAN, Preset.DEFAULT], []
    settings = replace(recipe.settings, length=40_000)
    with closing(
        make_crew([partial(Worker, recipe.envs, settings, index) for index in range(2)], losses.append)
    ) as crew:
        learner = Learner(Network(*crew.sizes, settings), settings)
        train(learner, crew, lambda _: learner.steps == 2560 and kill(crew))
        wait_for(lambda: losses or not crew.next_report(learner.network.weights.numpy(), 0))
    assert len(losses) == 1
    assert fatal_choices(Actor(learner.network.actor).choose) == []


def test_a3c_outlasts_a_lost_process():
    lose_a_worker_and_finish(Processes, lambda crew: crew.processes[0].kill())


def test_a3c_outlasts_a_lost_ray_worker():
    """In a network namespace of its own, so that the cluster has only loopback to listen on."""
    script = (
        "import ray, runpy, functools, sys; from timbertap.policy.crews import Cluster;"
        "runpy.run_path(sys.argv[1])['lose_a_worker_and_finish'](functools.partial(Cluster, address='local'),"
        " lambda crew: ray.kill(crew.actors[0]))"
    )
    inside = ["unshare", "--map-root-user", "--net", "sh", "-c", 'ip link set lo up && exec "$@"', "-"]
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(sys.path), "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0"}
    result = subprocess.run(
        [*inside, sys.executable, "-c", script, __file__], env=environment, capture_output=True, text=True, timeout=120
    )
    assert result.returncode == 0, result.stderr


def test_any_flat_discrete_env_trains_and_others_are_refused(tmp_path):
    assert (
        train_policy(tmp_path / "a", "--env", "CartPole-v1", "--steps", 60_000).succeeded().lines[-1]["mean_score"]
        > 100
    )
    train_policy(tmp_path / "a", "--resume").refused("same --env")
    train_policy(tmp_path / "b", "--env", "Pendulum-v1").refused("Discrete")
    train_policy(tmp_path / "b", "--env", "FrozenLake-v1").refused("flat list")
    train_policy(tmp_path / "b", "--env", "Nothing-v0").refused("Cannot make")
    in_process("demo", "--policy", tmp_path / "a/policy.safetensors").refused("policy.safetensors")


def test_the_cat_learns_where_its_authors_settings_fail(tmp_path):
    """Both get the same steps, from as many games at once. One at a time, the author's would take ten minutes."""
    steps = "--steps", 600_000
    original = train_policy(tmp_path / "a", "--game", "hungrycat", "--preset", "original", "--envs", 128, *steps)
    ours = train_policy(tmp_path / "b", "--game", "hungrycat", *steps)
    assert original.succeeded().lines[-1]["mean_score"] < 1
    assert ours.succeeded().lines[-1]["mean_score"] > 10
    in_process(
        "cat", "--policy", tmp_path / "b/policy.safetensors", "--animation", tmp_path / "cat.gif", "--seconds", 1
    ).succeeded()
    with Image.open(tmp_path / "cat.gif") as animation:
        assert animation.n_frames == 25


def test_it_learns_live_from_the_screen(display, timbertap, tmp_path):
    game = timbertap.start("game", "--size", "360x640", "--json")
    trainer = timbertap.start("train", "policy", "--screen", "--out", tmp_path)
    trainer.says("Round 2:")
    subprocess.run(["xdotool", "key", "F8"], check=True)
    assert "--resume" in trainer.wait().succeeded().err
    saved = load_policy(tmp_path / "policy.safetensors")
    assert saved.record["episodes"] >= 1
    assert game.lines[0]["end"] == "branch"
    assert "ended by branch" in trainer.err
    assert np.abs(saved.arrays["adam.exp_avg"]).max() > 0
