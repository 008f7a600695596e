"""Reads counter and timer frame after frame, helped by their keeping their places."""

from collections import deque
from dataclasses import replace
from statistics import median

from ..basics.frame import Frame
from .boxes import Box
from .finder import stretched
from .hud import Hud
from .lock import SLACK, Lock
from .reading import Reading, dying

COUNTER_MEMORY_S = 1.0
"""How long the counter is looked for only in its old place, where it can no longer be read."""

BARS_KEPT = 31
"""The bar's ends are the median of so many boxes, since one may take in a branch that passes behind it."""


class HudWatch:
    def __init__(self) -> None:
        self._counter: Box | None = None
        self._counted_s = float("-inf")
        self._bars: deque[Box] = deque(maxlen=BARS_KEPT)
        self._bar: Box | None = None

    def start(self, frame: Frame) -> Hud:
        """Before the detector runs, so that the two overlap."""
        return Hud(frame, self._known_counter(frame), self._bar)

    def finish(self, hud: Hud, reading: Reading, frame: Frame, lock: Lock) -> Reading:
        counter, known = reading.counter, self._known_counter(frame)
        has_risen = counter and known and known.y - counter.y > SLACK * lock.trunk.width
        if reading.player and lock.bar and has_risen and not lock.has_in_place(reading.timer_bar):
            return dying(reading)  # They slide away before any smoke shows.
        if known and not (counter and counter.iou(known) > 0.1):
            counter = known if reading.player else None  # A number elsewhere is not the score.
        self._bar = self._steadied(reading, lock)
        reading = hud.added_to(replace(reading, counter=counter, timer_bar=self._bar))
        if reading.player and reading.score is None and known and counter is not known:
            reading = hud.added_to(replace(reading, counter=known))
        if reading.player and reading.score is not None:
            self._counter, self._counted_s = reading.counter, frame.time_s
        return reading

    def _known_counter(self, frame: Frame) -> Box | None:
        return self._counter if frame.time_s - self._counted_s < COUNTER_MEMORY_S else None

    def _steadied(self, reading: Reading, lock: Lock) -> Box | None:
        bar = reading.timer_bar
        if not (bar and lock.bar and reading.player):
            return bar
        if lock.bar.width > lock.lens.area.width:
            return stretched(bar, lock.bar)
        if not lock.has_in_place(bar):
            return bar
        self._bars.append(bar)
        return bar._replace(
            left=median(each.left for each in self._bars), right=median(each.right for each in self._bars)
        )
