"""Learns how closely taps may follow each other, and how briefly they may stay down, before the game ignores some."""

from collections.abc import Sequence

import numpy as np

from ..basics.frame import FRAME_S

BRIEF_HOLD_S, FIRM_HOLD_S = 0.003, 0.03

JITTER_S = 0.0025
"""A browser's frames come up to this much late, so in a game that takes one tap a frame the taps need the room."""

PROBE_GAP_S = 0.003
"""For finding out whether a game takes two taps in one frame."""

QUICK_GAP_S = 0.85 * FRAME_S
"""In a game that does. It is under a frame, so that taps which are each a little late still take one frame each."""

# The belief is a table over four things that might be true of the game and the link.
_GAPS_S = np.array([PROBE_GAP_S / 3, *(FRAME_S * 1.08 ** np.arange(1, 44))])
"""The least gap that the game needs: as good as none, or from a frame up to nearly half a second."""

_OTHER_LOSSES = np.array([0.001, 0.02, 0.1])[:, None]
"""The share of taps that are lost however slowly they come."""

_POLLS = np.array([0, 1])[:, None, None]
"""Whether it looks at the button once a frame, and so misses a tap that is over between two looks."""

_STEEPNESS = np.array([8, 0.7])[:, None, None, None]
"""How fast losses grow as the gap falls short: sharply in a game that rests after a chop, and gently in one that
takes one tap a frame, where only two taps in the same frame clash."""

_GAP_CHANCES = np.array([0.52, *(0.18 * 0.4 ** np.arange(43) + 0.18 / 43)])
"""Most games take any pace. Of the rest, many take one tap a frame, and so need a little over that."""

_PRIOR = (
    np.full_like(_STEEPNESS, 1 / len(_STEEPNESS))
    * np.where(_POLLS, 0.3, 0.7)
    * np.array([0.95, 0.047, 0.003])[:, None]
    * _GAP_CHANCES
)
_FORGETTING = 1e-4
_TRUST_IN_MEMORY = 0.8
_SURE = 0.98
_TRIAL_LOSS = 0.08
"""A gap is on trial while the game is expected to ignore this share of taps at it."""


class Spacing:
    """Holds that belief, and taps at its median gap: a bisection that bears noise."""

    def __init__(self) -> None:
        self._belief, self.has_lost = _PRIOR, False
        self.gap_s, self.hold_s = PROBE_GAP_S, BRIEF_HOLD_S
        self.proven = False
        """The gap is all but surely enough."""
        self.is_trial = True
        """The game may well ignore taps at this gap."""

    @property
    def is_probing(self) -> bool:
        return self.gap_s == PROBE_GAP_S

    def recall(self, gap_s: float) -> None:
        """From an earlier run. The first taps are still quick, since slow ones could never show it to be wrong."""
        weights = np.full_like(_GAPS_S, 1 - _TRUST_IN_MEMORY)
        weights[abs(_GAPS_S - gap_s).argmin() * (gap_s > FRAME_S)] += _TRUST_IN_MEMORY * (len(_GAPS_S) - 1)
        weights[0], self.has_lost = 1, self.has_lost or gap_s > FRAME_S
        self._belief = self._belief * weights / (self._belief * weights).sum()

    def learn(self, gaps_s: Sequence[float], hold_s: float, lost: int) -> None:
        """From a burst of taps: the time before each, how long they stayed down, and how many were lost."""
        taken = self._taken(gaps_s, hold_s)
        belief = self._belief * (1 - taken) ** lost * taken ** (len(gaps_s) - lost)
        self._belief = (1 - _FORGETTING) * belief / belief.sum() + _FORGETTING * _PRIOR
        enough = self._belief.sum(axis=(0, 1, 2)).cumsum()
        # Whatever lost a tap, a gap under a frame gains too little to be tried again.
        self.has_lost |= lost > 0
        choice = max(int(enough.searchsorted(0.5)), int(self.has_lost))
        self.gap_s, self.hold_s = float(_GAPS_S[choice]), BRIEF_HOLD_S
        if not choice:
            self.gap_s = QUICK_GAP_S if enough[0] > _SURE else PROBE_GAP_S
        elif self.gap_s < 2 * FRAME_S:
            self.gap_s += JITTER_S
        # Among slow taps a firm hold costs nothing.
        if self._belief[:, 1].sum() > 0.5 or self.gap_s > 2 * FIRM_HOLD_S:
            self.gap_s = max(self.gap_s, 2 * 1.08 * FRAME_S)
            self.hold_s = min(self.gap_s / 2, FIRM_HOLD_S)
        self.proven = bool(enough[_GAPS_S.searchsorted(self.gap_s, "right") - 1] > _SURE)
        ignored = 1 - self._taken([self.gap_s], self.hold_s) / (1 - _OTHER_LOSSES)
        self.is_trial = bool((self._belief * ignored).sum() > _TRIAL_LOSS)

    def _taken(self, gaps_s: Sequence[float], hold_s: float) -> np.ndarray:
        shortfalls = 1 - np.array(gaps_s)[:, None] / _GAPS_S
        chances = np.minimum(_STEEPNESS[..., None] * shortfalls, np.maximum(0.5, shortfalls))
        ignored = np.clip(chances, 0, 0.8).mean(axis=-2)
        return (1 - ignored) * (1 - _OTHER_LOSSES) * (1 - _POLLS * max(0.0, 1 - hold_s / FRAME_S))
