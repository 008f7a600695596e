"""Where a game that has been found lies, and whether it is still there."""

from dataclasses import dataclass

from ..basics.frame import Area
from ..basics.side import ROWS
from .boxes import Box, Kind
from .finder import SAME_UNIT, TALLEST_GAME
from .hud import timer_strip
from .lens import Lens, unit_of
from .reading import CONVINCING, Reading, stands_beside
from .survey import game_area

ROW_1_TOP = 4.35
"""Trunk widths from the foot to the top of row 1, in the original game."""

SLACK = 0.12
"""Trunk widths by which a box may stray and still be in its place."""


@dataclass(frozen=True)
class Lock:
    trunk: Box
    row_height: float
    bar: Box | None
    lens: Lens
    game_area: Area

    @classmethod
    def on(cls, trunk: Box, reading: Reading) -> Lock:
        assert reading.grid
        bar, row_height = reading.timer_bar, reading.grid.row_height
        unit = unit_of(trunk, row_height)
        if bar is None or bar.confidence < CONVINCING:
            # The bar may turn up as high as the longest phones have it. Only the low rows are surely the game's.
            lens = Lens.on_tree(trunk, trunk.bottom - TALLEST_GAME * unit, unit)
            return cls(trunk, row_height, None, lens, game_area(trunk, trunk.bottom))
        rows_top = trunk.bottom - max(ROW_1_TOP * trunk.width, (ROWS - 0.3) * row_height)
        top = min(bar.top, rows_top, reading.counter.top if reading.counter else rows_top)
        return cls(trunk, row_height, bar, Lens.on_tree(trunk, top, unit), game_area(trunk, bar.top))

    @property
    def wanted_area(self) -> Area:
        """The lens, and the ends of a timer bar that is longer than the lens is wide."""
        area, strip = self.lens.area, timer_strip(self.bar) if self.bar else self.lens.area
        left, right = min(area.left, strip.left), max(area.right, strip.right)
        return Area(left, area.top, right - left, area.height)

    def prefers(self, bar: Box) -> bool:
        """On a start screen, some other bar may have passed for the timer."""
        if self.bar is None:
            return bar.confidence >= CONVINCING
        return bar.confidence > self.bar.confidence and bar.iou(self.bar) < 0.2

    def suits(self, row_height: float) -> bool:
        return abs(row_height / self.row_height - 1) < SAME_UNIT

    def holds(self, boxes: list[Box]) -> bool:
        """Is the game still here? Fast chopping can leave too little trunk to see, but not move the bar."""
        slack = SLACK * self.trunk.width
        for box in boxes:
            known = self.trunk if box.kind is Kind.TRUNK else self.bar if box.kind is Kind.TIMER else None
            in_place = known and max(abs(box.x - known.x), abs(box.bottom - known.bottom)) < slack
            if known and in_place and abs(box.width / known.width - 1) < SLACK:
                return True
        # After a death, board and button may hide nearly all of the trunk.
        sure = [box for box in boxes if box.confidence >= CONVINCING]
        centred = any(box.kind in (Kind.MENU, Kind.PLAY_BUTTON) and abs(box.x - self.trunk.x) < slack for box in sure)
        return centred and any(box.kind is Kind.TOMBSTONE and stands_beside(box, self.trunk) for box in sure)

    def has_in_place(self, bar: Box | None) -> bool:
        return bool(bar and self.bar and abs(bar.y - self.bar.y) < SLACK * self.trunk.width)
