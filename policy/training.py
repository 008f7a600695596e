"""Drives a learner to the end of its run, and turns it into a policy file and back."""

from collections.abc import Callable
from dataclasses import asdict

import torch

from ..basics.errors import InputError
from .a2c import Learner, Report
from .crews import Crew
from .network import Network
from .settings import Settings
from .storage import Saved


def train(learner: Learner, crew: Crew, after_update: Callable[[Report], None] = lambda _: None) -> None:
    weights = learner.network.weights.numpy()
    while learner.done < learner.settings.length:
        report = crew.next_report(weights, learner.epsilon)
        learner.update(report)
        after_update(report)


def to_saved(learner: Learner, run: dict[str, object]) -> Saved:
    """`run` is whatever else the caller needs in order to resume."""
    arrays = learner.network.arrays | {f"adam.{name}": tensor.numpy() for name, tensor in learner.optimiser.items()}
    counts = {"steps": learner.steps, "episodes": learner.episodes}
    return Saved(arrays, {"settings": asdict(learner.settings), **counts, "run": run})


def settings_of(saved: Saved) -> Settings:
    fields = saved.record["settings"]
    return Settings(**fields | {"hidden": tuple(fields["hidden"])})


def take_weights(network: Network, saved: Saved) -> None:
    shapes = {name: array.shape for name, array in saved.arrays.items() if not name.startswith("adam.")}
    if shapes != {name: array.shape for name, array in network.arrays.items()}:
        raise InputError("The saved policy has other inputs or actions than this game: choose one made for it.")
    for name, array in network.arrays.items():
        array[:] = saved.arrays[name]


def resume(learner: Learner, saved: Saved) -> None:
    take_weights(learner.network, saved)
    learner.steps, learner.episodes = saved.record["steps"], saved.record["episodes"]
    learner.optimiser = {
        name.removeprefix("adam."): torch.tensor(array) for name, array in saved.arrays.items() if "adam." in name
    }
