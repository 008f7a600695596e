"""Learns how closely taps may follow each other, and how briefly they may stay down, before the game ignores some."""

import numpy as np

from ..basics.frame import FRAME_S

BRIEF_HOLD_S, FIRM_HOLD_S, LONGEST_HOLD_S = 0.003, 0.018, 0.04

_GAPS_S = 1.08 ** np.arange(40) * FRAME_S
"""The least gaps that a game might need: from one frame up to a third of a second."""

_OTHER_LOSSES = np.array([0.002, 0.02, 0.1])[:, None]
"""Shares of taps that might be lost however slowly they come."""

_POLLS = np.array([0, 1])[:, None, None]
"""A game that looks at the button once a frame misses a tap that is over between two looks."""

_STEEPNESS = np.array([2, 0.7])[:, None, None, None]
"""How fast losses grow as the gap falls short: sharply in a game that rests after a chop, and gently in one that
takes one tap a frame, where only two taps in the same frame clash."""

_PRIOR = (
    np.full_like(_STEEPNESS, 1 / len(_STEEPNESS))
    * np.where(_POLLS, 0.3, 0.7)
    * np.array([0.9, 0.08, 0.02])[:, None]
    * np.where(_GAPS_S[0] == _GAPS_S, 0.55, 0.45 / (len(_GAPS_S) - 1))
)
_FORGETTING = 1e-4


class Spacing:
    """Holds a belief about the game's least gap, and taps at its median: a bisection that bears noise."""

    def __init__(self) -> None:
        self._belief = _PRIOR
        self.gap_s, self.hold_s = float(_GAPS_S[0]), BRIEF_HOLD_S
        self.proven = False

    def learn(self, gaps_s: list[float], hold_s: float, lost: int) -> None:
        """From a burst of taps: the time before each, how long they stayed down, and how many were lost."""
        shortfalls = 1 - np.array(gaps_s)[:, None] / _GAPS_S
        chances = np.minimum(_STEEPNESS[..., None] * shortfalls, np.maximum(0.5, shortfalls))
        ignored = np.clip(chances, 0, 0.8).mean(axis=-2)
        unseen = _POLLS * max(0.0, 1 - hold_s / FRAME_S)
        taken = (1 - ignored) * (1 - _OTHER_LOSSES) * (1 - unseen)
        belief = self._belief * (1 - taken) ** lost * taken ** (len(gaps_s) - lost)
        self._belief = (1 - _FORGETTING) * belief / belief.sum() + _FORGETTING * _PRIOR
        enough = self._belief.sum(axis=(0, 1, 2)).cumsum()
        choice = int(enough.searchsorted(0.5))
        self.gap_s, self.hold_s, self.proven = float(_GAPS_S[choice]), BRIEF_HOLD_S, bool(enough[choice] > 0.95)
        # Among slow taps a long hold costs nothing.
        if self._belief[:, 1].sum() > 0.5 or self.gap_s > 2 * LONGEST_HOLD_S:
            self.gap_s = max(self.gap_s, 2 * FIRM_HOLD_S)
            self.hold_s = min(self.gap_s / 2, LONGEST_HOLD_S)
