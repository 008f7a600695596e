"""What one frame says about each row of the tree, and how far that can be trusted."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from ...basics.side import Side

DEBRIS_HEIGHT = 2.5
"""Cut logs fly across rows 4 to 6, which lie below this height."""

LAUNCH_HEIGHT = 0.8
"""Below this, a log that has just been cut is still level, and its branch looks like any other."""

HUD_ROWS = 0.9
"""Above the clear part of the tree, a branch may show for this many rows more."""

SURE_UNDER_HUD = 0.7

ON_LINE = 0.3
"""Rows by which a box may miss its line and still be that line's branch."""


class Measurement(NamedTuple):
    height: float
    """Rows above the middle of row 6."""
    side: Side
    confidence: float = 1.0


class Zone(NamedTuple):
    seen: float
    """How much likelier a box is with a branch there than with none."""
    unseen: float
    """The same for no box."""
    least_risk: float
    """Seeing nothing here never makes a branch less likely than this."""


CLEAR = Zone(300, 0.03, 0.0005)
UNDER_HUD = Zone(40, 0.2, 0.03)
OUT_OF_SIGHT = Zone(20, 1, 1)
IN_DEBRIS = Zone(10, 0.35, 1)
SETTLED = Zone(10, 0.62, 0.0005)
ONLY_LOOK = Zone(300, 0.05, 0.0005)
ONLY_LOOK_IN_DEBRIS = Zone(300, 0.35, 0.0005)


class RowLikelihood(NamedTuple):
    """The odds, against an empty row, that a branch on either side would give what was seen."""

    left: float
    right: float
    least_risk: float
    low: bool


def measured_phase(measurements: Sequence[Measurement], clear_height: float) -> float | None:
    """The share of a row, 0 to 1, by which the tree has sunk past a resting place, if a high branch tells."""
    # Among the lettering at the top, a doubtful box may be part of the scenery, and never move.
    high = [
        seen
        for seen in measurements
        if DEBRIS_HEIGHT < seen.height < clear_height + (HUD_ROWS if seen.confidence >= SURE_UNDER_HUD else -0.3)
    ]
    if not high:
        return None
    surest = max(high, key=lambda seen: seen.confidence - (seen.height > clear_height)).height
    offsets = [math.remainder(seen.height - surest, 1) for seen in high]
    agreeing = [offset for offset in offsets if abs(offset) < ON_LINE]
    return -(surest + sum(agreeing) / len(agreeing)) % 1


def possible_phases(measurements: Sequence[Measurement], expected: float | None) -> list[float]:
    """With no high branch to go by: as any box has it, and as the clock has it or else at rest or half way."""
    boxed = [-seen.height % 1 for seen in sorted(measurements, reverse=True)]
    found: list[float] = []
    for phase in (0.0, *boxed, 0.5) if expected is None else (*boxed, expected % 1):
        if all(abs(math.remainder(phase - other, 1)) > 0.2 for other in found):
            found.append(phase)
    return found


def row_likelihoods(
    measurements: Sequence[Measurement],
    phase: float,
    clear_height: float,
    settled: bool,
    low_weight: float,
    after_taps: bool,
) -> list[RowLikelihood]:
    """The evidence at heights 0 - phase, 1 - phase and so on up."""
    confidences: dict[tuple[int, int], float] = {}
    for height, side, confidence in measurements:
        index = round(height + phase)
        if abs(height + phase - index) < ON_LINE:
            confidences[index, side] = max(confidence, confidences.get((index, side), 0))
    found = []
    for index in range(max([int(clear_height + HUD_ROWS + phase), *(key[0] for key in confidences)]) + 1):
        height = index - phase
        low = height < DEBRIS_HEIGHT
        if low and after_taps and (settled or height > LAUNCH_HEIGHT):
            zone, low = ONLY_LOOK if settled else ONLY_LOOK_IN_DEBRIS, False
        elif low:
            zone = SETTLED if settled else IN_DEBRIS
        elif height <= clear_height:
            zone = CLEAR
        else:
            zone = UNDER_HUD if height < clear_height + HUD_ROWS else OUT_OF_SIGHT
        left, right = confidences.get((index, -1)), confidences.get((index, 1))
        weight = low_weight if low else 1
        least_risk = CLEAR.least_risk if left or right else zone.least_risk
        found.append(RowLikelihood(_odds(zone, left) ** weight, _odds(zone, right) ** weight, least_risk, low))
    return found


def _odds(zone: Zone, confidence: float | None) -> float:
    return zone.unseen if confidence is None else zone.seen ** min(1, confidence / 0.6)
