"""Reads frame after frame: finds the game, keeps the lens on it, and notices when it has gone."""

from dataclasses import dataclass

import numpy as np

from ..basics.frame import Area, Frame, Pixels
from .boxes import Box, Kind
from .detector import Detector
from .ending import looked_behind_tombstone
from .finder import TALLEST_GAME, find_game
from .lens import Lens
from .reading import CONVINCING, Reading, read_screen, stands_beside
from .survey import game_area

SEARCH_AFTER_S = 0.2
"""How long the game may be unrecognisable before the whole picture is searched, and between searches."""

ROW_1_TOP = 4.35
"""Trunk widths from the foot to the top of row 1."""


@dataclass(frozen=True)
class Sight:
    reading: Reading
    time_s: float
    changed: bool
    """Whether the picture differs from the last."""
    after_taps: bool = False


@dataclass(frozen=True)
class _Lock:
    trunk: Box
    timer: Box | None
    lens: Lens
    game_area: Area

    @classmethod
    def on(cls, trunk: Box, timer: Box | None) -> "_Lock":
        width = trunk.width
        if timer is None or timer.confidence < CONVINCING:
            # The bar may turn up as high as the longest phones have it. Only the low rows are surely the game's.
            lens = Lens.on_tree(trunk, trunk.bottom - TALLEST_GAME * width)
            return cls(trunk, None, lens, game_area(trunk, trunk.bottom))
        lens = Lens.on_tree(trunk, min(timer.top, trunk.bottom - ROW_1_TOP * width))
        return cls(trunk, timer, lens, game_area(trunk, timer.top))

    def prefers(self, timer: Box) -> bool:
        """On a start screen, some other bar may have passed for the timer."""
        if self.timer is None:
            return timer.confidence >= CONVINCING
        return timer.confidence > self.timer.confidence and timer.iou(self.timer) < 0.2

    def holds(self, boxes: list[Box]) -> bool:
        """Is the game still here? Fast chopping can leave too little trunk to see, but not move the bar."""
        slack = 0.12 * self.trunk.width
        for box in boxes:
            known = self.trunk if box.kind is Kind.TRUNK else self.timer if box.kind is Kind.TIMER else None
            in_place = known and max(abs(box.x - known.x), abs(box.bottom - known.bottom)) < slack
            if known and in_place and abs(box.width / known.width - 1) < 0.12:
                return True
        # After a death, board and button may hide nearly all of the trunk.
        sure = [box for box in boxes if box.confidence >= CONVINCING]
        centred = any(box.kind in (Kind.MENU, Kind.PLAY_BUTTON) and abs(box.x - self.trunk.x) < slack for box in sure)
        return centred and any(box.kind is Kind.TOMBSTONE and stands_beside(box, self.trunk) for box in sure)


class Watcher:
    def __init__(self, detector: Detector, search_after_s: float = SEARCH_AFTER_S) -> None:
        self._detector, self._search_after_s = detector, search_after_s
        self._lock: _Lock | None = None
        self._searching = True
        self._view: Pixels | None = None
        self._reading = read_screen([], None)
        self._recognised_s = self._searched_s = float("-inf")

    @property
    def wanted_area(self) -> Area | None:
        """What to capture. None is everything."""
        return None if self._searching or self._lock is None else self._lock.lens.area

    @property
    def game_area(self) -> Area | None:
        return self._lock.game_area if self._lock else None

    def look(self, frame: Frame) -> Sight:
        changed = self._read(frame)
        if self._reading.figure is None and self._searching and frame.time_s - self._searched_s >= self._search_after_s:
            self._searched_s = frame.time_s
            found = find_game(self._detector, frame)
            self._reading = found
            if found.trunk and found.figure:
                self._lock, self._view = _Lock.on(found.trunk, found.timer_bar), None
                changed = self._read(frame)
        if self._reading.figure:
            self._recognised_s = frame.time_s
        self._searching = frame.time_s - self._recognised_s >= self._search_after_s
        return Sight(self._reading, frame.time_s, changed, frame.after_taps)

    def _read(self, frame: Frame) -> bool:
        """Look through the lens, unless the view is the last one again."""
        lock = self._lock
        if lock is None:
            return True
        view = lock.lens.view(frame)
        if self._view is not None and np.array_equal(view, self._view):
            return False
        boxes = lock.lens.boxes(self._detector, view)
        self._view, self._reading = view, read_screen(boxes, lock.trunk if lock.holds(boxes) else None)
        self._reading = looked_behind_tombstone(self._detector, frame, self._reading)
        if (timer := self._reading.timer_bar) and self._reading.player and lock.prefers(timer):
            self._lock = _Lock.on(lock.trunk, timer)
        return True
