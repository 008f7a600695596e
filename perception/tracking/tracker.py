"""Follows the tree from frame to frame, and keeps every position that fits what was seen.

The tree is a column of numbered slots, and its position is the number of rows it has sunk. A slot is read
while it is high and clear. Lower down, where debris flies, boxes only help to tell the position.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

from ...basics.frame import FRAME_S
from ...basics.side import ROWS, Side
from .evidence import ON_LINE, Measurement, measured_phase, possible_phases, row_likelihoods
from .hypothesis import MARGIN, Hypothesis, Transition, follow, survivors

SETTLE_S = 0.45
"""Debris has left the picture this long after a chop."""

# Costs are in natural logarithms of likelihood.
AFRESH_COST = 12.0
SURPRISE_COST = 9.0
FALLING_COST = 0.3
TOO_FAST_COST = 6.0
TOO_EARLY_COST = 4.0
OVERDUE_COST = 2.0

IMPATIENT_AT = 3.0
"""A hypothesis this far behind the best gets no patience for an overdue tap."""

SMOOTHEST = 0.15
"""Rows by which even the smoothest fall strays, in a frame, from its last speed."""


class Motion(NamedTuple):
    """How far the tree has sunk since the last picture, going by the times of the taps."""

    rows: float
    spread: float
    """Its usual error."""


class Tracker:
    def __init__(self, knows_taps: bool = True) -> None:
        """Without `knows_taps`, as in somebody else's video, a chop may land at any time."""
        self._knows_taps = knows_taps
        self._hypotheses = [Hypothesis(0, 0, 0, 0, 0, ())]
        self._time_s: float | None = None
        self._span = self._resting_position = 0.0
        self._jerkiness, self._measured_frames = 0.4, 0
        self.still_s = 0.0
        """How long the tree has stood where it is."""

    @property
    def best(self) -> Hypothesis:
        return self._hypotheses[0]

    @property
    def in_flight(self) -> int:
        """The most taps that may be still to land."""
        return max(hypothesis.limit - hypothesis.landed for hypothesis in self._hypotheses)

    @property
    def sees_position(self) -> bool:
        """A high branch has marked the tree's fall for some frames."""
        return self._measured_frames > 2

    def risk(self, side: Side, trusting: bool = False) -> float:
        """The greatest chance of a branch in the way of a tap, wherever the tree may be when it lands."""
        return max(
            hypothesis.risk(number, side)
            for hypothesis in self._hypotheses
            for number in range(hypothesis.limit if trusting else hypothesis.landed, hypothesis.limit + 2)
        )

    def note_tap(self) -> None:
        self._hypotheses = [hypothesis._replace(limit=hypothesis.limit + 1) for hypothesis in self._hypotheses]

    def write_off(self, lateness: Sequence[float]) -> None:
        """Give up on taps that should have shown by now. `lateness` lists the recent ones, from 0 to 1 if overdue."""
        on_time = sum(late <= 0 for late in lateness)
        hypotheses = []
        for hypothesis in self._hypotheses:
            # An unlikely hypothesis that also needs an unheard-of delay is too much of a coincidence to wait for.
            patience = max(0.1, 1 + hypothesis.log_likelihood / IMPATIENT_AT)
            recent = sum(late < patience for late in lateness)
            limit = min(hypothesis.limit, hypothesis.landed + recent)
            overdue = hypothesis.limit - hypothesis.landed > on_time
            log_likelihood = hypothesis.log_likelihood - OVERDUE_COST * (overdue and not hypothesis.overdue)
            hypotheses.append(
                hypothesis._replace(
                    log_likelihood=log_likelihood,
                    limit=limit,
                    lost=hypothesis.lost + hypothesis.limit - limit,
                    overdue=overdue,
                )
            )
        self._hypotheses = survivors(hypotheses)

    def conclude(self) -> None:
        """Every tap has had its time. If the picture fits their all having landed, none is still on its way."""
        # One look cannot rule a lost tap out, so the round's own rate of loss has to help.
        cost = min(5.0, math.log((4 * self.best.landed + 20) / (5 * max(0, self.best.lost) + 1) + 5))
        hypotheses = survivors(
            [h._replace(log_likelihood=h.log_likelihood - cost * (h.limit - h.landed)) for h in self._hypotheses]
        )
        if any(hypothesis.limit == hypothesis.landed and hypothesis.log_likelihood > -1 for hypothesis in hypotheses):
            self._hypotheses = survivors(
                [h._replace(limit=h.landed, lost=h.lost + h.limit - h.landed) for h in hypotheses]
            )

    def forget(self) -> None:
        """Read the tree afresh. Taps in flight stay in flight."""
        self._hypotheses = [self._afresh(0)]
        self.still_s = 0.0

    def see(
        self,
        measurements: Sequence[Measurement],
        clear_height: float,
        time_s: float,
        too_young: int = 0,
        after_taps: bool = False,
        motion: Motion | None = None,
    ) -> None:
        """Take in one frame. Nothing hides a branch between the debris and `clear_height`.

        The newest `too_young` taps can hardly show yet.
        `after_taps` frames are so far apart that a branch may get only one look, and that as low as row 5.
        A `motion` is trusted where the picture cannot tell, as on a bare stretch of trunk.
        """
        elapsed_s = 0.06 if self._time_s is None else time_s - self._time_s
        self._time_s = time_s
        # A frame that comes late is followed by one that comes early and has moved further than it seems.
        self._span = max(elapsed_s / FRAME_S, 0.8 * self._span, 1)
        frames = max(0.7, elapsed_s / FRAME_S)
        # A log takes several frames to cross a row, so frames close in time repeat each other's mistakes.
        low_weight = math.sqrt(min(1, elapsed_s / 0.06))
        parents = [*self._hypotheses, self._afresh(-AFRESH_COST)]
        measured = measured_phase(measurements, clear_height)
        # Speed is only believed between measured positions: a guessed one would feed on itself.
        self._measured_frames = 0 if measured is None else self._measured_frames + 1
        expected = self.best.position + self.best.speed * frames
        children = []
        timed = self.best.position + motion.rows if motion else None
        if motion and measured is None:
            clear_height -= 2 * motion.spread  # The tree may stand that much higher, with a branch still hidden.
        for phase in possible_phases(measurements, timed) if measured is None else [measured]:
            falling = 0.2 < phase < 0.8
            # Whoever only watches risks nothing by reading through the debris.
            settled = (self.still_s >= SETTLE_S and not falling) or not self._knows_taps
            settled |= after_taps and not self.in_flight and not falling
            evidence = row_likelihoods(measurements, phase, clear_height, settled, low_weight, after_taps)
            for parent in parents:
                for base, cost in self._moves(parent, phase, frames, too_young, motion):
                    transition = Transition(base, phase, cost + FALLING_COST * falling, frames)
                    children.append((parent.log_likelihood, follow(parent, transition, evidence, settled)))
        # A frame that alone speaks this loudly against a hypothesis has seen it wrong where no debris flies.
        least_gain = max(child.log_likelihood for _, child in children) - MARGIN
        self._hypotheses = survivors(
            [child for before, child in children if child.log_likelihood - before >= least_gain]
        )
        if self.sees_position and (self.in_flight or self.best.speed > 0.1):
            self._jerkiness += 0.02 * (abs(self.best.position - expected) / self._span - self._jerkiness)
        self.still_s += elapsed_s
        if abs(self.best.position - self._resting_position) > 0.15:
            self._resting_position, self.still_s = self.best.position, 0.0

    def _afresh(self, log_likelihood: float) -> Hypothesis:
        best = self.best
        return Hypothesis(log_likelihood, best.landed - 0.4, best.landed, best.landed + self.in_flight, best.lost, ())

    def _moves(
        self, hypothesis: Hypothesis, phase: float, frames: float, too_young: int, motion: Motion | None
    ) -> list[tuple[int, float]]:
        """Whole rows that the tree may have sunk by now, each with what is odd about it."""
        lowest = hypothesis.position - (ON_LINE if self._measured_frames > 1 else 0.55)
        first = math.ceil(max(lowest, hypothesis.landed - 1 + ON_LINE / 2, hypothesis.sunk - ON_LINE) - phase)
        spread = max(SMOOTHEST, self._jerkiness) * self._span
        moves = []
        # With no slots to go by, every move fits alike, and the least leaves the most taps in flight.
        for base in range(first, max(first + ROWS, hypothesis.limit + 1) if hypothesis.slots else first + 1):
            advance = base + phase - hypothesis.position
            unsent = math.ceil(base + phase - ON_LINE) - hypothesis.limit
            impossible = TOO_FAST_COST * max(0, advance - 0.3 - 1.15 * self._span)
            impossible += SURPRISE_COST * max(0, unsent) * self._knows_taps
            impossible += TOO_EARLY_COST * (0 >= unsent > max(-too_young, hypothesis.landed - hypothesis.limit))
            if moves and impossible - hypothesis.log_likelihood > 1.5 * MARGIN:
                break
            if motion:
                jerk = 2 * _oddness((advance - motion.rows) / max(SMOOTHEST, motion.spread))
            else:
                jerk = (
                    _oddness((advance - min(hypothesis.speed * frames, hypothesis.lag)) / spread) * self.sees_position
                )
            # The slight cost of any movement breaks the tie in `L . L . L .`.
            moves.append((base, impossible + 1.5 * jerk + 0.1 * advance))
        return moves


def _oddness(spreads: float) -> float:
    """With heavy tails, so that one wild frame cannot rule the truth out."""
    return math.log1p(spreads**2 / 2)
