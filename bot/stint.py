"""One unbroken spell of play on one tree: its grid, its chopper and its goal."""

import math

from ..basics.frame import Point
from ..basics.side import ROWS, Side
from ..basics.tap import Tap
from ..perception.boxes import Box
from ..perception.reading import Reading
from ..perception.survey import Survey
from ..perception.tracking.evidence import View
from ..perception.tracking.tuning import TUNING as T
from ..perception.watcher import Sight
from .chopper import Chopper
from .goal import Goal
from .pacer import Pacer
from .setup import Setup

AT_REST_S = 0.08
"""A tree that has stood for this long has finished its fall."""

COVER_MARGIN = 0.15
"""Trunk widths around a cover's box that count as covered too."""


class Stint:
    """A round has several where the game goes out of sight or its window moves."""

    def __init__(self, survey: Survey, chopper: Chopper, setup: Setup, score_before: int, now_s: float) -> None:
        self.survey, self.chopper = survey, chopper
        self.goal = Goal(setup.stop_at, chopper, score_before) if setup.stop_at else None
        self._named_points, self._score_before, self._landed_s = setup.tap_points, score_before, -math.inf
        self.active_s = now_s
        """When it began, or last showed a chop."""

    @property
    def score(self) -> int:
        landed = self.chopper.tracker.best.landed
        counted = self.chopper.counter.score_after(landed)
        return self._score_before + landed if counted is None else counted

    @property
    def allows_tap(self) -> bool:
        return not self._awaits_measuring and (self.goal is None or self.goal.allows_tap())

    def see(self, sight: Sight) -> bool:
        """Returns whether it shows a new chop."""
        tracker, landed = self.chopper.tracker, self.chopper.tracker.best.landed
        self.chopper.see(self._view(sight))
        best = tracker.best
        if best.landed > landed:
            self._landed_s = self.active_s = sight.time_s
        if self.goal:
            self.goal.see(sight)
        at_rest = min(tracker.still_s, sight.time_s - self._landed_s) >= AT_REST_S
        at_rest |= sight.after_taps and abs(best.position - best.landed) < T.smoothest
        if self._awaits_measuring and at_rest:
            self._measure(sight.reading)
        return best.landed > landed

    def tap(self, side: Side, pacer: Pacer) -> Tap:
        named = self._named_points
        point = named[side is Side.RIGHT] if named else self.survey.tap_point(side)
        return Tap(point, side, pacer.hold_s, pacer.spacing.gap_s, is_named=bool(named))

    def is_covered(self, reading: Reading) -> bool:
        """Is a place to tap?"""
        if self._named_points:  # They are in other pixels than the frame's.
            return bool(reading.covers)
        margin = COVER_MARGIN * self.survey.trunk.width
        return any(_is_near(cover, self.survey.tap_point(side), margin) for cover in reading.covers for side in Side)

    @property
    def _awaits_measuring(self) -> bool:
        """Until the grid is sure, each chop is left to come to rest, and measured."""
        return not self.survey.done and self.survey.pictures <= self.chopper.tracker.best.landed

    def _measure(self, reading: Reading) -> None:
        before = self.survey.grid
        self.survey.add(reading)
        after = self.survey.grid
        if any(abs(after.height_of(before.y_of(height)) - height) > T.on_line for height in (0, ROWS - 2)):
            self.chopper.tracker.forget()  # Its slots were read by another grid.

    def _view(self, sight: Sight) -> View:
        survey, reading, height_of = self.survey, sight.reading, self.survey.grid.height_of
        # Only a bar that lies across the tree counts: one at its top already sets the clear height.
        bars = [bar for bar in [reading.timer_bar] if bar and height_of(bar.bottom) < survey.clear_height]
        covers = [cover for cover in reading.covers if height_of(cover.top) > 0]  # One on the ground hides no branch.
        hidden = [(height_of(box.bottom), height_of(box.top)) for box in (*bars, *covers)]
        seen = survey.measurements(reading), survey.clear_height
        return View(*seen, sight.time_s, sight.changed, sight.after_taps, reading.score, reading.timer, hidden)


def _is_near(box: Box, point: Point, margin: float) -> bool:
    return box.left - margin <= point[0] <= box.right + margin and box.top - margin <= point[1] <= box.bottom + margin
