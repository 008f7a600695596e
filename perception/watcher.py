"""Reads frame after frame: finds the game, keeps the lens on it, and notices when it has gone."""

import itertools
from dataclasses import dataclass

import numpy as np

from ..basics.frame import Area, Frame, Pixels
from .boxes import Kind
from .detector import Detector
from .ending import looked_behind_tombstone
from .finder import find_game, with_whole_bar
from .hud_watch import HudWatch
from .lock import Lock
from .reading import Reading, read_screen

SEARCH_AFTER_S = 0.2
"""How long the game may be unrecognisable before the whole picture is searched, and between searches."""

SURE_OF_ROWS = 0.95


@dataclass(frozen=True)
class Sight:
    reading: Reading
    time_s: float
    changed: bool
    """Whether the picture differs from the last."""
    after_taps: bool = False


class Watcher:
    def __init__(self, detector: Detector, search_after_s: float = SEARCH_AFTER_S) -> None:
        self._detector, self._search_after_s = detector, search_after_s
        self._lock: Lock | None = None
        self._searching = True
        self._view: Pixels | None = None
        self._reading = read_screen([], None)
        self._hud, self._knows_rows = HudWatch(), False
        self._recognised_s = self._searched_s = float("-inf")

    @property
    def wanted_area(self) -> Area | None:
        """What to capture. None is everything."""
        return None if self._searching or self._lock is None else self._lock.wanted_area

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
                self._lock, self._view = Lock.on(found.trunk, found), None
                self._hud, self._knows_rows = HudWatch(), False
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
        hud = self._hud.start(frame)
        boxes = lock.lens.boxes_within(frame.area, self._detector, view)
        reading = read_screen(boxes, lock.trunk if lock.holds(boxes) else None, timed=lock.bar is not None)
        reading = self._reading if is_still_title(self._reading, reading) else reading
        reading = looked_behind_tombstone(self._detector, frame, reading)
        self._view, self._reading = view, self._hud.finish(hud, reading, frame, lock)
        if self._reading.player:
            self._refit(lock, frame)
        return True

    def _refit(self, lock: Lock, frame: Frame) -> None:
        """The first picture may have had no timer bar, or too few branches to tell how high the rows are."""
        reading = self._reading
        is_outdated = bool(reading.timer_bar and lock.prefers(reading.timer_bar))
        if not self._knows_rows and len(reading.branches) > 1 and reading.lattice:
            self._knows_rows = reading.lattice.chance_of_row_height > SURE_OF_ROWS
            is_outdated |= self._knows_rows and not lock.suits(reading.lattice.row_height)
        if is_outdated:
            self._knows_rows = self._knows_rows and lock.suits(reading.grid.row_height if reading.grid else 0)
            self._lock = Lock.on(lock.trunk, with_whole_bar(self._detector, frame, reading))


def is_still_title(last: Reading, reading: Reading) -> bool:
    """A title screen's button may be missed in most frames. Its logo staying shows that play has not begun."""
    if not (last.is_title and reading.player) or reading.timer_bar:
        return False
    logos = [[box for box in each.boxes if box.kind is Kind.LOGO] for each in (last, reading)]
    return any(before.iou(now) > 0.5 for before, now in itertools.product(*logos))
