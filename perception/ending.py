"""Tells how a round ended from the timer bar, or else from its last picture."""

from ..basics.ending import Ending
from ..basics.frame import Area, Frame
from ..basics.side import Side
from .boxes import TRUNK_PIXELS, Box, Kind
from .detector import Detector
from .grid import Grid, read_state
from .lens import Lens
from .reading import CONVINCING, SURE, Reading, Screen, read_screen

FAINTEST = 0.32
"""The tombstone hides most of a branch, so a faint box has to count."""

ZOOM = 1.45

EMPTY_BAR, TIME_TO_SPARE = 0.035, 0.06
"""Fills. The first is empty as far as a reading can tell, and the second is surely not."""

LEAP = 0.7
"""No chop refills so much of the bar."""

USUAL_FASTEST_DRAIN = 0.5
"""Bars a second. It is faster only at paces that need so many pictures a second that little drains between two."""


class LastTimer:
    """Tells how a round ended by how much time was left at the last sight of play."""

    def __init__(self) -> None:
        self._fill: float | None = None
        self._read_s, self._unseen_s = 0.0, 0.0
        self._is_playing = False

    def see(self, reading: Reading, time_s: float) -> None:
        # With no boundary left in it, an empty bar can be read as a full one.
        has_leapt = self._is_playing and (reading.timer or 0) - (1 if self._fill is None else self._fill) > LEAP
        if reading.screen is Screen.PLAY and reading.timer is not None and not has_leapt:
            self._fill, self._read_s = reading.timer, time_s
        if self._is_playing or reading.screen is Screen.PLAY:
            self._unseen_s = time_s - self._read_s
        self._is_playing = reading.screen is Screen.PLAY

    @property
    def ending(self) -> Ending | None:
        """None if the bar was not read, or may or may not have run out since."""
        if self._fill is None:
            return None
        if self._fill - USUAL_FASTEST_DRAIN * self._unseen_s > TIME_TO_SPARE:
            return Ending.BRANCH
        return Ending.TIMER if self._fill <= EMPTY_BAR and self._unseen_s < 1 else None


def looked_behind_tombstone(detector: Detector, frame: Frame, reading: Reading) -> Reading:
    """At the usual scale a bush there can pass for a branch, and a branch for a bush. A closer look tells."""
    trunk, stone = reading.trunk, reading.tombstone
    if not (trunk and stone):
        return reading
    width = trunk.width
    area = Area(*map(round, (trunk.x - 1.8 * width, trunk.bottom - 2 * width, 3.6 * width, 2.5 * width)))
    lens = Lens.over(area, ZOOM * TRUNK_PIXELS / width)

    def is_behind(box: Box) -> bool:
        return box.kind is Kind.BRANCH and box.y > trunk.bottom - 0.85 * width and box.iou(stone) > 0

    boxes = [box for box in reading.boxes if not is_behind(box)]
    boxes += filter(is_behind, lens.boxes(detector, lens.view(frame)))
    return read_screen(sorted(boxes, key=lambda box: -box.confidence), trunk)


def read_ending(reading: Reading, grid: Grid) -> Ending:
    """A branch in row 6 on the tombstone's side killed him. With none there, the timer did."""
    stone = reading.tombstone
    if stone is None:
        return Ending.UNKNOWN
    # Branches are never in adjacent rows, so under a clear one in row 5 a doubtful box is none.
    in_row5 = read_state((box for box in reading.branches if box.confidence >= CONVINCING), grid)[-2]
    believed = (box for box in reading.branches if box.confidence > (CONVINCING if in_row5 else FAINTEST))
    if read_state(believed, grid)[-1] == Side.of(stone.x - grid.x):
        return Ending.BRANCH
    covers = (box for box in reading.boxes if box.kind in (Kind.MENU, Kind.SMOKE) and box.confidence >= SURE)
    return Ending.UNKNOWN if any(box.contains(stone.x, grid.row6_y) for box in covers) else Ending.TIMER
