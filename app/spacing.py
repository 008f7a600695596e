"""Learns how closely taps may follow each other before the game ignores some."""

import numpy as np

_GAPS_S = 1.08 ** np.arange(40) / 60
"""The least gaps that a game might need: from one frame at 60 Hz up to a third of a second."""

_OTHER_LOSSES = np.array([[0.002], [0.02], [0.1]])
"""Shares of taps that might be lost however slowly they come."""

_PRIOR = np.array([[0.9], [0.08], [0.02]]) * np.where(_GAPS_S[0] == _GAPS_S, 0.55, 0.45 / (len(_GAPS_S) - 1))
_FORGETTING = 1e-4


class Spacing:
    """Holds a belief about the game's least gap, and taps at its median: a bisection that bears noise."""

    def __init__(self) -> None:
        self._belief = _PRIOR
        self.gap_s = float(_GAPS_S[0])
        self.proven = False

    def learn(self, gaps_s: list[float], lost: int) -> None:
        """From a burst of taps: the time before each, and how many of them were lost."""
        shortfalls = 1 - np.array(gaps_s)[:, None] / _GAPS_S
        ignored = np.clip(np.minimum(2 * shortfalls, np.maximum(0.5, shortfalls)), 0, 0.8).mean(axis=0)
        loss = ignored + _OTHER_LOSSES * (1 - ignored)
        belief = self._belief * loss**lost * (1 - loss) ** (len(gaps_s) - lost)
        self._belief = (1 - _FORGETTING) * belief / belief.sum() + _FORGETTING * _PRIOR
        enough = self._belief.sum(axis=0).cumsum()
        choice = int(enough.searchsorted(0.5))
        self.gap_s, self.proven = float(_GAPS_S[choice]), bool(enough[choice] > 0.95)
