"""Learns how the tree in the picture falls in answer to taps, to tell its motion where the picture cannot."""

from collections.abc import Sequence

import numpy as np

from ..basics.frame import FRAME_S
from ..perception.tracking.tracker import Motion

AGES = 48
"""In frames. An older tap has shown in full."""

PICTURES_PER_FIT = 20
FORGETTING = 0.97

LEAST_SHORTFALL, SCATTERS = 0.2, 3
"""A tree this many rows, and this many of its usual errors, short of where the taps put it has missed one."""


class Fall:
    """The share of a tap that has yet to show depends on its age alone, so least squares finds the shares."""

    def __init__(self, taps_s: Sequence[float]) -> None:
        """`taps_s` holds the times of the latest taps, and its owner keeps it so."""
        self._taps_s, self._pictured_taps = taps_s, np.zeros(AGES)
        self._products, self._sums, self._shares = np.zeros((AGES, AGES)), np.zeros(AGES), np.zeros(AGES)
        self._pictures, self._pictured_s, self._spread = 0, 0.0, 0.4
        self._scatter = 0.4

    def motion(self, now_s: float) -> Motion:
        """Since the last picture, if every tap lands."""
        sent_since = sum(tap_s >= self._pictured_s for tap_s in self._taps_s)
        taps = self._by_age(now_s)
        rows = sent_since + (self._pictured_taps - taps) @ self._shares
        self._pictured_s, self._pictured_taps = now_s, taps
        return Motion(float(rows), self._spread)

    def falls_short(self, lag: float) -> bool:
        """Whether a tree `lag` rows behind the taps in the last picture is further behind than their ages explain."""
        margin = LEAST_SHORTFALL + SCATTERS * self._scatter
        return margin < min(1, self._shortfall(lag))  # A wider one could not tell a single tap.

    def learn(self, lag: float, error: float) -> None:
        """In the last picture the tree was `lag` rows behind the taps, and `error` rows from the motion given."""
        taps = self._pictured_taps
        self._products += np.outer(taps, taps)
        self._sums += taps * lag
        self._spread += 0.04 * (1.5 * abs(error) - self._spread)
        self._scatter += 0.04 * (min(0.5, abs(self._shortfall(lag))) - self._scatter)
        self._pictures += 1
        if self._pictures % PICTURES_PER_FIT == 0:
            self._shares = np.linalg.solve(self._products + 0.3 * np.eye(AGES), self._sums)
            self._products *= FORGETTING
            self._sums *= FORGETTING

    def _shortfall(self, lag: float) -> float:
        return lag - float(self._pictured_taps @ self._shares)

    def _by_age(self, time_s: float) -> np.ndarray:
        """How many taps had each age then. One between two ages counts partly for each."""
        ages = (time_s - np.array([tap_s for tap_s in self._taps_s if tap_s < time_s])) / FRAME_S
        return np.maximum(0, 1 - abs(ages[:, None] - np.arange(AGES))).sum(axis=0)
