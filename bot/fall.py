"""Learns how the tree falls after a chop, to predict its position where the picture cannot tell."""

from collections.abc import Iterable

import numpy as np

from ..basics.frame import FRAME_S
from ..perception.tracking.tuning import TUNING as T

AGES = 48
"""In frames. An older chop has shown in full."""

# The falls that a game might have: one for each wait before it starts, length and easing, all in frames.
_WAITS, _LENGTHS, _POWERS = (
    each.reshape(-1, 1) for each in np.meshgrid(np.arange(0, 30, 0.5), [0.01, 2, 3, 4, 5, 6, 7, 8, 10, 12, 16], [1, 2])
)
_SHARES = (np.clip(1 - (np.arange(AGES) - _WAITS + 0.01) / _LENGTHS, 0, 1) ** _POWERS).astype(np.float32)
"""For each of those and each age, the share of a chop that has yet to show."""


def by_age(chops_s: Iterable[float], now_s: float) -> np.ndarray:
    """How many chops are each number of frames old. One between two ages counts partly for each."""
    counts = [0.0] * (AGES + 1)
    for chop_s in chops_s:
        if (age := max(0.0, now_s - chop_s) / FRAME_S) < AGES:
            whole = int(age)
            counts[whole] += 1 + whole - age
            counts[whole + 1] += age - whole
    return np.array(counts[:AGES], np.float32)


class Fall:
    """Takes the fall that has fitted best. A free fit would be right only at the pace at which it was learned.

    Ages are counted from the counter's change, or without a counter from the tap.
    """

    def __init__(self) -> None:
        usual = np.maximum(0, 1 - np.arange(AGES) * FRAME_S / T.usual_fall_s)
        # Most trees fall as usual or jump. Those start several frames ahead, so one misread frame changes nothing.
        self._errors = np.minimum(np.square(_SHARES - usual).sum(axis=1), np.square(_SHARES).sum(axis=1) + T.on_line)
        self._shares = _SHARES[self._errors.argmin()]
        self.spread = T.roughest
        """The usual error of `lag`."""
        self.is_watched = False
        """Pictures come often enough to learn from."""
        self._pictures_between_rows = 0

    @property
    def may_be_jump(self) -> bool:
        """The tree has not been seen half way, and may as well be in its next place at once."""
        return self.spread > T.trusted_spread and self._pictures_between_rows < 2

    def lag(self, chops_by_age: np.ndarray) -> float:
        """Rows that the tree has yet to sink."""
        return float(chops_by_age @ self._shares)

    def learn(self, chops_by_age: np.ndarray, lag: float) -> None:
        self.is_watched = True
        self._pictures_between_rows += abs(lag - round(lag)) > T.on_line
        self.spread += T.forgetting * (min(1, 1.5 * abs(lag - self.lag(chops_by_age))) - self.spread)
        # An error is capped, since the tracker may itself be a row out. Pauses tell the most and are few, so the
        # errors are kept for long.
        errors = np.minimum(np.square(_SHARES @ chops_by_age - lag), T.on_line)
        self._errors = (1 - T.forgetting**2) * self._errors + errors
        self._shares = _SHARES[self._errors.argmin()]
