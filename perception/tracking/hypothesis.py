"""One account of the tree: where it stands and what is in each slot. How a frame changes it, and which are kept."""

import math
from itertools import pairwise, zip_longest
from typing import NamedTuple

from ...basics.side import ROWS, Side, State
from .evidence import RowLikelihood
from .tuning import TUNING as T

type Slot = tuple[float, float]
"""The chances of a branch on the left and on the right."""


class Hypothesis(NamedTuple):
    log_likelihood: float
    position: float
    """Rows sunk, as the picture shows it: between two whole numbers while the tree falls."""
    landed: int
    """The chops that the picture proves."""
    limit: int
    """The chops there will be if every tap in flight lands."""
    lost: int
    slots: tuple[Slot, ...]
    """From slot `landed` up."""
    speed: float = 0.0
    """Rows a frame."""
    overdue: bool = False

    @property
    def lag(self) -> float:
        """Rows that the tree has yet to sink if every tap lands."""
        return self.limit - self.position

    @property
    def is_crowded(self) -> bool:
        """It has adjacent branches, above the rows where a raised axe or debris could pass for one."""
        return any(min(map(max, pair)) > T.sure_slot for pair in pairwise(self.slots[int(T.debris_height) :]))

    @property
    def knows_low_rows(self) -> bool:
        return all(map(self.knows, range(math.ceil(T.debris_height))))

    def knows(self, height: int) -> bool:
        return not T.careful_risk <= max(self.slot(self.landed + height)) < T.sure_slot

    def slot(self, number: int, crowded: bool = False) -> Slot:
        index = number - self.landed
        if index < len(self.slots):
            return self.slots[index]
        return _above(self.slots if index == len(self.slots) else (), crowded)

    def risk(self, number: int, side: Side, crowded: bool) -> float:
        risk = self.slot(number, crowded)[side is Side.RIGHT]
        if crowded or risk > T.over_empty:
            return risk
        # Nothing hangs right under a branch on the other side, which settles a slot that was hardly seen.
        return risk * (1 - self.slot(number + 1)[side is Side.LEFT] + T.over_opposite)

    def state(self, position: int) -> State:
        slots = (self.slot(position + height) for height in reversed(range(ROWS)))
        return tuple(-1 if left > 0.5 else int(right > 0.5) for left, right in slots)


class Transition(NamedTuple):
    """To the position `base + phase`."""

    base: int
    phase: float
    landed: int
    cost: float
    frames: float


def follow(parent: Hypothesis, move: Transition, rows: list[RowLikelihood], settled: bool, crowded: bool) -> Hypothesis:
    """Bayes' rule, slot by slot."""
    position, landed = move.base + move.phase, move.landed
    slots = list(parent.slots[landed - parent.landed :])
    likelihood, most = 1.0, 1 - T.over_opposite
    for index, (left_ratio, right_ratio, least_risk, low) in enumerate(rows[landed - move.base :]):
        if index == len(slots):
            slots.append(_above(slots, crowded))
        left, right = slots[index]
        if low and landed + index < parent.limit:
            left_ratio, right_ratio = max(left_ratio, T.cut_unseen), max(right_ratio, T.cut_unseen)
        total = left * left_ratio + right * right_ratio + 1 - left - right
        likelihood *= total
        # Among debris a slot is only weighed, not changed. Once that has settled, a sure branch still stays.
        if not low or (settled and (max(left, right) < T.sure_slot or min(left, right) > T.over_opposite)):
            slots[index] = _slot(
                min(most, max(left * left_ratio / total, min(left, least_risk))),
                min(most, max(right * right_ratio / total, min(right, least_risk))),
            )
    unsent = max(0, landed - parent.limit)
    speed = min(1.0, max(0, position - parent.position) / move.frames)
    log_likelihood = parent.log_likelihood - move.cost + math.log(likelihood)
    limit, lost = parent.limit + unsent, parent.lost - unsent
    return Hypothesis(log_likelihood, position, landed, limit, lost, tuple(slots), speed, parent.overdue)


def survivors(hypotheses: list[Hypothesis]) -> list[Hypothesis]:
    """The likely ones, best first and with a log-likelihood of 0. Those that say the same thing are merged."""
    hypotheses.sort(key=lambda each: -each.log_likelihood)
    top, margin = hypotheses[0].log_likelihood, T.lossy_margin if hypotheses[0].lost > 0 else T.margin
    merged: dict[object, Hypothesis] = {}
    for each in hypotheses:
        if each.log_likelihood < top - margin or len(merged) == T.most_hypotheses:
            break
        # Two that lag by different rows may agree on `L . L . L .` now, but will read the next branch differently.
        account = each.limit - each.landed, math.ceil(each.landed - each.position - T.on_line), each.state(each.landed)
        each = each._replace(log_likelihood=each.log_likelihood - top)
        merged[account] = _merge(merged[account], each) if account in merged else each
    return list(merged.values())


def _merge(likelier: Hypothesis, other: Hypothesis) -> Hypothesis:
    """A slot that one of them has never read keeps its share of the risk."""
    weight = math.exp(other.log_likelihood - likelier.log_likelihood)
    pairs = zip_longest(likelier.slots, other.slots[: len(likelier.slots)], fillvalue=(T.unknown, T.unknown))
    risks = ((max(ours[0], weight * theirs[0]), max(ours[1], weight * theirs[1])) for ours, theirs in pairs)
    slots = tuple(_slot(left, right) for left, right in risks)
    if 0 <= other.lost < likelier.lost and other.log_likelihood > likelier.log_likelihood - 1:
        # The picture cannot tell them apart, and taps usually land.
        position = likelier.position + other.landed - likelier.landed
        return other._replace(log_likelihood=likelier.log_likelihood, position=position, slots=slots)
    return likelier._replace(slots=slots)


def _slot(left: float, right: float) -> Slot:
    """Each side's least risk is kept apart from the other's, and together they can come to more than 1."""
    total = max(1, left + right)
    return left / total, right / total


def _above(slots: tuple[Slot, ...] | list[Slot], crowded: bool) -> Slot:
    """The prior for the slot over the last of these."""
    if crowded or not slots:
        return (T.over_empty, T.over_empty) if crowded else (T.unknown, T.unknown)
    left, right = slots[-1]
    over_empty = T.over_empty * (1 - left - right)
    return (
        over_empty + T.over_same * left + T.over_opposite * right,
        over_empty + T.over_same * right + T.over_opposite * left,
    )
