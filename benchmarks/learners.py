"""Our A2C beside Stable-Baselines3's, each on one thread. Parts: seeds, steps, cats, race, outside.

Needs: pip install stable-baselines3, and pip install --no-deps flappy-bird-gymnasium
"""

import time
from collections.abc import Callable
from contextlib import closing
from dataclasses import replace
from statistics import fmean, median
from typing import Any

import numpy as np
import torch
from common import choose_parts, heading, row
from stable_baselines3 import A2C
from stable_baselines3.common.env_util import make_vec_env

from timbertap.app.training import recipes, runs
from timbertap.app.training.choices import Algo, GameName, Preset
from timbertap.games.timberman.rules import fatal_choices
from timbertap.policy.a2c import Learner
from timbertap.policy.actor import Actor
from timbertap.policy.episodes import greedy_scores
from timbertap.policy.settings import CONTROL
from timbertap.policy.training import train

TIMBERMAN = recipes.RECIPES[GameName.TIMBERMAN, Preset.DEFAULT]
CAT = recipes.RECIPES[GameName.HUNGRYCAT, Preset.DEFAULT]
FLAPPY = recipes.Envs("flappy_bird_gymnasium:FlappyBird-v0", {"use_lidar": False})
torch.set_num_threads(1)


def ours(recipe: recipes.Recipe, algo: Algo = Algo.A2C, **changes: Any) -> tuple[Learner, float]:
    """The learner, and the processor seconds that training took."""
    run = runs.Run(replace(recipe, settings=replace(recipe.settings, **changes)), algo)
    start = runs.first_weights(run, None)
    with closing(runs.open_crew(run)) as crew:
        learner, started_s = runs.new_learner(run, crew, start), time.process_time()
        train(learner, crew)
        return learner, time.process_time() - started_s


def theirs(
    envs: recipes.Envs, count: int, steps: int, hidden: list[int], seed: int = 0, **settings: Any
) -> tuple[A2C, float]:
    network = {"net_arch": hidden, "activation_fn": torch.nn.ReLU} if hidden else {}
    model = A2C("MlpPolicy", make_vec_env(envs.make_one, count, seed), policy_kwargs=network, seed=seed, **settings)
    started_s = time.process_time()
    model.learn(steps)
    return model, time.process_time() - started_s


def score(player: Learner | A2C, envs: recipes.Envs, games: int = 100) -> float:
    if isinstance(player, Learner):
        return fmean(greedy_scores(Actor(player.network.actor).best_actions, envs(games), 2**31))
    return fmean(greedy_scores(lambda seen: player.predict(seen, deterministic=True)[0], envs(games), 2**31))


def seeds() -> None:
    heading("Method", "Seeds with no fatal choice", "Lowest mean score")
    for algo in Algo:
        learners = [ours(TIMBERMAN, algo, seed=seed)[0] for seed in range(20)]
        safe = sum(not fatal_choices(Actor(each.network.actor).choose) for each in learners)
        row(algo, f"{safe} of 20", min(score(each, TIMBERMAN.envs) for each in learners))


def steps() -> None:
    heading("Timberman, one layer of 32, 8-step rollouts", "Ours, steps a second", "Stable-Baselines3", "Ratio")
    for envs in (16, 256):
        ours_rate = 400_000 / ours(TIMBERMAN, envs=envs, length=400_000)[1]
        their_rate = 60_000 / theirs(TIMBERMAN.envs, envs, 60_000, [32], n_steps=8)[1]
        row(f"{envs} envs", f"{ours_rate:,.0f}", f"{their_rate:,.0f}", f"{ours_rate / their_rate:.1f}")


def cats() -> None:
    heading("Seed", "Mean pipes of 1,000", "Training, processor seconds")
    for seed in range(10):
        learner, seconds = ours(CAT, seed=seed)
        row(seed, f"{score(learner, CAT.envs):.0f}", f"{seconds:.0f}")


def race() -> None:
    """Each trains afresh with ever more steps, since the learning rate falls over the whole run."""
    capped = recipes.Envs(CAT.envs.name, CAT.envs.options | {"score_cap": 50})
    tuned = {"n_steps": 16, "gamma": 0.97, "ent_coef": 0.003, "learning_rate": lambda left: 3e-3 * left}

    def seconds_to_45(trained: Callable[[int], tuple[Any, float]]) -> float:
        for length in (100_000, 200_000, 400_000, 800_000):
            player, seconds = trained(length)
            if score(player, capped) >= 45:
                return seconds
        return np.inf

    heading("Processor seconds to 45 of 50 pipes", "Seeds 0 to 2", "Median")
    for name, trained in {
        "Ours": lambda seed, length: ours(CAT, seed=seed, length=length),
        "Stable-Baselines3": lambda seed, length: theirs(CAT.envs, 32, length, [64, 64], seed, **tuned),
    }.items():
        times = [seconds_to_45(lambda length, seed=seed, trained=trained: trained(seed, length)) for seed in range(3)]
        row(name, ", ".join(f"{each:.1f}" for each in times), f"{median(times):.1f}")


def outside() -> None:
    heading("500,000 steps", "Ours, for each seed", "Stable-Baselines3's defaults with 16 envs, seed 0")
    for envs in (recipes.Envs("CartPole-v1"), recipes.Envs("Acrobot-v1"), FLAPPY):
        seeds = range(1 if envs is FLAPPY else 3)
        scores = [score(ours(recipes.Recipe(envs, CONTROL), seed=seed)[0], envs, 30) for seed in seeds]
        peer = f"{score(theirs(envs, 16, 500_000, [])[0], envs, 30):.1f}" if envs is FLAPPY else ""
        row(envs.name.split(":")[-1], ", ".join(f"{each:.1f}" for each in scores), peer)


if __name__ == "__main__":
    choose_parts({"seeds": seeds, "steps": steps, "cats": cats, "race": race, "outside": outside})
