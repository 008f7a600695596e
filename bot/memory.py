"""What is worth knowing about a game before its next run."""

import math
from collections.abc import Iterable
from typing import Any, NamedTuple

from .rules import DeadlyRows

LIKENESS = 0.08
"""Two measurements of one game's proportions differ by less than this share."""

type Shape = tuple[float, float]
"""The heights of a row and of the player, in trunk widths. It tells games apart, and is no picture of one."""


class Memory(NamedTuple):
    shape: Shape
    gap_s: float
    """The least between taps."""
    deadly_row: DeadlyRows
    """Where rows 5 and 6 have opposite branches."""

    def is_of(self, shape: Shape) -> bool:
        return all(math.isclose(ours, theirs, rel_tol=LIKENESS) for ours, theirs in zip(self.shape, shape, strict=True))


def memories_of(rows: Iterable[Any]) -> list[Memory]:
    return [
        Memory((float(row), float(player)), float(gap_s), DeadlyRows(deadly)) for (row, player), gap_s, deadly in rows
    ]
