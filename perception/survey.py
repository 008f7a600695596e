"""Fits the grid to one tree, better with each picture of it at rest."""

from ..basics.frame import Area, Point
from ..basics.side import Side
from .boxes import Box
from .grid import fit_grid
from .reading import SURE, Reading
from .tracking.evidence import Measurement

USUAL_CLEAR_HEIGHT = 4.3
LOWEST_TOP = 3.4
"""Trunk widths above the foot that every game shows."""

FEWEST_PICTURES, MOST_PICTURES, ENOUGH_ROWS = 2, 4, 3
"""Two positions of the tree show the height of a row. Where branches are few, it takes more to see several rows."""


class Survey:
    def __init__(self, trunk: Box, reading: Reading) -> None:
        self.trunk = trunk
        self._branches: list[Box] = []
        self._timer = reading.timer_bar
        self.pictures, self.done = 0, False
        self.grid = fit_grid(trunk, reading.branches)
        self.doubt = ""
        """Why the rows cannot be told, in words for the user. While there is one, nothing may be chopped."""

    @property
    def clear_height(self) -> float:
        """Up to here nothing hides a branch. The timer bar marks the top of the game's picture."""
        if self._timer is None or self._timer.y > self.trunk.bottom:
            return USUAL_CLEAR_HEIGHT - 0.2
        return min(5.3, max(3.3, self.grid.height_of(self._timer.bottom) - 0.25))

    def add(self, reading: Reading) -> None:
        """A picture of the tree at rest. Low boxes may be debris, and high ones cut short by the picture's edge."""
        self._timer = reading.timer_bar or self._timer
        lowest = 1.5 if self.pictures else -1
        self._branches += [
            box
            for box in reading.branches
            if box.confidence >= SURE and lowest < self.grid.height_of(box.y) < self.clear_height + 0.9
        ]
        self.pictures += 1
        self.grid = fit_grid(self.trunk, self._branches)
        rows = {round(self.grid.height_of(box.y)) for box in self._branches}
        self.done = self.pictures >= (FEWEST_PICTURES if len(rows) >= ENOUGH_ROWS else MOST_PICTURES)

    def measurements(self, reading: Reading) -> list[Measurement]:
        grid = self.grid
        return [Measurement(grid.height_of(box.y), Side.of(box.x - grid.x), box.confidence) for box in reading.branches]

    def tap_point(self, side: Side) -> Point:
        """Beside the trunk, and well above where buttons slide in after a death."""
        return self.trunk.x + side * 0.75 * self.trunk.width, self.trunk.bottom - 0.9 * self.trunk.width


def game_area(trunk: Box, top: float) -> Area:
    """What belongs to the game for certain, however narrow its window, and wherever its timer bar is."""
    top = min(top, trunk.bottom - LOWEST_TOP * trunk.width)
    half, bottom = 1.4 * trunk.width, trunk.bottom + 0.5 * trunk.width
    return Area(round(trunk.x - half), round(top), round(2 * half), round(bottom - top))
