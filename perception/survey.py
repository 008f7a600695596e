"""Fits the grid to one tree, better with each picture of it at rest."""

from ..basics.frame import Area, Point
from ..basics.side import Side
from .boxes import Box
from .grid import Grid
from .lattice import HIDDEN_HEIGHT, Fall, Lattice
from .reading import SURE, Reading
from .tracking.evidence import Measurement

USUAL_CLEAR_HEIGHT = 4.3
LOWEST_TOP = 3.4
"""Trunk widths above the foot that every game shows."""

FEWEST_PICTURES, ENOUGH_PICTURES, ENOUGH_ROWS = 2, 4, 3
"""Two positions of the tree show the height of a row. Where branches are few, it takes more to see several rows."""

FEWEST_FOLLOWED = 2
"""Branches that have been seen to fall by a row. One may do so by chance."""

MOST_PICTURES = 12
"""Pictures with branches. If so many have not told the rows' height, more will not."""

SURE_OF_HEIGHT, SURE_OF_DEADLY_ROWS = 0.95, 0.75


class Survey:
    def __init__(self, trunk: Box, reading: Reading) -> None:
        self.trunk = trunk
        self._lattice = Lattice.from_sizes(trunk, reading.figure, reading.branches)
        self._timer = reading.timer_bar
        self._last: tuple[list[Box], int | None] | None = None
        """The clear branches and the score of the last picture."""
        self._branches: list[Box] = []
        self._falls: list[Fall] = []
        self._pictures_with_branches = 0
        self.pictures, self.done = 0, False
        self.grid = Grid.of(self._lattice.with_branches(reading.branches))
        self.doubt = ""
        """Why the rows cannot be told, in words for the user. While there is one, nothing may be chopped."""

    @property
    def clear_height(self) -> float:
        """Up to here nothing hides a branch. A timer bar above the low rows marks the top of the game's picture."""
        bar_height = self.grid.height_of(self._timer.bottom) if self._timer else 0
        return min(5.3, bar_height - 0.25) if bar_height > 3.55 else USUAL_CLEAR_HEIGHT - 0.2

    def add(self, reading: Reading) -> None:
        """A picture of the tree at rest, one chop after the last unless the counter says otherwise."""
        self._timer = reading.timer_bar or self._timer
        sure = [box for box in reading.branches if box.confidence >= SURE]
        # Low boxes may be debris, and those behind the bar a guess.
        lowest, bar = HIDDEN_HEIGHT if self.pictures else -1, self._timer
        clear = [box for box in sure if self.grid.height_of(box.y) > lowest and not (bar and box.iou(bar) > 0.1)]
        self._lattice = self._lattice.with_branches(clear)
        if self._last:
            before, score = self._last
            chops = None if score is None or reading.score is None else reading.score - score
            self._falls.append(Fall(before, reading.branches, chops))
            self._lattice = self._lattice.with_fall(self._falls[-1])
        self._last, self.grid = (clear, reading.score), Grid.of(self._lattice)
        self._branches += clear
        self.pictures += 1
        self._pictures_with_branches += bool(clear)
        self._judge(sure)

    def _judge(self, branches: list[Box]) -> None:
        lattice, rows = self._lattice, {round(self.grid.height_of(box.y)) for box in self._branches}
        self.done = (
            self.pictures >= (FEWEST_PICTURES if len(rows) >= ENOUGH_ROWS else ENOUGH_PICTURES)
            and lattice.chance_of_row_height >= SURE_OF_HEIGHT
            and lattice.fits(self._branches)
            and sum(map(lattice.branches_followed, self._falls)) >= FEWEST_FOLLOWED
        )
        # With all the low branches on one side, the other is safe whichever rows they are in.
        low_sides = {Side.of(box.x - self.grid.x) for box in branches if self.grid.height_of(box.y) < 2.5}
        self.doubt = ""
        if not self.done and self._pictures_with_branches >= MOST_PICTURES:
            self.doubt = "the branches do not keep to rows of one height"
        elif len(low_sides) > 1 and lattice.chance_of_rows(branches, 2) < SURE_OF_DEADLY_ROWS:
            self.doubt = "the lowest branches could be in either of two rows"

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
