"""Tells how a round ended from its last picture."""

from enum import StrEnum

from ..basics.side import Side
from .boxes import Kind
from .grid import Grid, read_state
from .reading import SURE, Reading

FAINTEST = 0.25
"""The tombstone hides most of a branch, so a faint box has to count."""


class Ending(StrEnum):
    TIMER = "timer"
    BRANCH = "branch"
    STOPPED = "stopped"
    UNKNOWN = "unknown"


def read_ending(reading: Reading, grid: Grid) -> Ending:
    """A branch in row 6 on the tombstone's side killed him. With none there, the timer did."""
    stone = reading.tombstone
    if stone is None:
        return Ending.UNKNOWN
    if read_state((box for box in reading.branches if box.confidence > FAINTEST), grid)[-1] == Side.of(
        stone.x - grid.x
    ):
        return Ending.BRANCH
    covers = (box for box in reading.boxes if box.kind in (Kind.MENU, Kind.SMOKE) and box.confidence >= SURE)
    return Ending.UNKNOWN if any(box.contains(stone.x, grid.row6_y) for box in covers) else Ending.TIMER
