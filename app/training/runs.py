"""One run of `train policy`: starting weights, workers, checkpoints and the final score."""

import time
from collections.abc import Callable, Sequence
from contextlib import closing
from dataclasses import asdict, dataclass
from functools import partial
from pathlib import Path
from statistics import fmean
from typing import Any

from ...basics.errors import InputError, Stopped
from ...games.unity.env import UNITY
from ...policy import training
from ...policy.a2c import Learner, MakeEnvs, Report, Worker
from ...policy.actor import Actor
from ...policy.crews import Alone, Cluster, Crew, Processes
from ...policy.episodes import greedy_scores
from ...policy.network import Network
from ...policy.settings import Settings
from ...policy.storage import Saved, save_policy
from ..terminal import messages, progress_bar
from .choices import Algo
from .curves import Curves
from .recipes import Envs, Recipe, similar

POLICY_FILE = "policy.safetensors"
CHECKPOINT_S = 5.0
SCORED_GAMES, SCORED_UNITY_GAMES = 100, 5


@dataclass(frozen=True)
class Run:
    recipe: Recipe
    algo: Algo = Algo.A2C
    workers: int = 2
    """For A3C."""
    ray_address: str | None = None
    live: Sequence[MakeEnvs] = ()
    """Games outside this program, one to a worker. The recipe's env then only pre-trains and scores."""

    def as_record(self) -> dict[str, Any]:
        return {"envs": asdict(self.recipe.envs), "algo": self.algo, "workers": self.workers, "live": bool(self.live)}

    @classmethod
    def of(cls, saved: Saved) -> Run:
        record = saved.record["run"]
        return cls(Recipe(Envs(**record["envs"]), training.settings_of(saved)), Algo(record["algo"]), record["workers"])


def open_crew(run: Run, stream: int = 0) -> Crew:
    makers = run.live or [run.recipe.envs] * (run.workers if run.algo is Algo.A3C else 1)
    workers = [partial(Worker, make, run.recipe.settings, stream + index) for index, make in enumerate(makers)]
    if run.algo is not Algo.A3C:
        return Alone(workers[0])

    def on_loss(reason: str) -> None:
        messages.print(f"A worker was lost, and the others go on. {reason}")

    return Cluster(workers, on_loss, run.ray_address) if run.ray_address else Processes(workers, on_loss)


def first_weights(run: Run, start: Saved | None, pretraining: Settings | None = None) -> Saved | None:
    """All that T-A2C changes."""
    if start or run.algo is not Algo.T_A2C:
        return start
    settings = pretraining or run.recipe.settings
    with closing(open_crew(Run(Recipe(similar(run.recipe.envs), settings)))) as crew:
        learner = Learner(Network(*crew.sizes, settings), settings)
        training.train(learner, crew)
    return training.to_saved(learner, {})


def new_learner(run: Run, crew: Crew, start: Saved | None) -> Learner:
    learner = Learner(Network(*crew.sizes, run.recipe.settings), run.recipe.settings)
    if start:
        training.take_weights(learner.network, start)
    return learner


def train_into(out: Path, run: Run, start: Saved | None, resuming: bool) -> dict[str, float]:
    """Returns the closing figures."""
    settings, path = run.recipe.settings, out / POLICY_FILE
    with closing(open_crew(run, start.record["steps"] if start and resuming else 0)) as crew:
        learner = new_learner(run, crew, start)
        if start and resuming:
            training.resume(learner, start)
        steps_before, started_s = learner.steps, time.perf_counter()

        def save() -> None:
            save_policy(path, training.to_saved(learner, run.as_record()))

        try:
            with closing(Curves(out, learner)) as curves, progress_bar("Training", settings.length) as progress:
                training.train(learner, crew, _reporter(learner, curves, progress, save))
                seconds = time.perf_counter() - started_s
        except KeyboardInterrupt, Stopped:
            messages.print("Stopped. To go on, add --resume to the same command.")
            raise
        finally:
            if learner.steps:
                save()
    envs, games = (1, SCORED_UNITY_GAMES) if run.recipe.envs.name == UNITY else (SCORED_GAMES, 1)
    scores = greedy_scores(
        Actor(learner.network.actor).best_actions, run.recipe.envs(envs), 2**31 + settings.seed, games
    )
    rate = (learner.steps - steps_before) / seconds
    return {"mean_score": round(fmean(scores), 2), "steps": learner.steps, "steps_per_s": round(rate, 1)}


def check_out_is_free(out: Path) -> None:
    if (out / POLICY_FILE).exists():
        raise InputError(f"{out} already holds a policy: add --resume to go on with it, or choose another --out.")


def _reporter(
    learner: Learner, curves: Curves, progress: Callable[[int, str], None], save: Callable[[], None]
) -> Callable[[Report], None]:
    saved_s = time.perf_counter()

    def after_update(report: Report) -> None:
        nonlocal saved_s
        if curves.note(report):
            progress(min(learner.done, learner.settings.length), curves.status)
        if time.perf_counter() - saved_s > CHECKPOINT_S:
            save()
            saved_s = time.perf_counter()

    return after_update
