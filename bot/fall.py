"""Learns how the tree falls after a chop, to predict its position where the picture cannot tell."""

from collections.abc import Iterable

import numpy as np

from ..basics.frame import FRAME_S
from ..perception.tracking.tuning import TUNING as T

AGES = 48
"""In frames. An older chop has shown in full."""

_USUAL_SHARES = np.maximum(0, 1 - np.arange(AGES) * FRAME_S / T.usual_fall_s)
_FRAMES_PER_FIT = 5


def by_age(chops_s: Iterable[float], now_s: float) -> np.ndarray:
    """How many chops are each number of frames old. One between two ages counts partly for each."""
    ages = np.array([(now_s - chop_s) / FRAME_S for chop_s in chops_s if now_s - chop_s < AGES * FRAME_S])
    return np.maximum(0, 1 - abs(ages[:, None] - np.arange(AGES))).sum(axis=0)


class Fall:
    """The share of a chop that has yet to show depends on its age alone, so least squares finds the shares.

    Ages are counted from the counter's change, or without a counter from the tap.
    """

    def __init__(self) -> None:
        self._products, self._sums, self._shares = np.zeros((AGES, AGES)), np.zeros(AGES), _USUAL_SHARES
        self._frames = 0
        self.spread = T.roughest
        """The usual error of `lag`."""

    def lag(self, chops_by_age: np.ndarray) -> float:
        """Rows that the tree has yet to sink."""
        return float(chops_by_age @ self._shares)

    def learn(self, chops_by_age: np.ndarray, lag: float) -> None:
        self.spread += T.forgetting * (min(1, 1.5 * abs(lag - self.lag(chops_by_age))) - self.spread)
        self._products += np.outer(chops_by_age, chops_by_age)
        self._sums += chops_by_age * lag
        self._frames += 1
        if self._frames % _FRAMES_PER_FIT == 0:
            # Where there is little to go by, the shares stay near the usual ones.
            self._shares = np.linalg.solve(
                self._products + T.on_line * np.eye(AGES), self._sums + T.on_line * _USUAL_SHARES
            )
            self._products *= 1 - T.forgetting
            self._sums *= 1 - T.forgetting
