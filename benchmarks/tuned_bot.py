"""The peer to beat: a bot tuned by hand to one game, as other people's are.

It tests one patch on each side of each row against that game's look, reads four rows at rest, taps four times blind,
and pauses for the tree to come to rest again.
"""

from collections.abc import Callable
from dataclasses import dataclass

from timbertap.basics.frame import Pixels
from timbertap.basics.side import Side

ROWS_READ = 4


@dataclass(frozen=True)
class TunedBot:
    has_branch: Callable[[Pixels, int, Side], bool]
    """Given a picture, the rows above the player's, and a side."""
    gap_s: float
    pause_s: float

    def play(
        self,
        look: Callable[[], Pixels],
        tap: Callable[[Side], None],
        sleep: Callable[[float], None],
        is_done: Callable[[], bool],
    ) -> None:
        side, level = Side.LEFT, 0
        while not is_done():
            picture = look()
            rows = [level, *(self._row(picture, height) for height in range(1, ROWS_READ + 1))]
            for height in range(ROWS_READ):
                if branch := rows[height] or rows[height + 1]:
                    side = Side(-branch)
                tap(side)
                sleep(self.gap_s if height < ROWS_READ - 1 else self.pause_s)
            level = rows[-1]

    def _row(self, picture: Pixels, height: int) -> int:
        return next((int(side) for side in Side if self.has_branch(picture, height, side)), 0)
