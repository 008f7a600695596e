"""The paper's 2x7 grid: two columns split at the trunk, six rows of tree and one of ground."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from ..basics.side import ROWS, Side, State
from .boxes import Box

# What is likely before any branch is seen, from the Android game, the desktop edition and three clones.
USUAL_ROW_HEIGHT, ROW_HEIGHT_SPREAD = 0.73, 0.035  # Trunk widths.
USUAL_RISE, RISE_SPREAD = 0.65, 0.16  # Rows from the foot up to the middle of row 6.
BOX_NOISE = 0.045  # Trunk widths.

_ROW_HEIGHTS = np.arange(0.45, 1.4, 0.005)[:, None]
# Less than one row in all, so only one line of the branches' lattice can be row 6.
_RISES = np.arange(0.16, 1.1, 0.02)[None, :]
_UNLIKELINESS = 2 * np.log1p(((_ROW_HEIGHTS - USUAL_ROW_HEIGHT) / ROW_HEIGHT_SPREAD) ** 2 / 3)
_UNLIKELINESS = _UNLIKELINESS + ((_RISES - USUAL_RISE) / RISE_SPREAD) ** 2 / 2


@dataclass(frozen=True)
class Grid:
    x: float
    """The trunk's centre."""
    row6_y: float
    """The middle of the row that is level with the player."""
    row_height: float

    def height_of(self, y: float) -> float:
        """Rows above the middle of row 6."""
        return (self.row6_y - y) / self.row_height

    @property
    def edges(self) -> list[float]:
        """The lines between its seven rows, and around them, from the ground up."""
        return [self.y_of(row - 1.5) for row in range(ROWS + 2)]

    def y_of(self, height: float) -> float:
        return self.row6_y - height * self.row_height


def read_state(branches: Iterable[Box], grid: Grid) -> State:
    """Each row takes the side of the surest branch whose centre lies in it."""
    state = [0] * ROWS
    for branch in sorted(branches, key=lambda box: box.confidence):
        height = round(grid.height_of(branch.y))
        if 0 <= height < ROWS:
            state[ROWS - 1 - height] = int(Side.of(branch.x - grid.x))
    return tuple(state)


def fit_grid(trunk: Box, branches: Sequence[Box]) -> Grid:
    """The likeliest grid for branches at rest, from one picture or from several."""
    cost = _UNLIKELINESS
    for branch in branches:
        rows = (trunk.bottom - branch.y) / trunk.width / _ROW_HEIGHTS - _RISES
        miss = (rows - np.maximum(0, np.round(rows))) * _ROW_HEIGHTS / BOX_NOISE
        # A miss is capped, since the box may be debris. Short rows fit anything, and pay for that.
        cost = cost + branch.confidence * (np.minimum(miss**2 / 2, 5) - np.log(_ROW_HEIGHTS))
    height_index, rise_index = np.unravel_index(np.argmin(cost), cost.shape)
    row_height = float(_ROW_HEIGHTS[height_index, 0]) * trunk.width
    return Grid(trunk.x, trunk.bottom - float(_RISES[0, rise_index]) * row_height, row_height)
