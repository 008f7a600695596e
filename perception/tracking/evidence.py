"""What one frame says about each row of the tree, and how far that can be trusted."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from ...basics.side import Side
from .tuning import TUNING as T

DEBRIS_HEIGHT = T.debris_height


class Measurement(NamedTuple):
    """A branch that the detector found."""

    height: float
    """Rows above the middle of row 6."""
    side: Side
    confidence: float = 1.0


class View(NamedTuple):
    """A frame of play, in the grid's terms."""

    measurements: Sequence[Measurement]
    clear_height: float
    """Nothing hides a branch between the debris and this."""
    time_s: float
    changed: bool = True
    after_taps: bool = False
    score: int | None = None
    timer: float | None = None
    hidden: Sequence[tuple[float, float]] = ()
    """From and to which heights something lies over the tree."""

    @property
    def clear_rows(self) -> list[int]:
        """The heights at which a resting tree can be read while debris flies."""
        heights = range(math.ceil(T.debris_height), int(self.clear_height) + 1)
        return [height for height in heights if not self.hides(height)]

    def hides(self, height: float) -> bool:
        return any(bottom - T.on_line < height < top + T.on_line for bottom, top in self.hidden)


class RowLikelihood(NamedTuple):
    """How much likelier what was seen is with a branch on either side than with an empty row."""

    left: float
    right: float
    least_risk: float
    """This look cannot make a branch less likely than this."""
    low: bool


def measured_phase(measurements: Sequence[Measurement], clear_height: float) -> float | None:
    """The share of a row, 0 to 1, by which the tree has sunk past a resting place, if a high branch tells."""
    # Among the lettering at the top, a doubtful box may be part of the scenery, and never move.
    high = [
        seen
        for seen in measurements
        if seen.confidence
        and T.debris_height < seen.height < clear_height + (T.hud_rows if seen.confidence >= T.sure_box else -T.on_line)
    ]
    if not high:
        return None
    surest = max(high, key=lambda seen: seen.confidence - (seen.height > clear_height)).height
    offsets = [math.remainder(seen.height - surest, 1) for seen in high]
    agreeing = [offset for offset in offsets if abs(offset) < T.on_line]
    return -(surest + sum(agreeing) / len(agreeing)) % 1


def possible_phases(measurements: Sequence[Measurement], predicted: Sequence[float]) -> list[float]:
    """With no high branch to go by: as any box has it, and as predicted or else at rest or half way."""
    boxed = [-seen.height % 1 for seen in sorted(measurements, reverse=True) if seen.confidence]
    found: list[float] = []
    for phase in (*boxed, *(position % 1 for position in predicted)) if predicted else (0.0, *boxed, 0.5):
        if all(abs(math.remainder(phase - other, 1)) > T.smoothest for other in found):
            found.append(phase)
    return found


def row_likelihoods(
    view: View, phase: float, clear_height: float, settled: bool, low_weight: float
) -> list[RowLikelihood]:
    """For the heights 0 - phase, 1 - phase and so on up."""
    confidences: dict[tuple[int, int], float] = {}
    for height, side, confidence in view.measurements:
        index = round(height + phase)
        if abs(height + phase - index) < T.on_line:
            confidences[index, side] = max(confidence, confidences.get((index, side), 0))
    found = []
    for index in range(max([int(clear_height + T.hud_rows + phase), *(key[0] for key in confidences)]) + 1):
        height, least_risk = index - phase, T.least_risk
        low = height < T.debris_height
        if low and view.after_taps and (settled or height > T.launch_height):  # This may be its only look.
            seen, unseen, low = T.clear_seen, T.clear_unseen if settled else T.debris_unseen, False
        elif low:
            seen, unseen = T.debris_seen, T.settled_unseen if settled else T.debris_unseen
        elif height <= clear_height:
            seen, unseen = T.clear_seen, T.clear_unseen
        else:
            seen, unseen, least_risk = T.hud_seen, T.hud_unseen if height < clear_height + T.hud_rows else 1, T.hud_risk
        if view.hidden and view.hides(height):
            unseen = 1
        boxes = confidences.get((index, -1)), confidences.get((index, 1))
        weight, power = (low_weight, 1) if low else (1, T.doubt_power)
        left, right = (
            (unseen if box is None else seen ** min(1, box / T.sure_box) ** power) ** weight for box in boxes
        )
        found.append(RowLikelihood(left, right, T.least_risk if any(boxes) else least_risk, low))
    return found
