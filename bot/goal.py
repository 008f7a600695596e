"""Holds taps back so that a round stops at exactly one score."""

from ..perception.watcher import Sight
from .chopper import Chopper

LAST_CHOPS = 2
"""These go one at a time, so that the score may be misjudged by as much while taps are in flight."""

SETTLED_S = 0.15
"""A tree that has stood for this long shows its last chop, and so does the counter."""

UNTIMED_S, LEAST_DRAIN = 15.0, 0.04
"""A game whose bar has not fallen by so much in this time has no timer, so its round would never end."""

UNREAD_TIMER_S = 60.0
"""The same where the bar is not read."""


class Goal:
    """For one chopper, which started at the score `before`."""

    def __init__(self, score: int, chopper: Chopper, before: int) -> None:
        self._score, self._chopper, self._before = score, chopper, before
        self._timer, self._drained_s = 1.0, 0.0
        self.is_untimed = False

    @property
    def is_reached(self) -> bool:
        return self._landed >= self._score and not self._chopper.tracker.in_flight

    def see(self, sight: Sight) -> None:
        tracker, shown, timer = self._chopper.tracker, sight.reading.score, sight.reading.timer
        if not (self.is_reached and self._drained_s) or (timer is not None and timer < self._timer - LEAST_DRAIN):
            self._timer, self._drained_s = 1.0 if timer is None else timer, sight.time_s
        self.is_untimed = sight.time_s - self._drained_s > (UNREAD_TIMER_S if timer is None else UNTIMED_S)
        # With no tap in flight, the counter corrects the count of chops.
        if shown is not None and shown == self._chopper.counter.score and not tracker.in_flight:
            self._before = shown - tracker.best.landed

    def allows_tap(self) -> bool:
        tracker = self._chopper.tracker
        if self._landed + tracker.in_flight < self._score - LAST_CHOPS:
            return True
        return self._landed < self._score and not tracker.in_flight and tracker.still_s >= SETTLED_S

    @property
    def _landed(self) -> int:
        """The higher of two counts, since a chop too few can be made up for."""
        return max(self._before + self._chopper.tracker.best.landed, self._chopper.counter.score or 0)
