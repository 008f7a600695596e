"""The paper's 2x7 grid: two columns split at the trunk, six rows of tree and one of ground."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from ..basics.side import ROWS, Side, State
from .boxes import Box
from .lattice import Lattice


@dataclass(frozen=True)
class Grid:
    x: float
    """The trunk's centre."""
    row6_y: float
    """The middle of the row that is level with the player."""
    row_height: float

    @classmethod
    def of(cls, lattice: Lattice) -> Grid:
        return cls(lattice.trunk.x, lattice.row6_y, lattice.row_height)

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
    """The likeliest grid for branches at rest."""
    return Grid.of(Lattice.from_sizes(trunk, None, branches).with_branches(branches))
