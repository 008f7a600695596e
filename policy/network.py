"""The actor and the critic, with all their weights in one vector.

One vector makes an optimiser's step one operation and a worker's message one array. numpy shares its memory,
so rollouts skip torch's overhead and are never out of date.
"""

import itertools

import numpy as np
import torch

from .settings import Settings
from .storage import Floats


class Network:
    def __init__(self, inputs: int, actions: int, settings: Settings) -> None:
        widths = (inputs, *settings.hidden)
        own = widths[-1:] if settings.shared else widths
        parts = {"body": widths if settings.shared else (), "actor": (*own, actions), "critic": (*own, 1)}
        shapes: dict[str, tuple[int, ...]] = {}
        for part, sizes in parts.items():
            for index, (before, after) in enumerate(itertools.pairwise(sizes)):
                shapes |= {f"{part}.{index}.weight": (before, after), f"{part}.{index}.bias": (after,)}
        lengths = [int(np.prod(shape)) for shape in shapes.values()]
        self.weights, self.gradient = torch.zeros(sum(lengths)), torch.zeros(sum(lengths))
        self._tensors: dict[str, torch.Tensor] = {}
        pieces = zip(shapes.items(), self.weights.split(lengths), self.gradient.split(lengths), strict=True)
        for (name, shape), weights, gradient in pieces:
            self._tensors[name] = weights.view(shape).detach().requires_grad_()
            self._tensors[name].grad = gradient.view(shape)
        self.arrays: dict[str, Floats] = {name: tensor.detach().numpy() for name, tensor in self._tensors.items()}
        self._parts = {part: self._layers(part) for part in parts}
        self.actor, self.critic = (
            [
                (weight.detach().numpy(), bias.detach().numpy())
                for weight, bias in self._parts["body"] + self._parts[head]
            ]
            for head in ("actor", "critic")
        )
        self._randomise(settings.seed)

    def __call__(self, observations: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor]:
        """Each action's logit, and the state's value."""
        for weight, bias in self._parts["body"]:
            observations = torch.addmm(bias, observations, weight).relu_()
        return self._head("actor", observations), self._head("critic", observations).view(-1)

    def _head(self, part: str, values: torch.Tensor) -> torch.Tensor:
        *hidden, (last_weight, last_bias) = self._parts[part]
        for weight, bias in hidden:
            values = torch.addmm(bias, values, weight).relu_()
        return torch.addmm(last_bias, values, last_weight)

    def _layers(self, part: str) -> list[tuple[torch.Tensor, torch.Tensor]]:
        tensors = [tensor for name, tensor in self._tensors.items() if name.startswith(part)]
        return list(zip(tensors[::2], tensors[1::2], strict=True))

    def _randomise(self, seed: int) -> None:
        rng = np.random.default_rng(seed)
        for name, array in self.arrays.items():
            if name.endswith("weight"):
                array[:] = rng.normal(0, len(array) ** -0.5, array.shape)
        self.actor[-1][0][:] *= 0.01  # Start with no favourite action.
