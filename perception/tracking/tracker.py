"""Follows the tree from frame to frame, and keeps every position that fits what was seen.

The tree is a column of numbered slots, and its position is the number of rows it has sunk. A slot is read
while it is high and clear. Lower down, where debris flies, boxes only help to tell the position.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

from ...basics.frame import FRAME_S
from ...basics.side import ROWS, Side
from .evidence import View, measured_phase, possible_phases, row_likelihoods
from .hypothesis import Hypothesis, Transition, follow, survivors
from .tuning import TUNING as T


class Motion(NamedTuple):
    """How far the tree is predicted to have sunk since the last frame."""

    rows: float
    spread: float
    """Its usual error."""


class Count(NamedTuple):
    """What the game's counter says of this frame."""

    proven: int
    most_chops: int
    least_sunk: float
    most_sunk: float
    """The tree's position, going by the ages of those chops. They differ where pictures came irregularly."""
    spread: float
    """The usual error of that."""
    fallen: int
    """The chops so old that they must have fallen in full."""


class Tracker:
    def __init__(self, knows_taps: bool = True) -> None:
        """Without `knows_taps`, as in somebody else's video, a chop may land at any time."""
        self._knows_taps, self._is_counted = knows_taps, False
        self._hypotheses = [Hypothesis(0, 0, 0, 0, 0, ())]
        self._time_s: float | None = None
        self._span = self._resting_position = 0.0
        self._jerkiness, self._measured_frames, self._crowded_until = T.roughest, 0, -1
        self._crowding_seen_at = -1
        self.still_s = 0.0
        """How long the tree has stood where it is."""

    @property
    def best(self) -> Hypothesis:
        return self._hypotheses[0]

    @property
    def in_flight(self) -> int:
        """The most taps that may be still to land."""
        return max(each.limit - each.landed for each in self._hypotheses)

    @property
    def sees_position(self) -> bool:
        """A high branch has marked the tree's fall for some frames."""
        return self._measured_frames > 2

    @property
    def crowded(self) -> bool:
        """This tree has lately had branches in adjacent rows."""
        return self.best.landed <= self._crowded_until

    def risk(self, side: Side, trusting: bool = False, heights: Sequence[int] = (0, 1)) -> float:
        """The greatest chance of a branch at these heights on that side, wherever the tree may be when a tap lands.

        If `trusting`, every tap in flight lands. Where the counter then rules out miscounts, a hypothesis counts only
        as much as it is likely.
        """
        crowded, is_weighed = self.crowded, trusting and self._is_counted
        return max(
            each.risk(number, side, crowded) * math.exp(is_weighed * each.log_likelihood)
            for each in self._hypotheses
            for number in range((each.limit if trusting else each.landed) + heights[0], each.limit + heights[-1] + 1)
        )

    def note_tap(self) -> None:
        self._hypotheses = [each._replace(limit=each.limit + 1) for each in self._hypotheses]

    def write_off(self, lateness: Sequence[float], link_holds_taps: bool = False) -> None:
        """Give up on taps that should have shown by now. `lateness` lists the recent ones, from 0 to 1 if overdue."""
        on_time, hypotheses = sum(late <= 0 for late in lateness), []
        for each in self._hypotheses:
            # An unlikely hypothesis that also needs an unheard-of delay is too much of a coincidence to wait for.
            is_patient = self._is_counted or link_holds_taps
            patience = 1 if is_patient else max(T.forgetting, 1 + each.log_likelihood / T.impatient_at)
            limit = min(each.limit, each.landed + sum(late < patience for late in lateness))
            overdue = each.limit - each.landed > on_time
            cost, lost = T.overdue_cost * (overdue and not each.overdue), each.lost + each.limit - limit
            hypotheses.append(
                each._replace(log_likelihood=each.log_likelihood - cost, limit=limit, lost=lost, overdue=overdue)
            )
        self._hypotheses = survivors(hypotheses)

    def conclude(self) -> None:
        """Every tap has had its time. If the picture fits their all having landed as well as anything, they have."""
        done = [each for each in self._hypotheses if each.limit == each.landed]
        if done and done[0].log_likelihood > -T.overdue_cost:
            self._hypotheses = survivors(done)

    def forget(self, landed: int | None = None) -> None:
        """Read the tree afresh, from that many chops if given. Taps in flight stay in flight."""
        fresh = self._afresh(0)
        if landed is not None:
            fresh = fresh._replace(position=landed, landed=landed, limit=max(landed, fresh.limit))
        self._hypotheses, self.still_s = [fresh], 0.0

    def see(self, view: View, count: Count | None = None, motion: Motion | None = None, too_young: int = 0) -> None:
        """The newest `too_young` taps can hardly show yet."""
        elapsed_s = T.debris_look_s if self._time_s is None else view.time_s - self._time_s
        # A frame that comes late is followed by one that comes early and has moved further than it seems.
        self._time_s, self._span = view.time_s, max(elapsed_s / FRAME_S, 0.8 * self._span, 1)
        frames, low_weight = max(0.7, elapsed_s / FRAME_S), math.sqrt(min(1, elapsed_s / T.debris_look_s))
        measured, clear_height = measured_phase(view.measurements, view.clear_height), view.clear_height
        if self._knows_taps and not self.best.limit + self.best.lost:
            measured = 0.0  # Before the first tap the tree is at rest, though a first grid may not quite fit it.
        # Speed is only believed between measured positions: a guessed one would feed on itself.
        self._measured_frames = 0 if measured is None else self._measured_frames + 1
        best, crowded, children = self.best, self.crowded, []
        self._is_counted = count is not None
        # Both ends of a count's range, or a guess alone could prove a tap that was lost.
        predicted = [count.most_sunk, count.least_sunk] if count else [best.position + motion.rows] if motion else []
        if not predicted and self._knows_taps and not self.in_flight and self.still_s > T.longest_fall_s:
            predicted = [best.landed]  # No tree stays half way.
        if measured is None and (model := count or motion):  # The tree may stand higher, with a branch still hidden.
            clear_height -= 2 * model.spread + (min(1, count.most_sunk - count.least_sunk) if count else 0)
        for phase in possible_phases(view.measurements, predicted) if measured is None else [measured]:
            falling = abs(math.remainder(phase, 1)) > T.on_line - 0.1
            has_rested = self.still_s >= T.settle_s and abs(math.remainder(phase - best.position, 1)) < T.smoothest
            # Whoever only watches risks nothing by reading through the debris.
            settled = has_rested or (view.after_taps and not (self.in_flight or falling)) or not self._knows_taps
            rows = row_likelihoods(view, phase, clear_height, settled, low_weight)
            # Taps that never show may have been miscounted, and a tree at rest is easy to read again.
            doubts_count = has_rested and best.overdue and not count
            for parent in (*self._hypotheses, self._afresh(-T.afresh_cost / (1 + doubts_count))):
                for move in (
                    _counted_moves(parent, phase, frames, count)
                    if count
                    else self._moves(parent, phase, frames, motion, too_young)
                ):
                    move = move._replace(cost=move.cost + T.falling_cost * falling)
                    children.append((parent.log_likelihood, follow(parent, move, rows, settled, crowded)))
        # Drop what this frame alone puts a margin behind the best: only the clear rows give evidence so strong.
        least_gain = max(child.log_likelihood for _, child in children) - T.margin
        self._hypotheses = survivors(
            [child for before, child in children if child.log_likelihood - before >= least_gain]
        )
        self._note_motion(best.position + best.speed * frames, elapsed_s)
        if self.best.is_crowded:
            self._note_crowding(self.best.landed)

    def _note_crowding(self, landed: int) -> None:
        """A tree that has long had no adjacent branches must show them at two of its positions."""
        if 0 < landed - self._crowding_seen_at <= T.crowded_chops:
            self._crowded_until = landed + T.crowded_chops
        self._crowding_seen_at = landed

    def _note_motion(self, extrapolated: float, elapsed_s: float) -> None:
        position = self.best.position
        if self.sees_position and (self.in_flight or self.best.speed > T.smoothest):
            self._jerkiness += T.forgetting * (abs(position - extrapolated) / self._span - self._jerkiness)
        self.still_s += elapsed_s
        if abs(position - self._resting_position) > T.smoothest:
            self._resting_position, self.still_s = position, 0.0

    def _afresh(self, log_likelihood: float) -> Hypothesis:
        best = self.best
        return Hypothesis(log_likelihood, best.landed - 0.4, best.landed, best.landed + self.in_flight, best.lost, ())

    def _moves(
        self, parent: Hypothesis, phase: float, frames: float, motion: Motion | None, too_young: int
    ) -> list[Transition]:
        """Each position at this phase to which the tree may have sunk, with the cost of what is odd about it."""
        slack = T.on_line if self._measured_frames > 1 else 0.55
        lowest = max(parent.position - slack, math.floor(parent.position + T.on_line / 2) - T.on_line)
        first, moves = math.ceil(max(lowest, min(parent.landed - 1 + T.on_line / 2, parent.position)) - phase), []
        # With no slots to go by, every move fits alike, and the least leaves the most taps in flight.
        for base in range(first, max(first + ROWS, parent.limit + 1) if parent.slots else first + 1):
            advance, shown = base + phase - parent.position, math.ceil(base + phase - T.on_line)
            too_fast = T.impossible_cost * max(0, advance - T.on_line - 1.15 * self._span)
            # With taps overdue the picture may be lagging, and can catch up at a bound.
            cost = too_fast * (not parent.overdue)
            cost += T.surprise_cost * max(0, shown - parent.limit) * self._knows_taps
            cost += T.early_cost * (parent.limit >= shown > max(parent.limit - too_young, parent.landed))
            if moves and cost - parent.log_likelihood > T.afresh_cost:
                break
            if motion:
                jerk = 2 * _oddness((advance - motion.rows) / max(T.smoothest, motion.spread))
            else:
                spread = max(T.smoothest, self._jerkiness) * self._span
                jerk = _oddness((advance - min(parent.speed * frames, parent.lag)) / spread) * self.sees_position
            cost += max(T.jerk_weight * jerk, min(too_fast, T.bound_cost) * parent.overdue) + T.moving_cost * advance
            moves.append(Transition(base, phase, max(parent.landed, shown), cost, frames))
        return moves


def _counted_moves(parent: Hypothesis, phase: float, frames: float, count: Count) -> list[Transition]:
    """The same where the counter is read. The tree then lags it by what the last chops have yet to fall."""
    lowest = max(parent.position - 1 + T.on_line, count.fallen - 1) if parent.slots else count.fallen - T.on_line
    first, moves = math.ceil(lowest - phase), []
    for base in range(first, max(first, count.most_chops) + 1):
        position = base + phase
        landed = max(parent.landed, count.proven, math.ceil(position - T.on_line))
        error = max(count.least_sunk - position, position - count.most_sunk, 0)
        cost = T.count_weight * _oddness(error / max(T.smoothest, count.spread))
        cost += T.impossible_cost * (max(0, landed - count.most_chops) + max(0, count.fallen - T.on_line - position))
        moves.append(Transition(base, phase, landed, cost, frames))
    return moves


def _oddness(spreads: float) -> float:
    """With heavy tails, so that one wild frame cannot rule the truth out."""
    return math.log1p(spreads**2 / 2)
