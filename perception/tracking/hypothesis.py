"""One account of the tree: where it stands and what is in each slot. How a frame changes it, and which are kept."""

import math
from itertools import zip_longest
from typing import NamedTuple

from ...basics.side import ROWS, Side, State
from .evidence import ON_LINE, RowLikelihood

Slot = tuple[float, float]
"""The chances of a branch on the left and on the right."""

UNKNOWN: Slot = (0.23, 0.23)
NEGLIGIBLE_RISK = 0.004
"""One clear look at an empty slot leaves more than this, so no single miss can kill."""

MARGIN = 8.0
"""A hypothesis this far behind the best, in natural logarithms of likelihood, is dropped."""

LOSSY_MARGIN = 11.0
"""The same once a tap has been lost. Debris can then favour the wrong count of chops for several frames."""

MOST_HYPOTHESES = 12
STEEPEST = 0.4
"""The most by which a frame raises the speed: a jump between two frames says little about the next."""


class Hypothesis(NamedTuple):
    log_likelihood: float
    position: float
    """As the picture shows it: between two whole numbers while the tree falls."""
    landed: int
    """The chops that the picture proves."""
    limit: int
    """The chops there will be if every tap in flight lands."""
    lost: int
    slots: tuple[Slot, ...]
    """From slot `landed` up."""
    speed: float = 0.0
    """Rows a frame."""
    surprised: bool = False
    """The last frame showed a chop when no tap was in flight."""
    overdue: bool = False

    @property
    def sunk(self) -> int:
        """The chops that the picture shows in full, with room to spare for the next frame's noise."""
        return math.floor(self.position + ON_LINE / 2)

    @property
    def lag(self) -> float:
        """Rows that the tree has yet to sink if every tap lands."""
        return self.limit - self.position

    def slot(self, number: int) -> Slot:
        index = number - self.landed
        if index < len(self.slots):
            return self.slots[index]
        return _above(self.slots[-1]) if self.slots and index == len(self.slots) else UNKNOWN

    def risk(self, number: int, side: Side) -> float:
        risk = self.slot(number)[side is Side.RIGHT]
        # Nothing hangs right under a branch on the other side, which settles a slot that was hardly seen.
        return risk * (1 - 0.995 * self.slot(number + 1)[side is Side.LEFT]) if risk < 0.4 else risk

    def state(self, position: int) -> State:
        return tuple(_likeliest(self.slot(position + height)) for height in reversed(range(ROWS)))


class Transition(NamedTuple):
    base: int
    phase: float
    cost: float
    frames: float


def follow(parent: Hypothesis, transition: Transition, evidence: list[RowLikelihood], settled: bool) -> Hypothesis:
    """Bayes' rule, slot by slot, for the tree at `base + phase`."""
    position = transition.base + transition.phase
    landed = max(parent.landed, math.ceil(position - ON_LINE))
    slots = list(parent.slots[landed - parent.landed :])
    likelihood = 1.0
    for index, (left_odds, right_odds, least_risk, low) in enumerate(evidence[landed - transition.base :]):
        if index == len(slots):
            slots.append(_above(slots[-1]) if slots else UNKNOWN)
        left, right = slots[index]
        if low and landed + index < parent.limit:
            # A log leaves at the chop, before the tree has sunk to it, so its absence says little.
            left_odds, right_odds = max(left_odds, 0.85), max(right_odds, 0.85)
        total = left * left_odds + right * right_odds + 1 - left - right
        likelihood *= total
        # A branch that was surely seen is never given up for being unseen among the debris.
        if not low or (settled and max(left, right) < 0.99) or (settled and min(left, right) > NEGLIGIBLE_RISK / 2):
            slots[index] = (
                min(0.998, max(left * left_odds / total, min(left, least_risk))),
                min(0.998, max(right * right_odds / total, min(right, least_risk))),
            )
    unsent = max(0, landed - parent.limit)
    return Hypothesis(
        parent.log_likelihood - transition.cost + math.log(likelihood),
        position,
        landed,
        parent.limit + unsent,
        parent.lost - unsent,
        tuple(slots),
        min(1.0, parent.speed + STEEPEST, max(0, position - parent.position) / transition.frames),
        unsent > 0,
        parent.overdue,
    )


def survivors(hypotheses: list[Hypothesis]) -> list[Hypothesis]:
    """The likely hypotheses, best first and scored 0, with those that say the same thing merged."""
    hypotheses.sort(key=lambda hypothesis: -hypothesis.log_likelihood)
    top, margin = hypotheses[0].log_likelihood, LOSSY_MARGIN if hypotheses[0].lost > 0 else MARGIN
    merged: dict[object, Hypothesis] = {}
    for hypothesis in hypotheses:
        if hypothesis.log_likelihood < top - margin or len(merged) == MOST_HYPOTHESES:
            break
        account = (
            hypothesis.limit - hypothesis.landed,
            hypothesis.landed - hypothesis.position > 0.25,
            hypothesis.state(hypothesis.landed),
        )
        hypothesis = hypothesis._replace(log_likelihood=hypothesis.log_likelihood - top)
        merged[account] = _merge(merged[account], hypothesis) if account in merged else hypothesis
    return list(merged.values())


def _merge(likelier: Hypothesis, other: Hypothesis) -> Hypothesis:
    """A slot that one of them has never read keeps its share of the risk."""
    weight = math.exp(other.log_likelihood - likelier.log_likelihood)
    pairs = zip_longest(likelier.slots, other.slots[: len(likelier.slots)], fillvalue=UNKNOWN)
    risks = ((max(ours[0], weight * theirs[0]), max(ours[1], weight * theirs[1])) for ours, theirs in pairs)
    slots = tuple((left / max(1, left + right), right / max(1, left + right)) for left, right in risks)
    if 0 <= other.lost < likelier.lost and other.log_likelihood > likelier.log_likelihood - 1:
        # The picture cannot tell them apart, and taps usually land.
        position = likelier.position + other.landed - likelier.landed
        return other._replace(log_likelihood=likelier.log_likelihood, position=position, slots=slots)
    return likelier._replace(slots=slots)


def _above(slot: Slot) -> Slot:
    """What is likely over a slot. No game can be survived that has opposite branches in adjacent rows."""
    left, right = slot
    over_empty = 0.35 * (1 - left - right)
    return over_empty + 0.03 * left + 0.002 * right, over_empty + 0.03 * right + 0.002 * left


def _likeliest(slot: Slot) -> int:
    return -1 if slot[0] > 0.5 else int(slot[1] > 0.5)
