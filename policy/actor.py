"""Runs a trained network without torch."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from ..basics.errors import InputError
from ..basics.side import ROWS, Side, State
from .storage import Floats, load_policy

type Layers = Sequence[tuple[Floats, Floats]]


def forward(layers: Layers, values: Floats) -> Floats:
    for weight, bias in layers[:-1]:
        values = np.maximum(values @ weight + bias, 0)
    weight, bias = layers[-1]
    return values @ weight + bias


class Actor:
    """Timberman's policy, for play."""

    def __init__(self, layers: Layers) -> None:
        self._layers = layers
        self._answers: dict[State, float] = {}

    @classmethod
    def load(cls, path: Path) -> Actor:
        layers = load_policy(path).layers("body", "actor")
        if not layers or (layers[0][0].shape[0], layers[-1][0].shape[1]) != (ROWS, 2):
            raise InputError(f"{path} is a policy for another game: train one with `timbertap train policy`.")
        return cls(layers)

    def best_actions(self, observations: Floats) -> NDArray[np.int64]:
        """For any game, and many at once."""
        return forward(self._layers, observations).argmax(1)

    def chance_of_right(self, state: State) -> float:
        if state not in self._answers:
            left, right = forward(self._layers, np.array(state, np.float32))
            self._answers[state] = float(0.5 + 0.5 * np.tanh((right - left) / 2))
        return self._answers[state]

    def choose(self, state: State) -> Side:
        return Side.of(self.chance_of_right(state) - 0.5)
